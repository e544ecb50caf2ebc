#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/hosts/detail/hostlist_data.hpp"

namespace jobmeta::inline v0_2::detail {

/// Finds a name in a host list without spelling out the ranges.
class HostlistSearch {
 public:
  explicit HostlistSearch(const HostlistData& data) : data_(data) {}

  /// The first index of `name`.
  std::optional<std::size_t> find(std::string_view name) const {
    if (name.size() > limits::host_name_bytes) return std::nullopt;
    for (const Pattern& pattern : data_.patterns) {
      const std::size_t position = position_in(pattern, name);
      if (position != npos) return pattern.before + position;
    }
    return std::nullopt;
  }

 private:
  using Bracket = HostlistData::Bracket;
  using Pattern = HostlistData::Pattern;

  // Adjacent brackets can share out a name's digits in several ways. So, for each length of the name, this
  // holds the least position at which the brackets so far spell that much of it, or npos.
  using Positions = std::vector<std::size_t>;

  std::size_t position_in(const Pattern& pattern, std::string_view name) const {
    if (!name.ends_with(data_.text(pattern.suffix))) return npos;
    name.remove_suffix(pattern.suffix.size);
    if (pattern.brackets.size == 0) return name.empty() ? 0 : npos;
    Positions least(name.size() + 1, npos);
    least[0] = 0;
    for (const Bracket& bracket : data_.brackets_of(pattern)) {
      least = extended(least, name, bracket, data_.stride(pattern, bracket));
    }
    return least.back();
  }

  Positions extended(const Positions& least, std::string_view name, const Bracket& bracket,
                     std::size_t stride) const {
    Positions next(least.size(), npos);
    for (std::size_t start = 0; start < name.size(); ++start) {
      if (least[start] == npos || !name.substr(start).starts_with(data_.text(bracket.prefix))) continue;
      const std::size_t first_digit = start + bracket.prefix.size;
      for (std::size_t end = first_digit + 1; end <= name.size() && is_digit(name[end - 1]); ++end) {
        const std::size_t position = position_in(bracket, name.substr(first_digit, end - first_digit));
        if (position != npos) next[end] = std::min(next[end], least[start] + position * stride);
      }
    }
    return next;
  }

  std::size_t position_in(const Bracket& bracket, std::string_view digits) const {
    const std::optional<std::uint64_t> number = parse_integer<std::uint64_t>(digits);
    if (!number) return npos;
    for (const HostlistData::Run& run : data_.runs_of(bracket)) {
      const bool is_padded_alike =
          digits.size() == run.width || (digits.size() > run.width && digits[0] != '0');
      if (is_padded_alike && *number >= run.first && *number - run.first < run.count) {
        return run.before + (*number - run.first);
      }
    }
    return npos;
  }

  const HostlistData& data_;
};

}  // namespace jobmeta::inline v0_2::detail
