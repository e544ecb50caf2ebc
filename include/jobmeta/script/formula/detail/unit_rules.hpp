#pragma once

#include <compare>
#include <cstdlib>
#include <string>

#include "jobmeta/core/error.hpp"
#include "jobmeta/script/formula/quantity.hpp"

// Which units go together. A bare number goes with any, as that many seconds or bytes.
namespace jobmeta::inline v0_2::detail {

inline constexpr std::string_view minutes_advice = " (in a formula, 512m is minutes and 512M mebibytes)";

inline std::string_view unit_description(Unit unit) {
  if (unit == Unit::seconds()) return "a time";
  return unit == Unit::bytes() ? "a size" : "a product or quotient of times and sizes";
}

/// The unit in which two quantities are added or compared. Throws ValueError if there is none.
inline Unit common_unit(const Quantity& a, const Quantity& b) {
  if (a.unit == Unit::none()) return b.unit;
  if (b.unit == Unit::none() || b.unit == a.unit) return a.unit;
  throw ValueError(cat({unit_description(a.unit), " and ", unit_description(b.unit),
                        " cannot be added or compared", minutes_advice}));
}

inline std::strong_ordering compare(const Quantity& a, const Quantity& b) {
  common_unit(a, b);
  return a.amount <=> b.amount;
}

/// The unit `a` times `b` to the power of `exponent`. Throws ValueError if that is no unit.
inline Unit product_unit(Unit a, Unit b, Rational exponent) {
  if (b == Unit::none()) return a;
  const auto combined = [&](int in_a, int in_b) {
    constexpr int highest = 8;
    const Rational power = in_a + in_b * exponent;
    if (!power.is_whole() || std::abs(power.numerator()) > highest) {
      throw ValueError("this power of a time or size has no meaning; divide it by 1s or 1B first");
    }
    return static_cast<int>(power.numerator());
  };
  return {combined(a.time, b.time), combined(a.size, b.size)};
}

/// Throws ValueError for a result that still holds both a time and a size, such as `2G / 512m`.
inline void refuse_mixed_unit(Unit unit) {
  if (unit.time == 0 || unit.size == 0) return;
  throw ValueError(cat({"the formula multiplies or divides a size by a time", minutes_advice,
                        "; if that is meant, divide the time by 1s or 1h to make it a plain number"}));
}

}  // namespace jobmeta::inline v0_2::detail
