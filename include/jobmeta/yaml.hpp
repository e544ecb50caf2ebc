#pragma once

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <cstddef>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/document_builder.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Passes yaml-cpp's events to a DocumentBuilder.
class YamlEvents final : public YAML::EventHandler {
 public:
  explicit YamlEvents(DocumentBuilder& out) : out_(out) {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ > 1) return;  // A final "---".
    if (expects_key()) return OnScalar(mark, "?", anchor, "null");
    if (out_.position() == 0) visit(mark);
    start_value(anchor);  // yaml-cpp marks an empty value with the next token, so the key's line stays.
    out_.null();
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
    if (!expects_key()) {
      start_value(anchor);
      return out_.text(text);
    }
    has_key_ = true;
    if (anchor != YAML::NullAnchor) remember(anchor).key = text;
    if (text == "<<" && tag != "!") return out_.merge_key();
    out_.key(text);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    start_container(mark, anchor);
    out_.begin_list();
  }
  void OnSequenceEnd() override { out_.end(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    start_container(mark, anchor);
    out_.begin_map();
  }
  void OnMapEnd() override { out_.end(); }

 private:
  struct Anchor {
    std::size_t position = 0;
    std::optional<std::string> key;  // Set if the anchor is on a key, which has no position.
  };

  bool expects_key() const { return !has_key_ && out_.in_map(); }

  void visit(const YAML::Mark& mark) {
    out_.at_line(static_cast<std::size_t>(mark.line) + 1);
    if (documents_ > 1) out_.fail("expected one YAML document, found a second");
  }

  Anchor& remember(YAML::anchor_t anchor) {
    if (anchors_.size() <= anchor) anchors_.resize(anchor + 1);
    return anchors_[anchor];
  }

  void start_value(YAML::anchor_t anchor) {
    has_key_ = false;
    if (anchor != YAML::NullAnchor) remember(anchor).position = out_.position();
  }

  void start_container(const YAML::Mark& mark, YAML::anchor_t anchor) {
    visit(mark);
    if (expects_key()) out_.fail("expected a key, found a list or map");
    start_value(anchor);
  }

  DocumentBuilder& out_;
  std::vector<Anchor> anchors_;
  int documents_ = 0;
  bool has_key_ = false;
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

inline std::string yaml_problem(const std::string& message) {
  if (message == YAML::ErrorMsg::DOC_IN_SCALAR) return "a quote is not closed";
  const char* advice = contains(message, "flow") ? "; text with braces or brackets needs quotes"
                       : contains(message, "illegal")
                           ? "; look for tabs, stray spaces or a colon that needs quotes"
                           : "";
  return cat({has_control(message) ? excerpt(message) : message, advice});
}

inline void emit_yaml(Document::Node node, YAML::Emitter& out) {
  using Kind = Document::Kind;
  // Other readers would take unquoted 007, 1:30 or "no" for a number or a boolean.
  const auto emit_text = [&](std::string_view text) {
    const bool is_word = !text.empty() && is_letter(text[0]) && is_alphanumeric_or(text, "_-") &&
                         !is_listed(lowered(text), " y n yes no on off true false null ");
    if (!is_word) out << YAML::DoubleQuoted;
    out << std::string(text);
  };
  switch (node.kind()) {
    case Kind::null: out << YAML::Null; return;
    case Kind::text: emit_text(node.text()); return;
    case Kind::literal: out << std::string(node.text()); return;
    case Kind::list:
    case Kind::map: break;
  }
  const bool is_map = node.kind() == Kind::map;
  if (node.begin() == node.end()) out << YAML::Flow;
  out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
  for (const Document::Node child : node) {
    if (is_map) emit_text(child.key());
    emit_yaml(child, out);
  }
  out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace detail

/// The YAML front end, on yaml-cpp.
struct Yaml {
  /// Reads one YAML document. Throws InputError, which starts with `origin`.
  static Document parse(std::string text, std::string origin) {
    detail::refuse_lone_returns(text, origin);
    // yaml-cpp lets the end of the input close an open quote, but not the mark that ends a document.
    if (!detail::contains(text, '\0')) text += text.ends_with('\n') ? "...\n" : "\n...\n";
    DocumentBuilder builder(std::move(origin), text.size());
    detail::refuse_runaway_brackets(text, builder);
    std::istringstream stream(std::move(text));
    detail::YamlEvents events(builder);
    try {
      YAML::Parser parser(stream);
      // Some malformed input yields empty documents without end, so their number is bounded.
      for (int documents = 1; parser.HandleNextDocument(events); ++documents) {
        if (documents > 3) builder.fail("not valid YAML: text follows the end of the document");
      }
    } catch (const YAML::Exception& failure) {
      if (!failure.mark.is_null()) builder.at_line(static_cast<std::size_t>(failure.mark.line) + 1);
      builder.fail("not valid YAML: " + detail::yaml_problem(failure.msg));
    }
    return builder.finish();
  }

  /// Block-style YAML with a final newline.
  static std::string write(const Document& document) {
    YAML::Emitter out;
    detail::emit_yaml(document.root(), out);
    return std::string(out.c_str(), out.size()) + '\n';
  }
};

}  // namespace jobmeta::inline v0_2
