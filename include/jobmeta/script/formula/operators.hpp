#pragma once

#include <concepts>
#include <string_view>

#include "jobmeta/script/formula/detail/formula_access.hpp"
#include "jobmeta/script/formula/dynamic_value.hpp"

// Formulas in C++. Each of these builds a tree and evaluates nothing. They throw ValueError for a formula
// that mixes two Computers or is past the limits.
namespace jobmeta::inline v0_2 {
namespace detail {

template <class T>
concept FormulaLike = std::same_as<T, DynamicValue> || Referable<T>;

/// Two things that convert to DynamicValue, of which at least one is more than a constant.
template <class A, class B>
concept FormulaOperands = std::convertible_to<const A&, DynamicValue> &&
    std::convertible_to<const B&, DynamicValue> &&(FormulaLike<A> || FormulaLike<B>);

}  // namespace detail

/// The resource of this name in whichever Computer gets the formula, even one that is added later.
[[nodiscard]] inline DynamicValue named(std::string_view name) {
  if (!detail::is_formula_name(name)) {
    throw ValueError(detail::cat({excerpt(name), " cannot be a name in a formula"}));
  }
  return detail::formula_of(detail::name_term(name));
}

// + joins if either side is text. / is exact. % takes the divisor's sign, as in Python.
template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator+(const A& a, const B& b) {
  return detail::operation(detail::Op::add, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator-(const A& a, const B& b) {
  return detail::operation(detail::Op::subtract, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator*(const A& a, const B& b) {
  return detail::operation(detail::Op::multiply, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator/(const A& a, const B& b) {
  return detail::operation(detail::Op::divide, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator%(const A& a, const B& b) {
  return detail::operation(detail::Op::remainder, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator==(const A& a, const B& b) {
  return detail::operation(detail::Op::equal, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator!=(const A& a, const B& b) {
  return detail::operation(detail::Op::not_equal, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator<(const A& a, const B& b) {
  return detail::operation(detail::Op::less, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator<=(const A& a, const B& b) {
  return detail::operation(detail::Op::less_equal, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator>(const A& a, const B& b) {
  return detail::operation(detail::Op::greater, {a, b});
}

template <class A, class B>
requires detail::FormulaOperands<A, B>
[[nodiscard]] DynamicValue operator>=(const A& a, const B& b) {
  return detail::operation(detail::Op::greater_equal, {a, b});
}

template <detail::FormulaLike A>
[[nodiscard]] DynamicValue operator-(const A& a) {
  return detail::operation(detail::Op::negate, {a});
}

/// The quotient, rounded down.
[[nodiscard]] inline DynamicValue floor_div(const DynamicValue& a, const DynamicValue& b) {
  return detail::operation(detail::Op::floor_divide, {a, b});
}

/// A fractional exponent needs an exact root.
[[nodiscard]] inline DynamicValue pow(const DynamicValue& a, const DynamicValue& b) {
  return detail::operation(detail::Op::power, {a, b});
}

[[nodiscard]] inline DynamicValue min(const DynamicValue& a, const DynamicValue& b) {
  return detail::call("min", {a, b});
}

[[nodiscard]] inline DynamicValue max(const DynamicValue& a, const DynamicValue& b) {
  return detail::call("max", {a, b});
}

/// The text of `a`, then that of `b`; unset if either is.
[[nodiscard]] inline DynamicValue concat_basic(const DynamicValue& a, const DynamicValue& b) {
  return detail::operation(detail::Op::concat, {a, b});
}

[[nodiscard]] inline DynamicValue ceil(const DynamicValue& a) { return detail::call("ceil", {a}); }

[[nodiscard]] inline DynamicValue floor(const DynamicValue& a) { return detail::call("floor", {a}); }

/// `then` if `condition` is true, else `otherwise`. Only the chosen one is evaluated.
[[nodiscard]] inline DynamicValue if_else(const DynamicValue& condition, const DynamicValue& then,
                                          const DynamicValue& otherwise) {
  return detail::operation(detail::Op::conditional, {condition, then, otherwise});
}

}  // namespace jobmeta::inline v0_2
