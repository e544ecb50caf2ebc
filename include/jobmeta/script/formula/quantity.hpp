#pragma once

#include <compare>
#include <cstdint>

#include "jobmeta/script/formula/rational.hpp"

namespace jobmeta::inline v0_2 {

/// An amount of memory. Text such as "2.5G" serves as well.
struct Bytes {
  std::int64_t count = 0;

  auto operator<=>(const Bytes&) const = default;
};

/// What a number measures, as powers of seconds and bytes: a size divided by a time is {-1, 1}.
struct Unit {
  int time = 0;
  int size = 0;

  static constexpr Unit none() { return {}; }
  static constexpr Unit seconds() { return {.time = 1}; }
  static constexpr Unit bytes() { return {.size = 1}; }

  bool operator==(const Unit&) const = default;
};

/// An exact number with its unit.
struct Quantity {
  Rational amount{};
  Unit unit{};

  /// Whether it was given as a decimal such as 0.001 or 2.0, or follows from one. A template keeps the
  /// fraction of such a number, while it rounds up a quotient of whole numbers.
  bool is_decimal = false;
};

}  // namespace jobmeta::inline v0_2
