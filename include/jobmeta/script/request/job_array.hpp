#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2 {

/// The indices of a job array: `FIRST[-LAST[:STEP]],...[%LIMIT]`.
struct JobArray {
  struct Range {
    std::int64_t first = 0;
    std::int64_t last = 0;  ///< An index itself.
    std::int64_t step = 1;

    /// `7`, `1-9` or `1-9:2`.
    [[nodiscard]] std::string text() const {
      if (first == last) return detail::cat({first});
      return detail::cat({first, "-", last, step == 1 ? "" : detail::cat({":", step})});
    }

    bool operator==(const Range&) const = default;
  };

  std::vector<Range> ranges{};  ///< Ascending, and never empty in a Request.
  std::optional<int> limit{};   ///< The most elements that run at once.

  /// Throws ValueError.
  [[nodiscard]] static JobArray parse(std::string_view text) {
    const auto malformed = [&] {
      return detail::resource_error(
          "array",
          "expected ascending indices such as 1-100, 1-9:2, 1,3,8 or 1-100%4, found " + excerpt(text));
    };
    std::string_view rest = detail::trim(text);
    const auto take_number = [&](std::int64_t least) {
      const auto number = detail::parse_integer<int>(detail::take_while(rest, detail::decimal_digits));
      if (!number || *number < least) throw malformed();
      return *number;
    };
    JobArray array;
    do {
      const int first = take_number(array.ranges.empty() ? 0 : array.ranges.back().last + 1);
      const bool is_range = detail::skip(rest, "-");
      const int last = is_range ? take_number(first) : first;
      const int step = is_range && detail::skip(rest, ":") ? take_number(1) : 1;
      array.ranges.push_back({first, last - (last - first) % step, step});
    } while (detail::skip(rest, ","));
    if (detail::skip(rest, "%")) array.limit = take_number(1);
    if (!rest.empty()) throw malformed();
    return array;
  }

  /// The ranges, separated by commas.
  [[nodiscard]] std::string indices() const {
    std::string list;
    for (const Range& range : ranges) detail::append_item(list, ",", range.text());
    return list;
  }

  /// `%4`, or nothing if there is no limit.
  [[nodiscard]] std::string limit_suffix() const { return limit ? detail::cat({"%", *limit}) : ""; }

  bool operator==(const JobArray&) const = default;
};

}  // namespace jobmeta::inline v0_2
