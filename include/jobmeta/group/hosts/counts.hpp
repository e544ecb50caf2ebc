#pragma once

#include <climits>
#include <cstddef>
#include <string_view>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/hosts/detail/last_at_most.hpp"

namespace jobmeta::inline v0_2 {

/// A positive count for each host, stored in runs, as Slurm writes them: `2(x3),1` is 2, 2, 2, 1.
class Counts {
 public:
  /// `repeat` hosts in a row with the same `count`.
  struct Run {
    int count;
    int repeat;
    int hosts_before;
    int total_before;

    bool operator==(const Run&) const = default;
  };

  Counts() = default;

  /// Parses Slurm's form. Throws InputError.
  explicit Counts(TextView text) {
    std::string_view rest = text;
    const auto fail = [&] { throw InputError("expected counts such as 2(x3),1, found " + excerpt(text)); };
    const auto take_count = [&] {
      const int number =
          detail::parse_integer<int>(detail::take_while(rest, detail::decimal_digits)).value_or(0);
      if (number == 0) fail();
      return number;
    };
    do {
      const int count = take_count();
      int repeat = 1;
      if (detail::skip(rest, "(x")) {
        repeat = take_count();
        if (!detail::skip(rest, ")")) fail();
      }
      add(count, repeat);
    } while (detail::skip(rest, ","));
    if (!rest.empty()) fail();
  }

  /// Appends `repeat` hosts. Throws InputError unless both are positive and the total fits an int.
  void add(int count, int repeat = 1) {
    if (count < 1 || repeat < 1 || count > (INT_MAX - total()) / repeat) {
      throw InputError(detail::cat({"expected positive counts that add up to at most ", INT_MAX}));
    }
    if (runs_.empty() || runs_.back().count != count)
      runs_.push_back({count, 0, static_cast<int>(size()), total()});
    runs_.back().repeat += repeat;
  }

  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(runs_.empty() ? 0 : runs_.back().hosts_before + runs_.back().repeat);
  }
  [[nodiscard]] bool empty() const { return runs_.empty(); }
  [[nodiscard]] int total() const {
    return runs_.empty() ? 0 : runs_.back().total_before + runs_.back().count * runs_.back().repeat;
  }
  [[nodiscard]] const std::vector<Run>& runs() const& { return runs_; }
  [[nodiscard]] std::vector<Run> runs() const&& { return runs_; }

  /// The count of host `index`, in logarithmic time. Throws ValueError past the end.
  [[nodiscard]] int operator[](std::size_t index) const {
    if (index >= size()) throw ValueError(detail::cat({"no host ", index, " among ", size(), " counts"}));
    return detail::last_at_most(runs_, &Run::hosts_before, index).count;
  }

  bool operator==(const Counts&) const = default;

 private:
  std::vector<Run> runs_;
};

}  // namespace jobmeta::inline v0_2
