#pragma once

#include <concepts>
#include <string_view>

#include "jobmeta/script/formula/dynamic_value.hpp"

// Formulas in C++. Each of these builds a tree and evaluates nothing. They throw ValueError for a formula
// that mixes two Computers or is past the limits.
namespace jobmeta::inline v0_2 {
namespace detail {

template <class T>
concept Formula = std::same_as<T, DynamicValue> || requires(const T& resource) {
  resource.reference();
};

/// Two things that convert to DynamicValue, of which at least one is more than a constant.
template <class A, class B>
concept Operands =
    (Formula<A> ||
     Formula<B>)&&std::convertible_to<const A&, DynamicValue>&& std::convertible_to<const B&, DynamicValue>;

}  // namespace detail

/// The resource of this name in whichever Computer gets the formula, even one that is added later.
inline DynamicValue named(std::string_view name) {
  if (!detail::is_formula_name(name)) {
    throw ValueError(detail::cat({excerpt(name), " cannot be a name in a formula"}));
  }
  return {detail::name_term(name), nullptr};
}

// + joins if either side is text. / is exact. % takes the divisor's sign, as in Python.
template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator+(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::add, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator-(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::subtract, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator*(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::multiply, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator/(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::divide, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator%(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::remainder, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator==(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::equal, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator!=(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::not_equal, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator<(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::less, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator<=(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::less_equal, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator>(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::greater, {a, b});
}

template <class A, class B>
requires detail::Operands<A, B> DynamicValue operator>=(const A& a, const B& b) {
  return DynamicValue::apply(detail::Op::greater_equal, {a, b});
}

template <detail::Formula A>
DynamicValue operator-(const A& a) {
  return DynamicValue::apply(detail::Op::negate, {a});
}

/// The quotient, rounded down.
inline DynamicValue floor_div(const DynamicValue& a, const DynamicValue& b) {
  return DynamicValue::apply(detail::Op::floor_divide, {a, b});
}

/// A fractional exponent needs an exact root.
inline DynamicValue pow(const DynamicValue& a, const DynamicValue& b) {
  return DynamicValue::apply(detail::Op::power, {a, b});
}

inline DynamicValue min(const DynamicValue& a, const DynamicValue& b) {
  return DynamicValue::apply(detail::Op::min, {a, b});
}

inline DynamicValue max(const DynamicValue& a, const DynamicValue& b) {
  return DynamicValue::apply(detail::Op::max, {a, b});
}

/// The text of `a`, then that of `b`; unset if either is.
inline DynamicValue concat_basic(const DynamicValue& a, const DynamicValue& b) {
  return DynamicValue::apply(detail::Op::concat, {a, b});
}

inline DynamicValue ceil(const DynamicValue& a) { return DynamicValue::apply(detail::Op::ceil, {a}); }

inline DynamicValue floor(const DynamicValue& a) { return DynamicValue::apply(detail::Op::floor, {a}); }

/// `then` if `condition` is true, else `otherwise`. Only the chosen one is evaluated.
inline DynamicValue if_else(const DynamicValue& condition, const DynamicValue& then,
                            const DynamicValue& otherwise) {
  return DynamicValue::apply(detail::Op::conditional, {condition, then, otherwise});
}

}  // namespace jobmeta::inline v0_2
