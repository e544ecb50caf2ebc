#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/cursor.hpp"
#include "jobmeta/core/detail/invisible.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/hosts/detail/host_name.hpp"
#include "jobmeta/group/hosts/detail/hostlist_data.hpp"

namespace jobmeta::inline v0_2::detail {

/// Builds HostlistData from single names and from lists in Slurm's syntax. Each refusal is an InputError.
class HostlistParser {
 public:
  void reserve(std::size_t names) { data_.patterns.reserve(names); }

  void add_name(std::string_view name) {
    if (!is_host_name(name)) throw InputError("expected a host name or address, found " + excerpt(name));
    if (data_.size == limits::hosts) throw InputError(too_many());
    data_.patterns.push_back({.brackets = {}, .suffix = keep(name), .before = narrow(data_.size)});
    ++data_.size;
  }

  void add_list(std::string_view text) {
    const std::string list = with_plain_spaces(text);
    Cursor cursor(list, "host list");
    if (!is_utf8(list)) {
      cursor.rest.remove_prefix(utf8_prefix_size(list));
      cursor.fail_expected("UTF-8 text");
    }
    for (take_while(cursor.rest, separators); !cursor.rest.empty(); take_while(cursor.rest, separators)) {
      add_pattern(cursor);
    }
  }

  HostlistData finish() { return std::move(data_); }

 private:
  using Part = HostlistData::Part;

  static constexpr std::string_view separators = ", \t\r\n";

  static std::uint32_t narrow(std::size_t number) { return static_cast<std::uint32_t>(number); }
  static Part between(std::size_t first, std::size_t end) { return {narrow(first), narrow(end - first)}; }
  static std::string too_many() { return cat({"more hosts than the limit of ", limits::hosts}); }

  static std::uint64_t take_number(Cursor& cursor) {
    const std::string_view digits = cursor.rest.substr(0, cursor.rest.find_first_not_of(decimal_digits));
    if (digits.empty()) cursor.fail_expected("a digit");
    const std::optional<std::uint64_t> number = parse_integer<std::uint64_t>(digits);
    if (!number) cursor.fail("the number does not fit in 64 bits");
    cursor.rest.remove_prefix(digits.size());
    return *number;
  }

  Part keep(std::string_view text) {
    data_.characters += text;
    return between(data_.characters.size() - text.size(), data_.characters.size());
  }

  void add_pattern(Cursor& cursor) {
    const std::size_t first_bracket = data_.brackets.size();
    std::size_t count = 1;
    std::size_t longest_name = 0;
    Part text;  // It is a bracket's prefix or, at the end, the suffix.
    for (;;) {
      const std::string_view word = cursor.rest.substr(0, host_name_size(cursor.rest));
      longest_name += word.size();
      if (longest_name > limits::host_name_bytes) {
        cursor.fail(cat({"a name is longer than the limit of ", limits::host_name_bytes, " bytes"}));
      }
      text = keep(word);
      cursor.rest.remove_prefix(word.size());
      if (count > limits::hosts - data_.size) cursor.fail(too_many());
      if (!skip(cursor.rest, "[")) break;
      longest_name += add_bracket(cursor, text);
      count *= data_.brackets.back().count;
    }
    if (!cursor.rest.empty() && !contains(separators, cursor.rest.front())) {
      cursor.fail_expected("a letter, a digit or one of . - _ : % [ ,");
    }
    data_.patterns.push_back({between(first_bracket, data_.brackets.size()), text, narrow(data_.size)});
    data_.size += count;
  }

  // Returns the most digits that one of its numbers has.
  std::size_t add_bracket(Cursor& cursor, Part prefix) {
    const std::size_t first_run = data_.runs.size();
    std::uint32_t count = 0;
    std::size_t widest = 0;
    do {
      const Cursor start = cursor;
      const std::uint64_t first = take_number(cursor);
      const std::size_t width = start.rest.size() - cursor.rest.size();
      const std::uint64_t last = skip(cursor.rest, "-") ? take_number(cursor) : first;
      if (last < first) start.fail(cat({"the range runs backwards, from ", first, " to ", last}));
      if (last - first >= limits::hosts - count) start.fail(too_many());
      data_.runs.push_back({first, narrow(last - first + 1), count, narrow(width)});
      count += data_.runs.back().count;
      widest = std::max({widest, width, Piece(last).view().size()});
    } while (skip(cursor.rest, ","));
    if (!skip(cursor.rest, "]")) cursor.fail_expected("\",\" or \"]\"");
    data_.brackets.push_back({prefix, between(first_run, data_.runs.size()), count});
    return widest;
  }

  HostlistData data_;
};

}  // namespace jobmeta::inline v0_2::detail
