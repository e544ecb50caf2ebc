#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>

#include "jobmeta/script/formula/detail/formula_parser.hpp"
#include "jobmeta/script/formula/detail/formula_printer.hpp"

namespace jobmeta::inline v0_2 {

/// A constant, or a formula that is evaluated each time it is read. An immutable tree, cheap to copy.
/// Resources, a Computer's `c["name"]` and plain values all convert to one.
class DynamicValue {
 public:
  /// Tells Computers apart, so that a formula cannot mix the resources of two.
  using Owner = std::shared_ptr<const void>;

  /// No value.
  DynamicValue() = default;

  /// A constant. Braces in text are text; see parse().
  template <class T>
  requires std::constructible_from<Value, const T&> DynamicValue(const T& constant)
      : DynamicValue(detail::constant_term(constant), nullptr) {}

  /// The changing value of a resource.
  template <class T>
  requires requires(const T& resource) { resource.reference(); }
  DynamicValue(const T& resource) : DynamicValue(resource.reference()) {}

  DynamicValue(detail::TermPtr term, Owner owner) : term_(std::move(term)), owner_(std::move(owner)) {
    if (term_ && term_->op == detail::Op::constant && !term_->constant.has_value()) term_ = nullptr;
  }

  /// From text with formulas in braces: `{mpi * omp / 128}`, `run_{mpi}`.
  /// Throws InputError with the position.
  static DynamicValue parse(std::string_view text) { return {detail::FormulaParser::parse(text), nullptr}; }

  /// Text that parse() reads back to the same tree.
  std::string source() const { return term_ ? detail::FormulaPrinter::print(*term_) : "{None}"; }

  bool empty() const { return !term_; }
  bool is_constant() const { return term_ && term_->op == detail::Op::constant; }

  /// Whether both are the same tree. (== builds a comparison instead.)
  bool same_as(const DynamicValue& other) const { return detail::same_tree(term(), other.term()); }

  /// For the library's own use; null if empty.
  const detail::Term* term() const { return term_.get(); }
  const Owner& owner() const { return owner_; }

  /// The same formula, for any Computer. Throws ValueError if it names resources of one that is not `owner`.
  DynamicValue released_by(const Owner& owner) const {
    if (owner_ && owner_ != owner) {
      throw ValueError(
          detail::cat({"the formula ", excerpt(source()), " names resources of another Computer"}));
    }
    return {term_, nullptr};
  }

  /// For the library's own use: `op` on up to three operands.
  static DynamicValue apply(detail::Op op, std::initializer_list<DynamicValue> operands) {
    std::array<detail::TermPtr, 3> terms;
    Owner owner;
    std::size_t count = 0;
    for (const DynamicValue& operand : operands) {
      if (!owner) owner = operand.owner_;
      terms.at(count++) = operand.empty() ? detail::constant_term({}) : operand.released_by(owner).term_;
    }
    return {detail::make_term(op, terms[0], terms[1], terms[2]), owner};
  }

 private:
  detail::TermPtr term_;
  Owner owner_;
};

}  // namespace jobmeta::inline v0_2
