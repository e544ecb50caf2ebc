#pragma once

#include "jobmeta/core/language.hpp"

#include <simdjson.h>

#include <cstddef>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <utility>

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

/// Makes the line that the parser has reached the builder's. False if the parser is at the end.
inline bool locate_simdjson(simdjson::ondemand::document& json, std::string_view body,
                            DocumentBuilder& builder) {
  const char* next = nullptr;
  if (json.current_location().get(next) != simdjson::SUCCESS) return false;
  builder.at_line(line_at(body, static_cast<std::size_t>(next - body.data())));
  return true;
}

inline Document parse_simdjson(std::string text, const std::string& origin) {
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  DocumentBuilder builder(origin, text.size());
  const std::string_view body = plain_text(builder.keep_source(std::move(text)), origin);
  const auto fail = [&](std::string_view problem) { builder.fail(cat({"not valid JSON: ", problem})); };

  simdjson::ondemand::parser parser;
  simdjson::ondemand::document json;
  const simdjson::error_code code =
      parser.iterate(body.data(), body.size(), body.size() + simdjson::SIMDJSON_PADDING).get(json);
  if (code == simdjson::MEMALLOC) throw std::bad_alloc();
  if (code != simdjson::SUCCESS) fail(simdjson::error_message(code));
  try {
    add_simdjson(json, builder, contains(body, '\\'));
    if (!json.is_scalar().value() && locate_simdjson(json, body, builder)) {
      fail("text follows the end of the document");
    }
  } catch (const simdjson::simdjson_error& failure) {
    locate_simdjson(json, body, builder);
    fail(failure.what());
  }
  return builder.finish();
}

}  // namespace detail

/// A faster JSON front end, on simdjson. It reads only; write with Json.
struct Simdjson {
  /// Throws InputError, which starts with `origin`.
  [[nodiscard]] static Document parse(std::string text, const std::string& origin) {
    return detail::within_memory(origin, [&] { return detail::parse_simdjson(std::move(text), origin); });
  }
};

}  // namespace jobmeta::inline v0_2
