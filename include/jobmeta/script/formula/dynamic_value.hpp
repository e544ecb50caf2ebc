#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/script/formula/detail/formula_parser.hpp"
#include "jobmeta/script/formula/detail/formula_printer.hpp"
#include "jobmeta/script/formula/detail/term.hpp"
#include "jobmeta/script/formula/value.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Tells Computers apart, so that a formula cannot mix the resources of two.
using Owner = std::shared_ptr<const void>;

/// What a DynamicValue holds.
struct Formula {
  TermPtr term;  // Null if there is no value.
  Owner owner;   // Null unless it names the resources of one Computer.
};

/// A Resource, or a Computer's `c["name"]`.
template <class T>
concept Referable = requires(const T& resource) {
  resource.reference();
};

/// False, but only once a template that asks is used.
template <class>
inline constexpr bool never = false;

struct FormulaAccess;

}  // namespace detail

/// A constant, or a formula that is evaluated each time it is read. An immutable tree, cheap to copy.
/// Resources, a Computer's `c["name"]` and plain values all convert to one.
class DynamicValue {
 public:
  /// No value.
  DynamicValue() = default;

  /// A constant. Braces in text are text; see parse().
  template <class T>
  requires std::constructible_from<Value, const T&> DynamicValue(const T& constant) {
    Value value(constant);
    if (value.has_value()) formula_.term = detail::constant_term(std::move(value));
  }

  /// The changing value of a resource.
  template <detail::Referable T>
  DynamicValue(const T& resource) : DynamicValue(resource.reference()) {}

  /// From text with formulas in braces: `{mpi * omp / 128}`, `run_{mpi}`. Throws InputError with the
  /// position.
  [[nodiscard]] static DynamicValue parse(std::string_view text) {
    return of({detail::FormulaParser::parse(text), nullptr});
  }

  /// Text that parse() reads back to the same tree.
  [[nodiscard]] std::string source() const {
    return empty() ? "{None}" : detail::FormulaPrinter::print(*formula_.term);
  }

  [[nodiscard]] bool empty() const { return !formula_.term; }
  [[nodiscard]] bool is_constant() const { return !empty() && formula_.term->op == detail::Op::constant; }

  /// Whether both are the same tree. (== builds a comparison instead.)
  [[nodiscard]] bool same_as(const DynamicValue& other) const {
    return detail::same_tree(formula_.term.get(), other.formula_.term.get());
  }

  // These two only explain a likely mistake.
  template <class T = void>
  explicit operator bool() const {
    static_assert(detail::never<T>,
                  "this comparison builds a formula; for an answer now, write "
                  "computer[name].value().integer() > 4, or computer.evaluate(formula).truth()");
    return false;
  }

  template <OutputStream Stream, std::same_as<DynamicValue> T>
  friend Stream& operator<<(Stream& stream, const T& /*formula*/) {
    static_assert(detail::never<T>,
                  "this is a formula; print computer.evaluate(formula), or formula.source()");
    return stream;
  }

 private:
  friend struct detail::FormulaAccess;

  static DynamicValue of(detail::Formula formula) {
    DynamicValue value;
    const bool is_none = formula.term->op == detail::Op::constant && !formula.term->constant.has_value();
    if (!is_none) value.formula_ = std::move(formula);
    return value;
  }

  detail::Formula formula_;
};

}  // namespace jobmeta::inline v0_2
