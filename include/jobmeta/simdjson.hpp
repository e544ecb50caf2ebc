#pragma once

#include <simdjson.h>

#include <cstring>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/document_builder.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Walks simdjson's on-demand parser, which unlike its tree keeps the text of numbers. In a file without
/// escapes, each string is used where it lies.
template <class JsonValue>
void add_simdjson(JsonValue& value, DocumentBuilder& out, bool has_escapes) {
  using Type = simdjson::ondemand::json_type;
  const Type type = value.type();
  if (type == Type::object) {
    out.begin_map();
    for (simdjson::ondemand::field field : value.get_object()) {
      const char* key = field.key().raw();
      out.key(has_escapes ? field.unescaped_key().value() : std::string_view(key, std::strchr(key, '"')));
      add_simdjson(field.value(), out, has_escapes);
    }
    return out.end();
  }
  if (type == Type::array) {
    out.begin_list();
    for (simdjson::ondemand::value item : value.get_array()) add_simdjson(item, out, has_escapes);
    return out.end();
  }
  const std::string_view token = detail::trim(value.raw_json_token());
  if (type == Type::string) {
    return out.text(has_escapes ? value.get_string().value() : token.substr(1, token.size() - 2));
  }
  if (token == "null") return out.null();
  if (token != "true" && token != "false") value.get_double().value();  // Validates the token.
  out.literal(token);
}

}  // namespace detail

/// A faster JSON front end, on simdjson. It reads only; write with Json.
struct Simdjson {
  /// Throws InputError, which starts with `origin`.
  static Document parse(std::string text, const std::string& origin) {
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    DocumentBuilder builder(origin, text.size());
    const std::string_view body = detail::plain_text(builder.keep_source(std::move(text)), origin);
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document json;
    const auto fail = [&](std::string_view problem) {
      builder.fail(detail::cat({"not valid JSON: ", problem}));
    };
    const std::size_t readable = body.size() + simdjson::SIMDJSON_PADDING;
    if (const auto code = parser.iterate(body.data(), body.size(), readable).get(json)) {
      fail(simdjson::error_message(code));
    }
    // Records the line that the parser has reached, if it has not reached the end.
    const auto locate = [&] {
      const char* next = nullptr;
      if (json.current_location().get(next) != simdjson::SUCCESS) return false;
      std::size_t line = 1;
      for (const char* c = body.data(); c < next; ++c) line += *c == '\n' ? 1 : 0;
      builder.at_line(line);
      return true;
    };
    try {
      detail::add_simdjson(json, builder, detail::contains(body, '\\'));
      if (!json.is_scalar().value() && locate()) fail("text follows the end of the document");
    } catch (const simdjson::simdjson_error& failure) {
      locate();
      fail(failure.what());
    }
    return builder.finish();
  }
};

}  // namespace jobmeta::inline v0_2
