#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/faithful_text.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/document_builder.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// nlohmann/json's message without its "[json.exception...]" tag.
inline std::string json_problem(const std::exception& failure) {
  constexpr std::size_t longest = 240;  // It quotes the whole of a bad token.
  std::string_view message = failure.what();
  take_until(message, ' ');
  return std::string(whole_characters(message, longest));
}

/// Passes nlohmann/json's SAX events to a DocumentBuilder.
struct JsonEvents {
  DocumentBuilder& out;
  std::string_view source;

  bool null() {
    out.null();
    return true;
  }
  bool boolean(bool value) {
    out.literal(value ? "true" : "false");
    return true;
  }
  bool number_integer(std::int64_t value) {
    out.literal(value);
    return true;
  }
  bool number_unsigned(std::uint64_t value) {
    out.literal(value);
    return true;
  }
  bool number_float(double /*value*/, std::string text) {
    for (char& c : text) {
      if (!is_digit(c) && !contains("+-eE", c)) c = '.';  // The parser puts in the locale's decimal point.
    }
    out.literal(text);
    return true;
  }
  bool string(const std::string& text) {
    out.text(text);
    return true;
  }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) const {
    out.fail("expected JSON, found binary data");
  }
  bool start_object(std::size_t /*size*/) {
    out.begin_map();
    return true;
  }
  bool key(const std::string& name) {
    out.key(name);
    return true;
  }
  bool end_object() {
    out.end();
    return true;
  }
  bool start_array(std::size_t /*size*/) {
    out.begin_list();
    return true;
  }
  bool end_array() {
    out.end();
    return true;
  }
  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const std::exception& failure) const {
    out.at_line(line_at(source, bytes_read - 1));
    out.fail(cat({"not valid JSON: ", json_problem(failure)}));
  }
};

/// Writes JSON straight from a Document. A tree in between would round the numbers.
class JsonWriter {
 public:
  enum class Style { indented, compact };

  static std::string write(const Document& document, Style style) {
    JsonWriter writer(style);
    require_utf8(document.root());
    writer.add(document.root(), 0);
    return std::move(writer.out_ += '\n');
  }

 private:
  using Kind = Document::Kind;

  explicit JsonWriter(Style style) : is_indented_(style == Style::indented) {}

  void add(Document::Node node, std::size_t depth) {
    switch (node.kind()) {
      case Kind::null: out_ += "null"; break;
      case Kind::text: add_string(node.text()); break;
      case Kind::literal: add_literal(node); break;
      case Kind::list: add_items(node, depth, '[', ']'); break;
      case Kind::map: add_items(node, depth, '{', '}'); break;
    }
  }

  void add_string(std::string_view text) { out_ += nlohmann::json(std::string(text)).dump(); }

  void add_literal(Document::Node node) {
    if (!is_json_literal(node.text()))
      fail_to_write(node, excerpt(node.text()) + " is not a number or a boolean");
    out_ += node.text();
  }

  void add_items(Document::Node container, std::size_t depth, char open, char close) {
    out_ += open;
    bool is_first = true;
    for (const Document::Node item : container) {
      if (!std::exchange(is_first, false)) out_ += ',';
      new_line(depth + 1);
      require_utf8(item);
      if (container.kind() == Kind::map) {
        add_string(item.key());
        out_ += is_indented_ ? ": " : ":";
      }
      add(item, depth + 1);
    }
    if (!is_first) new_line(depth);
    out_ += close;
  }

  void new_line(std::size_t depth) {
    if (is_indented_) out_.append("\n").append(2 * depth, ' ');
  }

  std::string out_;
  bool is_indented_;
};

}  // namespace detail

/// The JSON front end, on nlohmann/json.
struct Json {
  /// Throws InputError, which starts with `origin`.
  [[nodiscard]] static Document parse(TextView text, const std::string& origin) {
    return detail::within_memory(origin, [&] {
      const std::string_view body = detail::plain_text(text, origin);
      DocumentBuilder builder(origin, body.size());
      detail::JsonEvents events{builder, body};
      nlohmann::json::sax_parse(body.data(), body.data() + body.size(), &events);
      return builder.finish();
    });
  }

  /// Indented JSON with a final newline. Throws ValueError for text that is not UTF-8.
  [[nodiscard]] static std::string write(const Document& document) {
    return detail::JsonWriter::write(document, detail::JsonWriter::Style::indented);
  }

  /// The same on one line.
  [[nodiscard]] static std::string write_compact(const Document& document) {
    return detail::JsonWriter::write(document, detail::JsonWriter::Style::compact);
  }
};

}  // namespace jobmeta::inline v0_2
