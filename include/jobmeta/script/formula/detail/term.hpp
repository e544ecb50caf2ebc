#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/formula/detail/functions.hpp"
#include "jobmeta/script/formula/value.hpp"

namespace jobmeta::inline v0_2 {

struct ResourceOptions;

namespace detail {

enum class Op : std::uint8_t {
  constant,
  name,         // A resource of the Computer.
  link,         // A standalone Resource.
  call,         // One of `functions`.
  conditional,  // Operands: the condition, then, else.
  logical_or,
  logical_and,
  logical_not,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  remainder,
  negate,
  power,
  concat,
};

struct Term;
using TermPtr = std::shared_ptr<const Term>;

/// A node of a formula. Immutable once built, so trees share nodes freely.
struct Term {
  Op op = Op::constant;
  Value constant{};
  std::string name{};  // For Op::name and Op::link.
  std::shared_ptr<const ResourceOptions> link{};
  const Function* function = nullptr;
  std::array<TermPtr, 3> operands{};
  std::size_t size = 1;
  std::size_t depth = 1;

  bool is_leaf() const { return !operands[0]; }
  bool is_reference() const { return op == Op::name || op == Op::link; }
  bool is_number() const { return op == Op::constant && constant.is_number(); }

  /// Whether it is text whatever the values are, which makes + join and == compare letter by letter.
  bool is_text() const { return op == Op::concat || (op == Op::constant && constant.is_text()); }
};

/// Throws ValueError past the limits on size and depth.
inline TermPtr share(Term&& term) {
  for (const TermPtr& operand : term.operands) {
    if (!operand) break;
    term.size += operand->size;
    term.depth = std::max(term.depth, operand->depth + 1);
  }
  if (term.size > limits::formula_terms || term.depth > limits::formula_depth) {
    throw ValueError(cat({"the formula is past the limit of ", limits::formula_terms, " terms nested ",
                          limits::formula_depth, " deep"}));
  }
  return std::make_shared<const Term>(std::move(term));
}

/// A number keeps only what the text of a formula can say of it, so that saving it loses nothing.
inline TermPtr constant_term(Value value) {
  if (value.is_number()) {
    Quantity quantity = value.quantity();
    quantity.is_decimal = quantity.is_decimal && quantity.unit == Unit::none();
    value = Value(quantity);
  }
  return share({.constant = std::move(value)});
}

inline TermPtr name_term(std::string_view name) { return share({.op = Op::name, .name = std::string(name)}); }

/// float() of a number folds into a constant, because that is how a whole decimal is printed.
inline TermPtr call_term(const Function& function, TermPtr a, TermPtr b = {}) {
  if (function.name == "float" && a->is_number())
    return constant_term(Value(as_decimal(a->constant.quantity())));
  return share({.op = Op::call, .function = &function, .operands = {std::move(a), std::move(b)}});
}

/// Signs and fractions fold into constants, because that is how such constants are printed.
inline TermPtr make_term(Op op, TermPtr a, TermPtr b = {}, TermPtr c = {}) {
  if (op == Op::add && (a->is_text() || b->is_text())) op = Op::concat;
  if (op == Op::negate && a->is_number()) return constant_term(Value(negated(a->constant.quantity())));
  if (op == Op::divide && a->is_number() && b->is_number()) {
    const Quantity x = a->constant.quantity();
    const Quantity y = b->constant.quantity();
    if (y.amount != 0 && y.unit == Unit::none()) {
      return constant_term(Value(Quantity{x.amount / y.amount, x.unit, x.is_decimal || y.is_decimal}));
    }
  }
  return share({.op = op, .operands = {std::move(a), std::move(b), std::move(c)}});
}

inline bool same_constant(const Value& a, const Value& b) {
  if (a.kind() != b.kind() || a != b) return false;
  if (a.is_number()) return a.quantity().is_decimal == b.quantity().is_decimal;
  return a.is_code() == b.is_code();
}

inline bool same_tree(const Term* a, const Term* b) {
  if (a == nullptr || b == nullptr) return a == b;
  if (a->is_reference() && b->is_reference()) return equal_ignoring_case(a->name, b->name);
  if (a->op != b->op || !same_constant(a->constant, b->constant)) return false;
  if (a->op == Op::call && a->function->apply != b->function->apply) return false;
  return std::ranges::equal(a->operands, b->operands, same_tree, &TermPtr::get, &TermPtr::get);
}

inline bool divides(const Term& term) {
  if (term.op == Op::divide || term.op == Op::floor_divide) return true;
  return std::ranges::any_of(term.operands,
                             [](const TermPtr& operand) { return operand && divides(*operand); });
}

/// Whether `formula` gave `value` as a time or size. One that divides, such as `time / 60`, is taken to
/// convert it to another unit.
inline bool keeps_its_unit(const Term* formula, const Value& value) {
  return formula != nullptr && value.is_number() && value.quantity().unit != Unit::none() &&
         !divides(*formula);
}

/// Calls `visit` for each name and link in `term`, which may be null.
template <class Visit>
void for_each_reference(const Term* term, const Visit& visit) {
  if (term == nullptr) return;
  if (term->is_reference()) visit(*term);
  for (const TermPtr& operand : term->operands) for_each_reference(operand.get(), visit);
}

}  // namespace detail
}  // namespace jobmeta::inline v0_2
