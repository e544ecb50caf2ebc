#pragma once

#include "jobmeta/core/language.hpp"

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/faithful_text.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/yaml_text.hpp"
#include "jobmeta/core/document_builder.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Passes yaml-cpp's events to a DocumentBuilder.
class YamlEvents final : public YAML::EventHandler {
 public:
  YamlEvents(std::string_view source, DocumentBuilder& out) : source_(source), out_(out) {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ > 1) return;  // A final "---" starts an empty document.
    if (expects_key()) return OnScalar(mark, "?", anchor, "null");
    // A blank's mark is that of the next token, so the builder keeps the line of the key.
    if (out_.position() == 0) visit(mark);
    const std::optional<YAML::Mark> key = key_;
    start_value(anchor);
    const bool is_at_next_key = key && mark.column <= key->column;
    const bool is_spelled_out = source_.is_wide() ? !is_at_next_key : source_.spells_null(offset(mark));
    if (is_spelled_out) return out_.null();
    if (key && source_.has_lost_value(offset(*key), offset(mark))) return out_.commented_out();
    out_.blank();
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    visit(mark);
    const Anchor target = anchors_.at(anchor);
    if (target.key) return OnScalar(mark, "!", YAML::NullAnchor, *target.key);
    if (expects_key()) return OnScalar(mark, "!", YAML::NullAnchor, out_.text_at(target.position));
    start_value(YAML::NullAnchor);
    out_.alias(target.position);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    visit(mark);
    if (!is_utf8(text)) {
      const std::string mended = with_whole_escapes(text);
      if (source_.is_unicode() && is_utf8(mended)) return OnScalar(mark, tag, anchor, mended);
      out_.fail(cat({excerpt(text), " is not UTF-8; save the file in that encoding"}));
    }
    if (tag == "!" && source_.has_bare_mark(offset(mark))) out_.fail("text that starts with ! needs quotes");
    if (source_.has_unicode_line_break(offset(mark), text)) {
      out_.fail(
          R"(YAML's versions read U+0085, U+2028 and U+2029 differently; write \N, \L or \P in double quotes)");
    }
    const YamlTag meaning = read_tag(tag, {YamlTag::text, YamlTag::typed, YamlTag::null});
    if (expects_key()) return add_key(mark, meaning, anchor, text);
    start_value(anchor);
    add_scalar(meaning, text);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    start_container(mark, tag, YamlTag::list, anchor);
    out_.begin_list();
  }
  void OnSequenceEnd() override { out_.end(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    start_container(mark, tag, YamlTag::map, anchor);
    out_.begin_map();
  }
  void OnMapEnd() override { out_.end(); }

 private:
  struct Anchor {
    std::size_t position = 0;
    std::optional<std::string> key;  // Set if the anchor is on a key, which has no position.
  };

  static std::size_t offset(const YAML::Mark& mark) { return static_cast<std::size_t>(mark.pos); }

  bool expects_key() const { return !key_ && out_.in_map(); }

  void visit(const YAML::Mark& mark) {
    out_.at_line(static_cast<std::size_t>(mark.line) + 1);
    if (documents_ > 1) out_.fail("expected one YAML document, found a second");
  }

  Anchor& remember(YAML::anchor_t anchor) {
    if (anchors_.size() <= anchor) anchors_.resize(anchor + 1);
    return anchors_[anchor];
  }

  void start_value(YAML::anchor_t anchor) {
    key_.reset();
    if (anchor != YAML::NullAnchor) remember(anchor).position = out_.position();
  }

  void start_container(const YAML::Mark& mark, const std::string& tag, YamlTag kind, YAML::anchor_t anchor) {
    visit(mark);
    if (expects_key()) out_.fail("expected a key, found a list or map");
    read_tag(tag, {kind});
    start_value(anchor);
  }

  // Refuses a tag that is not among those `allowed` here.
  YamlTag read_tag(const std::string& tag, std::initializer_list<YamlTag> allowed) const {
    const std::optional<YamlTag> meaning = read_yaml_tag(tag);
    if (meaning != YamlTag::none && std::find(allowed.begin(), allowed.end(), meaning) == allowed.end()) {
      out_.fail(cat({"the tag ", excerpt(yaml_tag_text(tag)),
                     " is not understood here; write the value itself, in quotes if it starts with !"}));
    }
    return *meaning;
  }

  void add_key(const YAML::Mark& mark, YamlTag tag, YAML::anchor_t anchor, const std::string& text) {
    key_ = mark;
    if (anchor != YAML::NullAnchor) remember(anchor).key = text;
    if (text == "<<" && tag != YamlTag::text) return out_.merge_key();
    out_.key(text);
  }

  void add_scalar(YamlTag tag, const std::string& text) {
    if (tag == YamlTag::text) return out_.text(text);
    if (tag == YamlTag::null) {
      if (!text.empty() && !is_yaml_null(text))
        out_.fail(cat({excerpt(text), " contradicts its tag !!null"}));
      return out_.null();
    }
    if (is_json_literal(text)) return out_.literal(text);
    out_.unquoted(text);
  }

  YamlSource source_;
  DocumentBuilder& out_;
  std::vector<Anchor> anchors_;
  int documents_ = 0;
  std::optional<YAML::Mark> key_;  // Where the key lies whose value comes next.
};

