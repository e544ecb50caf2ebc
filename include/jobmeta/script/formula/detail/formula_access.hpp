#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/formula/dynamic_value.hpp"

// Between a DynamicValue and its tree.
namespace jobmeta::inline v0_2::detail {

struct FormulaAccess {
  static const Formula& inside(const DynamicValue& value) { return value.formula_; }
  static DynamicValue wrap(Formula formula) { return DynamicValue::of(std::move(formula)); }
};

/// Null if `value` is empty.
inline const Term* term_of(const DynamicValue& value) { return FormulaAccess::inside(value).term.get(); }

inline DynamicValue formula_of(TermPtr term, Owner owner = {}) {
  return FormulaAccess::wrap({std::move(term), std::move(owner)});
}

/// Throws ValueError if `value` names the resources of a Computer that is not `owner`.
inline void check_owner(const DynamicValue& value, const Owner& owner) {
  const Owner& named = FormulaAccess::inside(value).owner;
  if (named && named != owner) {
    throw ValueError(cat({"the formula ", excerpt(value.source()), " names resources of another Computer"}));
  }
}

/// The same formula for `owner` to keep. It belongs to no Computer, so that it serves their copies too.
inline DynamicValue released(const DynamicValue& value, const Owner& owner) {
  check_owner(value, owner);
  return value.empty() ? value : formula_of(FormulaAccess::inside(value).term);
}

/// The trees of up to three operands, and the one Computer whose resources they name.
struct Operands {
  Operands(std::initializer_list<DynamicValue> operands) {
    std::size_t count = 0;
    for (const DynamicValue& operand : operands) {
      const Formula& formula = FormulaAccess::inside(operand);
      if (!owner) owner = formula.owner;
      check_owner(operand, owner);
      terms.at(count++) = formula.term ? formula.term : constant_term({});
    }
  }

  std::array<TermPtr, 3> terms;
  Owner owner;
};

inline DynamicValue operation(Op op, const Operands& operands) {
  return formula_of(make_term(op, operands.terms[0], operands.terms[1], operands.terms[2]), operands.owner);
}

inline DynamicValue call(std::string_view name, const Operands& operands) {
  const Function& function = choose("function", name, functions);
  return formula_of(call_term(function, operands.terms[0], operands.terms[1]), operands.owner);
}

}  // namespace jobmeta::inline v0_2::detail
