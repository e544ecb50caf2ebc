#pragma once

#include <climits>
#include <cstddef>
#include <string_view>
#include <vector>

#include "jobmeta/group/hosts/detail/hostlist_data.hpp"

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
  explicit Counts(std::string_view text) {
    std::string_view rest = text;
    const auto fail = [&] {
      throw InputError(detail::cat({"expected counts such as 2(x3),1, found ", excerpt(text)}));
    };
    const auto take_count = [&] {
      const int number =
          detail::parse_integer<int>(detail::take_while(rest, detail::decimal_digits)).value_or(0);
      if (number == 0) fail();
      return number;
    };
    do {
      const int count = take_count();
      const bool repeats = detail::skip(rest, "(x");
      add(count, repeats ? take_count() : 1);
      if (repeats && !detail::skip(rest, ")")) fail();
    } while (detail::skip(rest, ","));
    if (!rest.empty()) fail();
  }

  /// Appends `repeat` hosts. Throws InputError unless both are positive and the total fits an int.
  void add(int count, int repeat = 1) {
    if (count < 1 || repeat < 1 || count > (INT_MAX - total_) / repeat) {
      throw InputError(detail::cat({"expected positive counts that add up to at most ", INT_MAX}));
    }
    if (runs_.empty() || runs_.back().count != count) runs_.push_back({count, 0, size_, total_});
    runs_.back().repeat += repeat;
    size_ += repeat;
    total_ += count * repeat;
  }

  std::size_t size() const { return static_cast<std::size_t>(size_); }
  int total() const { return total_; }
  const std::vector<Run>& runs() const& { return runs_; }
  std::vector<Run> runs() const&& { return runs_; }

  /// The count of host `index`, in logarithmic time. Throws ValueError past the end.
  int operator[](std::size_t index) const {
    if (index >= size()) throw ValueError(detail::cat({"no host ", index, " among ", size(), " counts"}));
    return runs_[detail::last_at_most(runs_, 0, runs_.size(), &Run::hosts_before, index)].count;
  }

  bool operator==(const Counts&) const = default;

 private:
  std::vector<Run> runs_;
  int size_ = 0;
  int total_ = 0;
};

}  // namespace jobmeta::inline v0_2
