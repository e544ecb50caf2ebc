#pragma once

#include <algorithm>
#include <cstddef>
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
  void add(std::vector<std::string> row) {
    widths_.resize(std::max(widths_.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (std::any_of(row[i].begin(), row[i].end(), is_control)) row[i] = jobmeta::excerpt(row[i]);
      widths_[i] = std::max(widths_[i], std::min(width(row[i]), widest_column));
    }
    rows_.push_back(std::move(row));
  }

  std::string text() const {
    std::string out;
    for (const std::vector<std::string>& row : rows_) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        out += row[i];
        out.append(widths_[i] - std::min(widths_[i], width(row[i])) + 2, ' ');
      }
      while (out.ends_with(' ')) out.pop_back();
      out += '\n';
    }
    return out;
  }

 private:
  static constexpr std::size_t widest_column = 64;

  static bool is_control(unsigned char c) { return c < 0x20 || c == 0x7f; }

  // In characters, each of which has one byte that does not start with the bits 10.
  static std::size_t width(std::string_view text) {
    return static_cast<std::size_t>(
        std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xc0) != 0x80; }));
  }

  std::vector<std::vector<std::string>> rows_;
  std::vector<std::size_t> widths_;
};

}  // namespace cli
