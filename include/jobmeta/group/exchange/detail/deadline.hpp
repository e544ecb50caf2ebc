#pragma once

#include <algorithm>
#include <chrono>
#include <climits>
#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2::detail {

/// When one call of an Exchange stops waiting.
class ExchangeDeadline {
 public:
  explicit ExchangeDeadline(std::chrono::milliseconds limit)
      : limit_(std::clamp(limit, std::chrono::milliseconds::zero(), never)), end_(Clock::now() + limit_) {}

  std::chrono::milliseconds left() const {
    return std::max(std::chrono::ceil<std::chrono::milliseconds>(end_ - Clock::now()),
                    std::chrono::milliseconds::zero());
  }

  /// For calls that take an int. It may be less than left().
  int milliseconds_left() const {
    return static_cast<int>(std::min(left(), std::chrono::milliseconds(INT_MAX)).count());
  }

  bool has_passed() const { return Clock::now() >= end_; }

  [[noreturn]] void fail() const {
    const auto count = limit_.count();
    const std::string time = count % 1000 == 0 ? cat({count / 1000, " s"}) : cat({count, " ms"});
    throw SchedulerError(cat({"the other ranks did not all answer within ", time,
                              "; every rank of the launch must take part, and one may have ended"}));
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// A longer limit is as good as none, and could overflow the clock.
  static constexpr std::chrono::milliseconds never = std::chrono::years(100);

  std::chrono::milliseconds limit_;
  Clock::time_point end_;
};

}  // namespace jobmeta::inline v0_2::detail
