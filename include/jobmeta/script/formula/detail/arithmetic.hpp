#pragma once

#include <string>

#include "jobmeta/core/shell.hpp"
#include "jobmeta/script/formula/detail/term.hpp"

// What each operator does to values that are set.
namespace jobmeta::inline v0_2::detail {

/// Whether `value` holds a caller's text that a shell would not take literally.
inline bool is_unsafe_text(const Value& value) {
  return value.is_text() && value.trust() != Value::Trust::code && !is_shell_inert(value.text());
}

inline Value concatenate(const Value& a, const Value& b) {
  using Trust = Value::Trust;
  std::string text = a.text();
  b.append_to(text);
  if (text.size() > limits::formula_text_bytes) {
    throw ValueError(
        cat({"the formula builds text past the limit of ", limits::formula_text_bytes, " bytes"}));
  }
  if (!is_unsafe_text(a) && !is_unsafe_text(b)) return {std::move(text), Trust::code};
  return {std::move(text), a.trust() == Trust::text && b.trust() == Trust::text ? Trust::text : Trust::mixed};
}

/// Two values are equal as numbers if both read as numbers, and else as text.
inline bool are_equal(const Value& a, const Value& b, bool as_text) {
  if (!a.has_value() || !b.has_value()) return a.has_value() == b.has_value();
  const auto x = as_text ? std::nullopt : a.any_quantity();
  const auto y = x ? b.any_quantity() : std::nullopt;
  return y ? x->amount == y->amount : a.text() == b.text();
}

inline Value apply_unary(Op op, const Value& operand) {
  const auto [x, unit] = operand.quantity();
  const bool rounds_up = op == Op::ceil || (op == Op::truncate && x < 0);
  Rational result = rounds_up ? x.ceil() : x.floor();
  if (op == Op::round) {
    const Rational above = x - result;  // A half goes to the even number, as in Python.
    if (above * 2 > 1 || (above * 2 == 1 && x.floor() % 2 != 0)) result = result + 1;
  }
  if (op == Op::to_float) result = x;
  if (op == Op::negate || op == Op::abs) result = op == Op::negate || x < 0 ? -x : x;
  return {{result, unit}, Value::Style::plain};
}

inline bool joins(Op op, const Value& a, const Value& b) {
  return op == Op::concat || (op == Op::add && !(a.any_quantity() && b.any_quantity()));
}

inline Value apply_binary(Op op, const Value& a, const Value& b) {
  if (joins(op, a, b)) return concatenate(a, b);
  const auto [x, x_unit] = a.quantity();
  const auto [y, y_unit] = b.quantity();
  const Unit either = x_unit != Unit::none ? x_unit : y_unit;
  const Unit quotient = y_unit == Unit::none ? x_unit : Unit::none;
  const auto number = [](Rational amount, Unit unit) { return Value({amount, unit}, Value::Style::plain); };
  switch (op) {
    case Op::less: return x < y;
    case Op::less_equal: return x <= y;
    case Op::greater: return x > y;
    case Op::greater_equal: return x >= y;
    case Op::add: return number(x + y, either);
    case Op::subtract: return number(x - y, either);
    case Op::multiply: return number(x * y, either);
    case Op::divide: return number(x / y, quotient);
    case Op::floor_divide: return number((x / y).floor(), quotient);
    case Op::remainder: return number(x - y * (x / y).floor(), x_unit);
    case Op::min: return number(x < y ? x : y, either);
    case Op::max: return number(x > y ? x : y, either);
    default: return x.power(y);
  }
}

}  // namespace jobmeta::inline v0_2::detail
