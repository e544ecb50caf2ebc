#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "jobmeta/core/limits.hpp"
#include "jobmeta/script/formula/value.hpp"

namespace jobmeta::inline v0_2 {

struct ResourceOptions;

namespace detail {

enum class Op : std::uint8_t {
  constant,
  name,
  link,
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
  min,
  max,
  ceil,
  floor,
  truncate,
  round,
  to_float,
  abs,
};

struct Term;
using TermPtr = std::shared_ptr<const Term>;

/// A node of a formula. Immutable once built, so trees share nodes freely.
struct Term {
  Op op = Op::constant;
  Value constant{};
  std::string name{};                             // For Op::name and Op::link.
  std::shared_ptr<const ResourceOptions> link{};  // A standalone Resource.
  std::array<TermPtr, 3> operands{};
  std::size_t size = 1;
  std::size_t depth = 1;

  bool is_leaf() const { return !operands[0]; }
  bool is_reference() const { return op == Op::name || op == Op::link; }
  bool is_number() const { return op == Op::constant && constant.is_number(); }

  /// Whether it is text whatever the values are, which makes + join and == compare letter by letter.
  bool is_text() const { return op == Op::concat || (op == Op::constant && constant.is_text()); }
};

inline TermPtr share(Term&& term) { return std::make_shared<const Term>(std::move(term)); }

/// A number's style follows from its unit here, so that a constant prints as a formula that means the same.
inline TermPtr constant_term(Value value) {
  if (value.is_number() && !(value.is_plain_integer() && value.quantity().unit == Unit::none)) {
    const Quantity quantity = value.quantity();
    using Style = Value::Style;
    value = {quantity, quantity.unit == Unit::none    ? Style::plain
                       : quantity.unit == Unit::bytes ? Style::size
                                                      : Style::clock};
  }
  auto term = std::make_shared<Term>();
  term->constant = std::move(value);
  return term;
}

inline TermPtr name_term(std::string_view name) { return share({.op = Op::name, .name = std::string(name)}); }

/// Throws ValueError past the limits on size and depth. Signs and fractions fold into constants, which is
/// how they are printed.
inline TermPtr make_term(Op op, TermPtr a, TermPtr b = {}, TermPtr c = {}) {
  if (op == Op::add && (a->is_text() || b->is_text())) op = Op::concat;
  if (a->is_number()) {
    const Quantity number = a->constant.quantity();
    if (op == Op::negate) return constant_term({{-number.amount, number.unit}, {}});
    if (op == Op::divide && b->is_number() && b->constant.truth() &&
        b->constant.quantity().unit == Unit::none) {
      return constant_term({{number.amount / b->constant.number(), number.unit}, {}});
    }
  }
  Term term{.op = op, .operands = {std::move(a), std::move(b), std::move(c)}};
  for (const TermPtr& operand : term.operands) {
    if (!operand) break;
    term.size += operand->size;
    if (operand->depth >= term.depth) term.depth = operand->depth + 1;
  }
  if (term.size > limits::formula_terms || term.depth > limits::formula_depth) {
    throw ValueError(cat({"the formula is past the limit of ", limits::formula_terms, " terms nested ",
                          limits::formula_depth, " deep"}));
  }
  return share(std::move(term));
}

inline bool same_tree(const Term* a, const Term* b) {
  if (a == nullptr || b == nullptr) return a == b;
  if (a->is_reference() && b->is_reference()) return equal_ignoring_case(a->name, b->name);
  if (a->op != b->op || a->constant.kind() != b->constant.kind() || a->constant != b->constant) return false;
  if (a->constant.trust() != b->constant.trust()) return false;
  if (a->is_number() && a->constant.quantity().unit != b->constant.quantity().unit) return false;
  for (std::size_t i = 0; i < a->operands.size(); ++i) {
    if (!same_tree(a->operands[i].get(), b->operands[i].get())) return false;
  }
  return true;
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
