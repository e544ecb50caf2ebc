#pragma once

#include "jobmeta/core/language.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
    value == 0 ? out.literal("-0") : out.literal(value);  // Only numbers with a minus sign come here.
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

/// Writes JSON value by value, through the calls of a DocumentBuilder. A tree in between would round the
/// numbers, and take most of the time. Throws ValueError for what JSON cannot hold.
class JsonWriter {
 public:
  /// With a `drain`, the text goes there in parts, and is not kept.
  explicit JsonWriter(TextStyle style, TextDrain drain = {})
      : is_indented_(style == TextStyle::indented), drain_(std::move(drain)) {}

  void reserve(std::size_t bytes) { out_.reserve(bytes); }

  /// The name must last until its value has been written.
  JsonWriter& key(std::string_view name) {
    open_.back().key = name;
    return *this;
  }

  void null() { start_value() += "null"; }
  void literal(Integer auto number) { start_value() += Piece(number).view(); }

  /// A number too large for any reader, such as the hash `12e4567` from a YAML file, becomes text.
  void literal(std::string_view text) {
    start_value();
    if (!is_json_literal(text)) fail(excerpt(text) + " is not a number or a boolean");
    if (!nlohmann::json::accept(text)) return add_string(text);
    out_ += text;
  }

  void text(std::string_view text) {
    start_value();
    add_string(text);
  }

  void begin_list() { begin(false); }
  void begin_map() { begin(true); }

  void end() {
    constexpr std::size_t part_bytes = 65536;
    const Container closed = open_.back();
    open_.pop_back();
    if (closed.size > 0) new_line();
    out_ += closed.is_map ? '}' : ']';
    if (drain_ && out_.size() >= part_bytes) drain();
  }

  void copy(Document::Node value) {
    if (value.is_null()) return null();
    if (value.kind() == Document::Kind::text) return text(value.text());
    if (value.kind() == Document::Kind::literal) return literal(value.text());
    begin(value.kind() == Document::Kind::map);
    for (const Document::Node item : value) key(item.key()).copy(item);
    end();
  }

  /// Adds the final newline, and returns the text that no drain has taken.
  std::string finish() {
    out_ += '\n';
    if (drain_) drain();
    return std::move(out_);
  }

 private:
  struct Container {
    bool is_map = false;
    std::size_t size = 0;
    std::string_view key{};  // Of its latest value.
  };

  void begin(bool is_map) {
    start_value() += is_map ? '{' : '[';
    open_.push_back({is_map});
  }

  std::string& start_value() {
    if (open_.empty()) return out_;
    Container& parent = open_.back();
    if (parent.size++ > 0) out_ += ',';
    new_line();
    if (parent.is_map) {
      add_string(parent.key);
      out_ += ':';
      if (is_indented_) out_ += ' ';
    }
    return out_;
  }

  void new_line() {
    if (!is_indented_) return;
    out_ += '\n';
    out_.append(2 * open_.size(), ' ');
  }

  void add_string(std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (!std::all_of(text.begin(), text.end(), is_plain)) return add_escaped(text);
    out_ += '"';
    out_ += text;
    out_ += '"';
  }

  void add_escaped(std::string_view text) {
    if (!is_utf8(text)) fail(not_utf8(text));
    out_ += nlohmann::json(text).dump();
  }

  void drain() {
    drain_(out_);
    out_.clear();
  }

  [[noreturn]] void fail(std::string_view problem) const {
    std::string path;
    for (const Container& each : open_) {
      each.is_map ? append_key(path, each.key) : append(path, {"[", each.size - 1, "]"});
    }
    fail_to_write(path, problem);
  }

  bool is_indented_;
  TextDrain drain_;
  std::string out_;
  std::vector<Container> open_;
};

inline std::string json_text(const Document& document, TextStyle style) {
  JsonWriter writer(style);
  writer.copy(document.root());
  return writer.finish();
}

}  // namespace detail

/// The JSON front end, on nlohmann/json.
struct Json {
  /// For the library, which writes a large group through it without a Document in between.
  using Writer = detail::JsonWriter;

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
    return detail::json_text(document, detail::TextStyle::indented);
  }

  /// The same on one line.
  [[nodiscard]] static std::string write_compact(const Document& document) {
    return detail::json_text(document, detail::TextStyle::compact);
  }
};

}  // namespace jobmeta::inline v0_2
