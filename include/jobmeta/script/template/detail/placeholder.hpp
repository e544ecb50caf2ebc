#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/resources/detail/option_text.hpp"

// One `#name#` or `#name:key=value:...#` of a template.
namespace jobmeta::inline v0_2::detail {

struct Placeholder {
  std::string_view whole;
  std::string_view name;
  std::string_view options;
};

/// The size of the braces that start `text`, with any quoted text inside; npos if they do not close.
inline std::size_t braces_size(std::string_view text) {
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') {
      ++i;
    } else if (quote != 0 || c == '\'' || c == '"') {
      quote = quote == 0 ? c : c == quote ? '\0' : quote;
    } else if (c == '{' || c == '}') {
      depth += c == '{' ? 1 : -1;
      if (depth == 0) return i + 1;
    }
  }
  return npos;
}

/// Finds the bytes of a placeholder's options that are not escaped, in braces or (for a colon) in quotes.
class OptionScanner {
 public:
  explicit OptionScanner(std::string_view text) : text_(text) {}

  /// The position of the next one; npos if there is none.
  std::size_t next(char wanted) {
    while (position_ < text_.size()) {
      if (text_[position_] == wanted) return position_++;
      const std::size_t size = protected_size(text_.substr(position_), wanted == ':');
      position_ += size == npos || size == 0 ? 1 : size;
    }
    return npos;
  }

 private:
  std::size_t protected_size(std::string_view rest, bool in_quotes_too) {
    if (rest[0] == '\\') return 2;
    if (rest.starts_with("${")) {
      const std::size_t end = rest.find_first_of("{}", 2);
      return end != npos && rest[end] == '}' ? end + 1 : 2;
    }
    if (rest[0] == '{' && braces_close_) {
      const std::size_t size = braces_size(rest);
      braces_close_ = size != npos;  // Or a line of open braces would take quadratic time.
      return size;
    }
    return in_quotes_too && contains("'\"", rest[0]) ? rest.find(rest[0], 1) + 1 : 1;
  }

  std::string_view text_;
  std::size_t position_ = 0;
  bool braces_close_ = true;
};

/// Whether `text` starts with one of our options, even with spaces around its key.
inline bool starts_with_known_option(std::string_view text) {
  take_while(text, " ");
  const std::string_view key = leading_name(text);
  text.remove_prefix(key.size());
  const bool stands_alone = text.empty() || text[0] == ':' || text[0] == '#';
  if (key == "static" || key == "hidden" || key == "optional") {
    if (stands_alone) return true;
  }
  take_while(text, " ");
  bool is_known = key == "static";
  for (const OptionField& field : option_fields) is_known |= field.name == key;
  return is_known && text.starts_with('=');
}

/// Whether `text` starts with a word, and one of `followers` right after it.
constexpr bool starts_with_key(std::string_view text, std::string_view followers) {
  const std::size_t size = leading_name(text).size();
  return size > 0 && !is_digit(text[0]) && size < text.size() && contains(followers, text[size]);
}

/// The placeholder that starts `line`, at its #.
/// Throws InputError for one that is clearly meant but not closed.
inline std::optional<Placeholder> match_placeholder(std::string_view line) {
  const std::string_view name = leading_name(line.substr(1));
  std::string_view rest = line.substr(1 + name.size());
  if (name.empty()) return std::nullopt;
  if (rest.starts_with('#')) return Placeholder{line.substr(0, name.size() + 2), name, {}};
  if (!skip(rest, ":") || !(starts_with_known_option(rest) || starts_with_key(rest, "=:#"))) {
    return std::nullopt;
  }
  const std::size_t end = OptionScanner(rest).next('#');
  if (end != npos) return Placeholder{line.substr(0, name.size() + end + 3), name, rest.substr(0, end)};
  // With a space it is a comment such as "#note: default=1".
  if (rest[0] == ' ' || !starts_with_known_option(rest)) return std::nullopt;
  throw InputError(cat({excerpt(line), " is not closed: a placeholder ends with # on its own line"}));
}

inline std::string without_escapes(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size() && contains(":#{}", text[i + 1])) ++i;
    out += text[i];
  }
  return out;
}

/// `key=value` pieces. A colon that no option follows belongs to the value, as in default=01:00:00.
inline std::vector<std::string_view> split_options(std::string_view options) {
  std::vector<std::string_view> pieces;
  OptionScanner scanner(options);
  for (std::size_t start = 0; start < options.size();) {
    const std::size_t end = scanner.next(':');
    const std::string_view after = end == npos ? std::string_view() : options.substr(end + 1);
    if (!after.empty() && !starts_with_known_option(after) && !starts_with_key(after, "=")) continue;
    const std::string_view piece = options.substr(start, end - start);
    // As in remotemanager, a last option without a value is not given.
    if (end != npos || piece.find('=') != piece.size() - 1) pieces.push_back(piece);
    start = options.size() - after.size();
  }
  return pieces;
}

/// The resource that a placeholder defines. Throws Error.
inline ResourceOptions placeholder_resource(const Placeholder& placeholder) {
  ResourceOptions resource{.name = lowered(placeholder.name)};
  const std::vector<std::string_view> pieces = split_options(placeholder.options);
  bool is_static = false;
  for (const bool reads_static : {true, false}) {  // It decides how the others are read.
    for (const std::string_view piece : pieces) {
      std::string_view text = piece;
      const std::string_view spaced_key = take_until(text, '=');
      const std::string_view key = trim(spaced_key);
      if (key != spaced_key) text = trim(text);
      if (spaced_key == piece && !starts_with_known_option(piece)) {
        throw InputError(cat({"expected key=value after a colon, found ", excerpt(key),
                              "; if this is no placeholder, write \\# for each #"}));
      }
      if (spaced_key == piece) text = "true";
      if (key == "static") is_static = parse_boolean(text);
      if (reads_static || key == "static" || key == "mode") continue;  // remotemanager's mode is for JUBE.
      const OptionField& field = choose("option", key, option_fields);
      if (field.formula == nullptr) {
        field.read(resource, without_escapes(text));
      } else if (is_static && (key == "default" || key == "value")) {
        resource.*field.formula = without_escapes(text);
      } else {
        resource.*field.formula = {FormulaParser::parse(text, ":#"), nullptr};
      }
    }
  }
  // A value in the template is its author's, like a default.
  if (!resource.value.empty()) resource.default_value = resource.value;
  resource.value = {};
  return resource;
}

}  // namespace jobmeta::inline v0_2::detail
