#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <jobmeta/core/concepts.hpp>
#include <jobmeta/core/message.hpp>

namespace cli {

/// A cell for a value that may be unknown.
template <class T>
std::string cell(const std::optional<T>& value) {
  if (!value) return "-";
  if constexpr (jobmeta::Integer<T>) {
    return std::to_string(*value);
  } else {
    return std::string(*value);
  }
}

/// Rows of text in aligned columns.
class Table {
 public:
  void add(std::initializer_list<std::string_view> row) {
    widths_.resize(std::max(widths_.size(), row.size()));
    std::size_t column = 0;
    for (const std::string_view text : row) {
      const std::size_t start = cells_.size();
      if (std::ranges::any_of(text, is_control)) {
        cells_ += jobmeta::excerpt(text);
      } else {
        cells_ += text;
      }
      const std::size_t needed = std::min(width(std::string_view(cells_).substr(start)), widest_column);
      widths_[column] = std::max(widths_[column], needed);
      cells_ += ++column < row.size() ? '\t' : '\n';
    }
  }

  std::string text() const {
    std::string out;
    out.reserve(2 * cells_.size());
    std::size_t column = 0;
    for (std::string_view rest = cells_; !rest.empty();) {
      const std::string_view text(rest.begin(), std::ranges::find_if(rest, is_control));
      out += text;
      if (rest[text.size()] == '\t') {
        out.append(widths_[column] - std::min(widths_[column], width(text)) + 2, ' ');
        ++column;
      } else {
        while (out.ends_with(' ')) out.pop_back();
        out += '\n';
        column = 0;
      }
      rest.remove_prefix(text.size() + 1);
    }
    return out;
  }

 private:
  static constexpr std::size_t widest_column = 64;

  static constexpr auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7f; };

  // In characters, each of which has one byte that does not start with the bits 10.
  static std::size_t width(std::string_view text) {
    return static_cast<std::size_t>(
        std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xc0) != 0x80; }));
  }

  std::string cells_;  // A tab ends a cell, and a line break a row.
  std::vector<std::size_t> widths_;
};

}  // namespace cli
