#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2::detail {

inline constexpr std::array<bool, 256> host_characters = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    table[byte] = is_letter(c) || is_digit(c) || c == '.' || c == '-' || c == '_' || c == ':' || c == '%' ||
                  !is_ascii(c);
  }
  return table;
}();

/// Whether `c` can be in a host's name or address. None of these means anything to a shell or a host file.
constexpr bool is_host_character(char c) { return host_characters[static_cast<unsigned char>(c)]; }

constexpr bool is_host_text(std::string_view text) {
  std::size_t good = 0;
  for (const char c : text) good += is_host_character(c) ? 1U : 0U;
  return good == text.size();
}

constexpr bool is_host_name(std::string_view name) {
  return !name.empty() && name.size() <= limits::host_name_bytes && is_host_text(name);
}

/// The index in [first, end) of the last item whose `key` is at most `value`.
/// Keys ascend from at most `value`.
template <class Item, class Key>
std::size_t last_at_most(const std::vector<Item>& items, std::size_t first, std::size_t end, Key Item::*key,
                         std::size_t value) {
  while (end - first > 1) {
    const std::size_t middle = first + (end - first) / 2;
    (static_cast<std::size_t>(items[middle].*key) <= value ? first : end) = middle;
  }
  return first;
}

/// A host list as ranges. `r[1-2]n[1,3-4]x` is one Pattern of two Brackets, three Runs and the suffix `x`.
class HostlistData {
 public:
  struct Text {
    std::uint32_t offset;
    std::uint32_t size;
  };
  struct Run {
    std::uint64_t first;
    std::uint32_t count;
    std::uint32_t before;  // Numbers in the bracket's earlier runs.
    std::uint32_t width;
  };
  struct Bracket {
    Text prefix;
    std::uint32_t first_run;
    std::uint32_t end_run;
    std::uint32_t count;
  };
  struct Pattern {
    Text suffix;
    std::uint32_t first_bracket;
    std::uint32_t end_bracket;
    std::uint32_t before;  // Hosts in earlier patterns.
  };

  std::vector<Run> runs;
  std::vector<Bracket> brackets;
  std::vector<Pattern> patterns;
  std::size_t size = 0;

  std::string_view text(Text part) const { return {text_.data() + part.offset, part.size}; }

  /// Appends one name. Throws InputError if it is not one.
  void add_name(std::string_view name) {
    if (!is_host_name(name)) {
      throw InputError(cat({"expected a host name or address, found ", excerpt(name)}));
    }
    if (size == limits::hosts) throw InputError(too_many());
    patterns.push_back({keep(name), narrow(brackets.size()), narrow(brackets.size()), narrow(size++)});
  }

  /// Appends the hosts of a list in Slurm's syntax. Throws InputError with the position of a fault.
  void add_list(std::string_view list) {
    Cursor cursor{list, list};
    for (take_while(cursor.rest, separators); !cursor.rest.empty(); take_while(cursor.rest, separators)) {
      add_pattern(cursor);
    }
  }

 private:
  static constexpr std::string_view separators = ", \t\r\n";

  struct Cursor {
    std::string_view whole;
    std::string_view rest;

    [[noreturn]] void fail(std::string_view problem) const {
      throw InputError(
          cat({"host list ", excerpt(whole), ": position ", whole.size() - rest.size() + 1, ": ", problem}));
    }
    [[noreturn]] void fail_expected(std::string_view expected) const {
      fail(cat({"expected ", expected, ", found ", rest.empty() ? "the end" : excerpt(rest.substr(0, 1))}));
    }
    std::uint64_t take_number() {
      const std::string_view digits = rest.substr(0, rest.find_first_not_of(decimal_digits));
      if (digits.empty()) fail_expected("a digit");
      const auto number = parse_integer<std::uint64_t>(digits);
      if (!number) fail("the number does not fit in 64 bits");
      rest.remove_prefix(digits.size());
      return *number;
    }
  };

  static std::uint32_t narrow(std::size_t number) { return static_cast<std::uint32_t>(number); }
  static std::string too_many() { return cat({"more hosts than the limit of ", limits::hosts}); }

  Text keep(std::string_view part) {
    text_ += part;
    return {narrow(text_.size() - part.size()), narrow(part.size())};
  }

  void add_pattern(Cursor& cursor) {
    Pattern pattern{{}, narrow(brackets.size()), 0, narrow(size)};
    std::size_t count = 1;
    std::size_t longest_name = 0;
    for (;;) {
      std::size_t length = 0;
      while (length < cursor.rest.size() && is_host_character(cursor.rest[length])) ++length;
      longest_name += length;
      if (longest_name > limits::host_name_bytes) {
        cursor.fail(cat({"a name is longer than the limit of ", limits::host_name_bytes, " bytes"}));
      }
      pattern.suffix = keep(cursor.rest.substr(0, length));
      cursor.rest.remove_prefix(length);
      if (count > limits::hosts - size) cursor.fail(too_many());
      if (!skip(cursor.rest, "[")) break;
      longest_name += add_bracket(cursor, pattern.suffix);
      count *= brackets.back().count;
    }
    if (!cursor.rest.empty() && !contains(separators, cursor.rest.front())) {
      cursor.fail_expected("a letter, a digit or one of . - _ : % [ ,");
    }
    pattern.end_bracket = narrow(brackets.size());
    patterns.push_back(pattern);
    size += count;
  }

  // Returns the most digits that one of its numbers has.
  std::size_t add_bracket(Cursor& cursor, Text prefix) {
    Bracket bracket{prefix, narrow(runs.size()), 0, 0};
    std::size_t widest = 0;
    do {
      const Cursor start = cursor;
      const std::uint64_t first = cursor.take_number();
      const std::size_t width = start.rest.size() - cursor.rest.size();
      const std::uint64_t last = skip(cursor.rest, "-") ? cursor.take_number() : first;
      if (last < first) start.fail(cat({"the range runs backwards, from ", first, " to ", last}));
      if (last - first >= limits::hosts - bracket.count) start.fail(too_many());
      runs.push_back({first, narrow(last - first + 1), bracket.count, narrow(width)});
      bracket.count += runs.back().count;
      for (const std::size_t digits : {width, Piece(last).view().size()}) {
        widest = digits > widest ? digits : widest;
      }
    } while (skip(cursor.rest, ","));
    if (!skip(cursor.rest, "]")) cursor.fail_expected("\",\" or \"]\"");
    bracket.end_run = narrow(runs.size());
    brackets.push_back(bracket);
    return widest;
  }

  std::string text_;
};

}  // namespace jobmeta::inline v0_2::detail
