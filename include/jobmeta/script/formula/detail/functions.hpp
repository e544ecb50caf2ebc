#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <variant>

#include "jobmeta/script/formula/detail/unit_rules.hpp"
#include "jobmeta/script/formula/quantity.hpp"

// The functions of the formula language. A new one is a function here and a row of the table.
namespace jobmeta::inline v0_2::detail {

inline Quantity rounded_up(Quantity x) { return {x.amount.ceil(), x.unit}; }
inline Quantity rounded_down(Quantity x) { return {x.amount.floor(), x.unit}; }
inline Quantity truncated(Quantity x) { return x.amount < 0 ? rounded_up(x) : rounded_down(x); }

/// A half goes to the even number, as in Python.
inline Quantity rounded(Quantity x) {
  const Rational twice_the_rest = (x.amount - x.amount.floor()) * 2;
  const bool goes_up = twice_the_rest > 1 || (twice_the_rest == 1 && x.amount.floor() % 2 != 0);
  return goes_up ? rounded_up(x) : rounded_down(x);
}

inline Quantity as_decimal(Quantity x) { return {x.amount, x.unit, true}; }
inline Quantity negated(Quantity x) { return {-x.amount, x.unit, x.is_decimal}; }
inline Quantity absolute(Quantity x) { return x.amount < 0 ? negated(x) : x; }

inline Quantity lesser(Quantity x, Quantity y) {
  return {std::min(x.amount, y.amount), common_unit(x, y), x.is_decimal || y.is_decimal};
}

inline Quantity greater(Quantity x, Quantity y) {
  return {std::max(x.amount, y.amount), common_unit(x, y), x.is_decimal || y.is_decimal};
}

struct Function {
  using OfOne = Quantity (*)(Quantity);
  using OfSeveral = Quantity (*)(Quantity, Quantity);  // Takes two or more arguments, from left to right.

  std::string_view name;
  std::variant<OfOne, OfSeveral> apply;
};

inline constexpr std::array<Function, 10> functions{{
    {"min", lesser},
    {"max", greater},
    {"ceil", rounded_up},
    {"floor", rounded_down},
    {"int", truncated},
    {"round", rounded},
    {"float", as_decimal},
    {"abs", absolute},
    {"math.ceil", rounded_up},
    {"math.floor", rounded_down},
}};

}  // namespace jobmeta::inline v0_2::detail