/// yaml-cpp reads a whole flow collection before its first event, so the builder's depth limit would
/// come after gigabytes. Brackets in quotes count too; the bound leaves room for them.
inline void refuse_runaway_brackets(std::string_view text, const DocumentBuilder& builder) {
  constexpr std::size_t most_unclosed = 256 * limits::nesting_depth;
  std::size_t unclosed = 0;
  for (const char c : text) {
    if ((c == '[' || c == '{') && ++unclosed > most_unclosed) {
      builder.fail(cat({"nested deeper than the limit of ", limits::nesting_depth, " levels"}));
    }
    if ((c == ']' || c == '}') && unclosed > 0) --unclosed;
  }
}

/// yaml-cpp's message, with advice for the usual causes.
inline std::string yaml_problem(const std::string& message) {
  if (message == YAML::ErrorMsg::DOC_IN_SCALAR) return "a quote is not closed";
  std::string problem = has_control(message) || !is_utf8(message) ? excerpt(message) : message;
  if (contains(message, "flow")) return problem + "; text with braces or brackets needs quotes";
  if (contains(message, "illegal"))
    return problem + "; look for tabs, stray spaces or a colon that needs quotes";
  return problem;
}

inline Document parse_yaml(std::string text, const std::string& origin) {
  constexpr int most_documents = 3;  // Some malformed input yields empty documents without end.
  refuse_lone_returns(text, origin);
  // yaml-cpp lets the end of the input close an open quote, but not the mark that ends a document.
  if (!contains(text, '\0')) text += text.ends_with('\n') ? "...\n" : "\n...\n";
  DocumentBuilder builder(origin, text.size());
  refuse_runaway_brackets(text, builder);
  std::istringstream stream(text);
  YamlEvents events(text, builder);
  try {
    YAML::Parser parser(stream);
    for (int documents = 1; parser.HandleNextDocument(events); ++documents) {
      if (documents > most_documents) builder.fail("not valid YAML: text follows the end of the document");
    }
  } catch (const YAML::Exception& failure) {
    if (!failure.mark.is_null()) builder.at_line(static_cast<std::size_t>(failure.mark.line) + 1);
    builder.fail("not valid YAML: " + yaml_problem(failure.msg));
  }
  return builder.finish();
}

inline void emit_yaml_text(std::string_view text, YAML::Emitter& out) {
  if (!is_yaml_word(text)) out << YAML::DoubleQuoted;
  out << std::string(text);
}

inline void emit_yaml(Document::Node node, YAML::Emitter& out) {
  constexpr std::size_t longest_simple_key = 128;  // YAML allows 1024 bytes, after escapes.
  require_utf8(node);
  if (node.is_null()) {
    out << YAML::Null;
  } else if (node.kind() == Document::Kind::literal || node.is_unquoted()) {
    out << std::string(node.text());
  } else if (node.is_scalar()) {
    emit_yaml_text(node.text(), out);
  } else {
    const bool is_map = node.kind() == Document::Kind::map;
    if (node.begin() == node.end()) out << YAML::Flow;
    out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
    for (const Document::Node child : node) {
      if (is_map && child.key().size() > longest_simple_key) out << YAML::LongKey;
      if (is_map) emit_yaml_text(child.key(), out);
      emit_yaml(child, out);
    }
    out << (is_map ? YAML::EndMap : YAML::EndSeq);
  }
}

}  // namespace detail

/// The YAML front end, on yaml-cpp.
struct Yaml {
  /// Reads one YAML document. Throws InputError, which starts with `origin`.
  [[nodiscard]] static Document parse(std::string text, const std::string& origin) {
    return detail::within_memory(origin, [&] { return detail::parse_yaml(std::move(text), origin); });
  }

  /// Block-style YAML with a final newline. Throws ValueError for text that is not UTF-8.
  [[nodiscard]] static std::string write(const Document& document) {
    YAML::Emitter out;
    detail::emit_yaml(document.root(), out);
    return std::string(out.c_str(), out.size()) + '\n';
  }
};

}  // namespace jobmeta::inline v0_2
