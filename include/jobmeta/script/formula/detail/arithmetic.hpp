#pragma once

#include <compare>
#include <cstddef>
#include <utility>
#include <variant>
#include <vector>

#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/formula/detail/term.hpp"
#include "jobmeta/script/formula/detail/unit_rules.hpp"

// What each operator does to values.
namespace jobmeta::inline v0_2::detail {

/// The text of `a`, then that of `b`. Each part stays shell code, or text, as it was.
inline Value concatenate(const Value& a, const Value& b) {
  std::vector<Value::Segment> segments;
  std::size_t size = 0;
  for (const Value* side : {&a, &b}) {
    if (side->is_number()) refuse_mixed_unit(side->quantity().unit);
    const Value text = side->is_text() ? *side : Value(side->text());
    for (const Value::Segment& segment : text.segments()) {
      if (!segment.text.empty()) segments.push_back(segment);
      size += segment.text.size();
    }
  }
  if (size > limits::formula_text_bytes) {
    throw ValueError(
        cat({"the formula builds text past the limit of ", limits::formula_text_bytes, " bytes"}));
  }
  if (segments.empty()) segments.push_back({"", a.is_code() && b.is_code()});
  return Value(std::move(segments));
}

/// The result of an arithmetic operator.
inline Quantity calculate(Op op, Quantity x, Quantity y) {
  const bool is_decimal = x.is_decimal || y.is_decimal;
  switch (op) {
    case Op::add: return {x.amount + y.amount, common_unit(x, y), is_decimal};
    case Op::subtract: return {x.amount - y.amount, common_unit(x, y), is_decimal};
    case Op::multiply: return {x.amount * y.amount, product_unit(x.unit, y.unit, 1), is_decimal};
    case Op::divide: return {x.amount / y.amount, product_unit(x.unit, y.unit, -1), is_decimal};
    case Op::floor_divide: return rounded_down(calculate(Op::divide, x, y));
    case Op::remainder:
      return {x.amount - y.amount * (x.amount / y.amount).floor(), common_unit(x, y), is_decimal};
    default: return {x.amount.power(y.amount), product_unit(Unit::none(), x.unit, y.amount), is_decimal};
  }
}

/// A calculated number prints as a plain one, whatever its unit.
inline Value result(Quantity quantity) { return {quantity, Value::Style::plain}; }

/// `term` on two values that are set.
inline Value apply_binary(const Term& term, const Value& a, const Value& b) {
  if (term.op == Op::concat || (term.op == Op::add && !(a.find_quantity() && b.find_quantity()))) {
    return concatenate(a, b);
  }
  const Quantity x = a.quantity();
  const Quantity y = b.quantity();
  switch (term.op) {
    case Op::less: return std::is_lt(compare(x, y));
    case Op::less_equal: return std::is_lteq(compare(x, y));
    case Op::greater: return std::is_gt(compare(x, y));
    case Op::greater_equal: return std::is_gteq(compare(x, y));
    case Op::call: return result(std::get<Function::OfSeveral>(term.function->apply)(x, y));
    default: return result(calculate(term.op, x, y));
  }
}

/// `term` on one value that is set.
inline Value apply_unary(const Term& term, const Value& a) {
  if (term.op == Op::negate) return result(negated(a.quantity()));
  return result(std::get<Function::OfOne>(term.function->apply)(a.quantity()));
}

/// Whether `a` and `b`, the sides of `term`, are equal: as numbers if both read as numbers and neither is
/// written as text, and else letter by letter.
inline bool sides_match(const Term& term, const Value& a, const Value& b) {
  if (!a.has_value() || !b.has_value()) return a == b;
  const bool is_text = term.operands[0]->is_text() || term.operands[1]->is_text();
  if (is_text || !a.find_quantity() || !b.find_quantity()) return a.text() == b.text();
  return std::is_eq(compare(a.quantity(), b.quantity()));
}

/// The value of a term that has operands. `value_of` evaluates an operand, and is called only for those that
/// are needed.
template <class ValueOf>
Value operate(const Term& term, const ValueOf& value_of) {
  const auto operand = [&](std::size_t index) { return value_of(*term.operands[index]); };
  // An unset resource is like Python's None, which is false. A calculation with one has no answer at all.
  const auto has_no_answer = [&](const Value& value, std::size_t index) {
    return !value.has_value() && !term.operands[index]->is_leaf();
  };

  const Value a = operand(0);
  if (has_no_answer(a, 0)) return {};
  switch (term.op) {
    case Op::logical_not: return !a.truth();
    case Op::logical_or: return a.truth() ? a : operand(1);
    case Op::logical_and: return a.truth() ? operand(1) : a;
    case Op::conditional: return operand(a.truth() ? 1 : 2);
    default: break;
  }
  if (!term.operands[1]) return a.has_value() ? apply_unary(term, a) : Value();

  const Value b = operand(1);
  if (has_no_answer(b, 1)) return {};
  if (term.op == Op::equal) return sides_match(term, a, b);
  if (term.op == Op::not_equal) return !sides_match(term, a, b);
  return a.has_value() && b.has_value() ? apply_binary(term, a, b) : Value();
}

}  // namespace jobmeta::inline v0_2::detail
