#pragma once

#include <string>
#include <string_view>

#include "jobmeta/script/formula/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail {

/// Writes a formula as text that FormulaParser reads back to the same tree.
class FormulaPrinter {
 public:
  static std::string print(const Term& term) {
    if (term.op == Op::constant && term.constant.is_text() && term.constant.text().empty() &&
        term.constant.trust() == Value::Trust::text) {
      return {};
    }
    std::string out;
    print_joined(term, out);
    return out;
  }

 private:
  // Whether it can stand outside braces. A dollar at its end would make text of a following formula.
  static bool is_literal(const Term& term) {
    if (term.op != Op::constant || !term.constant.is_text() || term.constant.trust() != Value::Trust::text) {
      return false;
    }
    const std::string text = term.constant.text();
    return !text.empty() && !contains_any(text, "{}") && !text.ends_with('$') && !text.ends_with('\\');
  }

  // Returns whether the output ends in literal text, with which more of it would merge.
  static bool print_joined(const Term& term, std::string& out) {
    const bool joins = term.op == Op::concat;
    const bool after_literal = joins && print_joined(*term.operands[0], out);
    const Term& last = joins ? *term.operands[1] : term;
    if (!after_literal && is_literal(last)) {
      last.constant.append_to(out);
      return true;
    }
    append(out, {"{", expression(last, conditional_level), "}"});
    return false;
  }

  struct Printed {
    std::string text;
    int level;
  };

  static std::string expression(const Term& term, int least_level) {
    const Printed printed = spell(term);
    return printed.level < least_level ? cat({"(", printed.text, ")"}) : printed.text;
  }

  static Printed spell(const Term& term) {
    if (term.op == Op::constant) return constant(term.constant);
    if (term.is_reference()) return {term.name, atom_level};
    const Term& a = *term.operands[0];
    if (term.op == Op::negate) return {"-" + expression(a, sign_level), sign_level};
    if (term.op == Op::logical_not) return {"not " + expression(a, not_level), not_level};
    if (term.op == Op::conditional) {
      return {cat({expression(*term.operands[1], or_level), " if ", expression(a, or_level), " else ",
                   expression(*term.operands[2], conditional_level)}),
              conditional_level};
    }
    for (const Infix& infix : infix_operators) {
      if (infix.op != term.op) continue;
      const bool groups_left = infix.level != comparison_level && infix.level != power_level;
      return {cat({expression(a, infix.level + (groups_left ? 0 : 1)), " ", infix.symbol, " ",
                   expression(*term.operands[1], term.op == Op::power ? int{sign_level} : infix.level + 1)}),
              infix.level};
    }
    const Function* function = functions.data();
    while (function->op != term.op) ++function;
    const std::string second =
        term.operands[1] ? ", " + expression(*term.operands[1], conditional_level) : "";
    return {cat({function->name, "(", expression(a, conditional_level), second, ")"}), atom_level};
  }

  static Printed constant(const Value& value) {
    if (value.is_text()) {
      const std::string literal = cat({"'", escaped(value.text(), "\\'"), "'"});
      return {value.trust() == Value::Trust::code ? cat({"raw(", literal, ")"}) : literal, atom_level};
    }
    if (!value.is_number()) return {value.has_value() ? value.text() : "None", atom_level};
    const auto [amount, unit] = value.quantity();
    const char* suffix = unit == Unit::seconds ? "s" : unit == Unit::bytes ? "B" : "";
    if (const auto decimal = amount.decimal()) {
      return {*decimal + suffix, amount < 0 ? sign_level : atom_level};
    }
    return {cat({amount.numerator(), suffix, " / ", amount.denominator()}), product_level};
  }
};

}  // namespace jobmeta::inline v0_2::detail
