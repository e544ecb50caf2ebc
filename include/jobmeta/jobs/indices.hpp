#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/formula/value.hpp"
#include "jobmeta/script/request/request.hpp"

namespace jobmeta::inline v0_2 {

/// Indices of an array's elements, ascending and each once. They can be given to the resource `array`.
class Indices {
 public:
  /// The most that parse() reads, which is the most that Slurm allows in an array.
  static constexpr std::size_t most = 4'000'001;

  Indices() = default;
  Indices(std::initializer_list<int> indices) : Indices(std::vector<int>(indices)) {}
  explicit Indices(std::vector<int> indices) : indices_(std::move(indices)) {
    std::sort(indices_.begin(), indices_.end());
    indices_.erase(std::unique(indices_.begin(), indices_.end()), indices_.end());
  }

  /// Reads `7`, `1-9:2` or a list of those in any order, and ignores a limit such as `%4`. Throws ValueError.
  [[nodiscard]] static Indices parse(std::string_view text) {
    std::vector<int> indices;
    for (const std::string_view part : detail::split(text, ",")) {
      const auto range = JobArray::parse(part).ranges.front();
      for (std::int64_t index = range.first; index <= range.last; index += range.step) {
        if (indices.size() == most) {
          throw ValueError(
              detail::cat({"array: ", excerpt(text), " is past the limit of ", most, " elements"}));
        }
        indices.push_back(static_cast<int>(index));
      }
    }
    return Indices(std::move(indices));
  }

  /// `2,5-7`, or one range with a step where that says it all, because some schedulers take no list.
  [[nodiscard]] std::string text() const {
    if (const int step = common_step(); step > 1) {
      return detail::cat({indices_.front(), "-", indices_.back(), ":", step});
    }
    std::string list;
    for (const Indices& range : ranges()) {
      detail::append_item(list, ",", range.indices_.front());
      if (range.size() > 1) detail::append(list, {"-", range.indices_.back()});
    }
    return list;
  }

  /// The runs of consecutive indices. Every scheduler with arrays takes each of them as a job.
  [[nodiscard]] std::vector<Indices> ranges() const {
    std::vector<Indices> runs;
    for (const int index : indices_) {
      if (runs.empty() || runs.back().indices_.back() != index - 1) runs.emplace_back();
      runs.back().indices_.push_back(index);
    }
    return runs;
  }

  operator Value() const { return text(); }

  [[nodiscard]] std::vector<int>::const_iterator begin() const { return indices_.begin(); }
  [[nodiscard]] std::vector<int>::const_iterator end() const { return indices_.end(); }
  [[nodiscard]] std::size_t size() const { return indices_.size(); }
  [[nodiscard]] bool empty() const { return indices_.empty(); }
  [[nodiscard]] bool contains(int index) const { return std::binary_search(begin(), end(), index); }

  bool operator==(const Indices&) const = default;

  template <OutputStream Stream>
  friend Stream& operator<<(Stream& stream, const Indices& indices) {
    stream << indices.text();
    return stream;
  }

 private:
  /// The distance between all neighbours, or 0 if they have none in common.
  int common_step() const {
    if (size() < 2) return 0;
    const int step = indices_[1] - indices_[0];
    const auto differs = [step](int index, int next) { return next - index != step; };
    return std::adjacent_find(begin(), end(), differs) == end() ? step : 0;
  }

  std::vector<int> indices_;
};

}  // namespace jobmeta::inline v0_2
