#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"

// What the YAML front end has to know of YAML's text, because yaml-cpp does not tell it.
namespace jobmeta::inline v0_2::detail {

/// What a tag says of its value.
enum class YamlTag { none, text, typed, null, list, map };

/// Nothing for a tag, such as `!ENV` or `!!binary`, whose value is not what its text says.
inline std::optional<YamlTag> read_yaml_tag(std::string_view tag) {
  struct Row {
    std::string_view name;
    YamlTag meaning;
  };
  // PyYAML writes the ones that start with "python/".
  constexpr std::array<Row, 15> standard{{{"str", YamlTag::text},
                                          {"python/str", YamlTag::text},
                                          {"python/unicode", YamlTag::text},
                                          {"int", YamlTag::typed},
                                          {"python/long", YamlTag::typed},
                                          {"float", YamlTag::typed},
                                          {"bool", YamlTag::typed},
                                          {"timestamp", YamlTag::typed},
                                          {"merge", YamlTag::typed},
                                          {"null", YamlTag::null},
                                          {"seq", YamlTag::list},
                                          {"omap", YamlTag::list},
                                          {"pairs", YamlTag::list},
                                          {"python/tuple", YamlTag::list},
                                          {"map", YamlTag::map}}};
  if (tag == "?") return YamlTag::none;
  if (tag == "!") return YamlTag::text;  // yaml-cpp gives it to all that is quoted.
  if (!skip(tag, "tag:yaml.org,2002:")) return std::nullopt;
  const auto row = std::find_if(standard.begin(), standard.end(), [&](Row each) { return each.name == tag; });
  return row == standard.end() ? std::nullopt : std::optional(row->meaning);
}

/// A tag as a file spells it.
inline std::string yaml_tag_text(std::string_view tag) {
  const bool is_standard = skip(tag, "tag:yaml.org,2002:");
  return cat({is_standard ? "!!" : "", tag});
}

inline bool is_yaml_null(std::string_view word) { return is_one_of(word, {"~", "null", "Null", "NULL"}); }

/// Whether every reader takes `text` without quotes for text. Some take 007, 1:30 or no for something else.
inline bool is_yaml_word(std::string_view text) {
  return !text.empty() && is_letter(text[0]) && is_alphanumeric_or(text, "_-") &&
         !is_one_of(lowered(text), {"y", "n", "yes", "no", "on", "off", "true", "false", "null"});
}

/// yaml-cpp reads the escapes \_ and \N as the single bytes A0 and 85. This makes them UTF-8.
inline std::string with_whole_escapes(std::string_view text) {
  std::string out;
  for (std::size_t valid = utf8_prefix_size(text); valid < text.size(); valid = utf8_prefix_size(text)) {
    append(out, {text.substr(0, valid), "\xC2", text.substr(valid, 1)});
    text.remove_prefix(valid + 1);
  }
  return out += text;
}

/// The text of a YAML file, for looking at the places that the parser reports.
class YamlSource {
 public:
  explicit YamlSource(std::string_view text) : text_(text), is_wide_(contains(text, '\0')) {
    skip(text_, byte_order_mark);
    is_unicode_ = is_wide_ || is_utf8(text_);
    if (!is_wide_) return;
    std::string narrow(text);
    std::erase(narrow, '\0');
    const std::vector<std::string_view> lines = split(narrow, "\n");
    wide_has_lost_value_ = std::any_of(lines.begin(), lines.end(), ends_in_lost_value);
  }

  /// Whether it is UTF-16 or UTF-32. The parser's offsets are then of no use.
  bool is_wide() const { return is_wide_; }

  /// False if it has bytes of an encoding such as Latin-1, be it only in a comment.
  bool is_unicode() const { return is_unicode_; }

  /// Whether a null is spelled out at `offset`. For a blank, the parser reports whatever comes next, and that
  /// may be a key such as `nullable`.
  bool spells_null(std::size_t offset) const {
    std::string_view rest = without_anchor(from(offset));
    if (!is_yaml_null(take_while(rest, "~nulNUL"))) return false;
    take_while(rest, " \t");
    return rest.empty() || contains("\r\n#,]}", rest.front());
  }

  /// Whether a comment that looks like a value, `#1234` and not `# a remark`, follows the key at
  /// `key_offset`. The parser has reported its blank value at `offset`. In a wide file, any key with such a
  /// comment counts.
  bool has_lost_value(std::size_t key_offset, std::size_t offset) const {
    if (is_wide_) return wide_has_lost_value_;
    const std::string_view entry = from(key_offset).substr(0, offset - key_offset);
    return ends_in_lost_value(entry.substr(0, entry.find('\n')));
  }

  /// Whether the scalar at `offset` is like `! grep x`, whose mark YAML drops as an empty tag.
  bool has_bare_mark(std::size_t offset) const {
    std::string_view rest = without_anchor(from(offset));
    if (!skip(rest, "!")) return false;
    take_while(rest, " \t");
    return rest.empty() || !contains("'\"|>", rest.front());
  }

  /// Whether the scalar at `offset`, read as `text`, has one of the Unicode line breaks of YAML 1.1 and then
  /// the indentation that PyYAML puts after it. yaml-cpp follows YAML 1.2, and keeps those spaces as text.
  bool has_unicode_line_break(std::size_t offset, std::string_view text) const {
    const std::string_view rest = without_anchor(from(offset));
    if (rest.empty() || !contains("'|>", rest.front())) return false;
    return contains(text, "\xC2\x85 ") || contains(text, "\xE2\x80\xA8 ") || contains(text, "\xE2\x80\xA9 ");
  }

 private:
  std::string_view from(std::size_t offset) const {
    return is_wide_ ? "" : text_.substr(std::min(offset, text_.size()));
  }

  static bool ends_in_lost_value(std::string_view line) {
    const std::size_t comment = std::min(line.find(" #"), line.find("\t#"));
    if (comment == npos || !trim(line.substr(0, comment)).ends_with(':')) return false;
    const std::size_t text = line.find_first_not_of('#', comment + 1);
    return text != npos && !is_blank(line[text]);
  }

  static std::string_view without_anchor(std::string_view rest) {
    if (!rest.starts_with('&')) return rest;
    rest.remove_prefix(std::min(rest.find_first_of(" \t\r\n,]}"), rest.size()));
    take_while(rest, " \t");
    return rest;
  }

  std::string_view text_;
  bool is_wide_;
  bool is_unicode_ = true;
  bool wide_has_lost_value_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
