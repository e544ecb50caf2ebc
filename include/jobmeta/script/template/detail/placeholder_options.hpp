#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/formula/detail/formula_parser.hpp"
#include "jobmeta/script/resources/detail/option_text.hpp"
#include "jobmeta/script/template/detail/placeholder.hpp"

// From a placeholder's options to the resource that it defines. Faults are Errors.
namespace jobmeta::inline v0_2::detail {

struct PlaceholderOption {
  std::string_view key;
  std::string_view text;
};

/// A key alone stands for `key=true`. Spaces around the key show that those around its text mean nothing.
inline PlaceholderOption read_placeholder_option(std::string_view piece) {
  if (!contains(piece, '=')) {
    if (starts_with_known_option(piece)) return {trim(piece), "true"};
    throw InputError(cat({"expected key=value after a colon, found ", excerpt(trim(piece)),
                          "; if this is no placeholder, write \\# for each #"}));
  }
  const std::string_view key = take_until(piece, '=');
  return {trim(key), trim(key) == key ? piece : trim(piece)};
}

/// A colon that no option follows belongs to the value, as in default=01:00:00.
inline std::vector<PlaceholderOption> split_options(std::string_view text) {
  std::vector<PlaceholderOption> options;
  OptionScanner scanner(text);
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = scanner.next(':');
    const std::string_view after = end == npos ? std::string_view() : text.substr(end + 1);
    if (!after.empty() && !starts_with_known_option(after) && !starts_with_key(after, "=")) continue;
    const std::string_view piece = text.substr(start, end - start);
    // As in remotemanager, a last option without a value is not given.
    if (end != npos || piece.find('=') != piece.size() - 1) options.push_back(read_placeholder_option(piece));
    start = text.size() - after.size();
  }
  return options;
}

inline void refuse_commas_between_options(const Placeholder& placeholder) {
  OptionScanner scanner(placeholder.options);
  for (std::size_t comma = scanner.next(','); comma != npos; comma = scanner.next(',')) {
    const std::string_view after = placeholder.options.substr(comma + 1);
    if (starts_with_known_option(after)) refuse_comma(placeholder.whole, after);
  }
}

inline std::string without_escapes(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size() && contains(":#{}", text[i + 1])) ++i;
    out += text[i];
  }
  return out;
}

inline ResourceOptions placeholder_resource(const Placeholder& placeholder) {
  refuse_commas_between_options(placeholder);
  const std::vector<PlaceholderOption> options = split_options(placeholder.options);
  const auto static_option = std::ranges::find(options, "static", &PlaceholderOption::key);
  const bool is_static = static_option != options.end() && parse_boolean(static_option->text);

  ResourceOptions resource{.name = lowered(placeholder.name)};
  for (const auto& [key, text] : options) {
    if (key == "static" || key == "mode") continue;  // remotemanager's mode is for JUBE.
    const Field<ResourceOptions>& field = choose("option", key, resource_fields);
    if (field.formula == nullptr) {
      field.read(resource, without_escapes(text));
    } else if (is_static && is_one_of(field.name, {"default", "value"})) {
      resource.*field.formula = without_escapes(text);
    } else {
      resource.*field.formula = formula_of(FormulaParser::parse(text, ":#"));
    }
  }
  // A value in the template is its author's, like a default.
  if (!resource.value.empty()) resource.default_value = resource.value;
  resource.value = {};
  return resource;
}

}  // namespace jobmeta::inline v0_2::detail
