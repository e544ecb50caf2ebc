#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/script/template/detail/placeholder.hpp"

namespace jobmeta::inline v0_2::detail {

/// One line of a template, cut at its placeholders.
struct ScannedLine {
  struct Part {
    std::string before;
    Placeholder placeholder;
  };

  std::vector<Part> parts;
  std::string tail;
};

/// Finds the placeholders of a line, and resolves the escape `\#`. Throws InputError.
class LineScanner {
 public:
  static ScannedLine scan(std::string_view line) {
    LineScanner scanner(line);
    while (!scanner.rest_.empty()) scanner.read_next();
    return std::move(scanner.out_);
  }

 private:
  static constexpr std::string_view escape = "\\#";

  explicit LineScanner(std::string_view line) : line_(line), rest_(line) {}

  std::size_t position() const { return line_.size() - rest_.size(); }

  void keep(std::size_t bytes) {
    const std::string_view text = rest_.substr(0, bytes);
    out_.tail += text;
    rest_.remove_prefix(text.size());
  }

  void read_next() {
    if (rest_.starts_with(escape)) return read_escape();
    if (rest_.starts_with("$#")) return keep(2);
    if (rest_.starts_with("${")) return keep(pattern_expansion_size().value_or(2));
    if (rest_.starts_with("##")) return keep(decoration_size());
    if (!rest_.starts_with('#')) return keep(rest_.find_first_of("#$\\", 1));
    const std::optional<Placeholder> placeholder = match_placeholder(rest_);
    if (!placeholder) return keep(1);
    out_.parts.push_back({std::exchange(out_.tail, {}), *placeholder});
    rest_.remove_prefix(placeholder->whole.size());
  }

  // In ${v#pre#} the signs are the shell's, unlike in ${v:-#x#}.
  std::optional<std::size_t> pattern_expansion_size() {
    constexpr std::size_t longest_subscript = 64;
    std::string_view inside = rest_.substr(2);
    if (!skip(inside, "@") && !skip(inside, "*")) skip(inside, "!");
    inside.remove_prefix(leading_name(inside).size());
    if (inside.starts_with('[')) inside.remove_prefix(inside.substr(0, longest_subscript).find(']') + 1);
    if (inside.empty() || !contains("#/%", inside[0])) return std::nullopt;
    const std::optional<std::size_t> braces = braces_.size(rest_.substr(1));
    return braces ? std::optional(*braces + 1) : std::nullopt;
  }

  // All of ###Title###; otherwise a row of signs but its last, which may open a placeholder.
  std::size_t decoration_size() const {
    std::string_view after = rest_;
    const std::size_t signs = take_while(after, "#").size();
    const std::size_t title = leading_name(after).size();
    return after.substr(title).starts_with("##") ? signs + title + 2 : signs - 1;
  }

  // `\#` is the shell's own unless its # could belong to a placeholder. One word is read one way, so that all
  // the delimiters of sed 's\#a\#/b\#' agree.
  void read_escape() {
    if (position() >= judged_until_) judge_word();
    if (is_ours_) rest_.remove_prefix(1);
    keep(is_ours_ ? 1 : escape.size());
  }

  void judge_word() {
    judged_until_ = std::min(line_.find_first_of(blanks, position()), line_.size());
    is_ours_ = closes_placeholder(line_.substr(0, position()));
    std::string_view word = line_.substr(position(), judged_until_ - position());
    for (std::size_t at = 0; !is_ours_ && at != npos; at = word.find(escape, at + 1)) {
      std::string_view after = line_.substr(position() + at + escape.size());
      const std::string_view name = leading_name(after);
      after.remove_prefix(name.size());
      if (name.empty()) continue;
      is_ours_ = after.starts_with('#') || after.starts_with(escape);
      if (skip(after, ":") && starts_with_option(after) && last_sign_ > line_.size() - after.size()) {
        is_ours_ = true;
        judged_until_ = std::max(judged_until_, line_.size() - after.size() + after.find('#'));
      }
    }
  }

  static bool closes_placeholder(std::string_view before) {
    const auto name_start = std::find_if_not(before.rbegin(), before.rend(), is_name_character);
    return name_start != before.rbegin() && name_start != before.rend() && *name_start == '#';
  }

  std::string_view line_;
  std::string_view rest_;
  std::size_t last_sign_ = line_.rfind('#');
  ScannedLine out_;
  BraceMatcher braces_;
  std::size_t judged_until_ = 0;  // The end of the word that is_ours_ is about.
  bool is_ours_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
