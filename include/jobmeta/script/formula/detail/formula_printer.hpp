#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "jobmeta/script/formula/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail {

/// Writes a formula as text that FormulaParser reads back to the same tree.
class FormulaPrinter {
 public:
  static std::string print(const Term& term) {
    if (is_plain_text(term) && term.constant.text().empty()) return {};
    std::string out;
    print_joined(term, out);
    return out;
  }

 private:
  static bool is_plain_text(const Term& term) {
    return term.op == Op::constant && term.constant.is_text() &&
           std::ranges::none_of(term.constant.segments(), &Value::Segment::is_code);
  }

  // Whether it can stand outside braces. A dollar at its end would make text of a following formula.
  static bool is_literal(const Term& term) {
    if (!is_plain_text(term)) return false;
    const std::string text = term.constant.text();
    return !text.empty() && !contains_any(text, "{}") && !text.ends_with('$') && !text.ends_with('\\');
  }

  // Returns whether the output ends in literal text, with which more of it would merge.
  static bool print_joined(const Term& term, std::string& out) {
    const bool joins = term.op == Op::concat;
    const bool after_literal = joins && print_joined(*term.operands[0], out);
    const Term& last = joins ? *term.operands[1] : term;
    if (!after_literal && is_literal(last)) {
      out += last.constant.text();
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
    if (term.op == Op::call) return call(term.function->name, term);
    if (term.op == Op::concat) return call("concat", term);
    const Infix& infix = *std::ranges::find(infix_operators, term.op, &Infix::op);
    const bool groups_left = infix.level != comparison_level && infix.level != power_level;
    const int left_level = groups_left ? infix.level : infix.level + 1;
    const int right_level = term.op == Op::power ? int{sign_level} : infix.level + 1;
    return {
        cat({expression(a, left_level), " ", infix.symbol, " ", expression(*term.operands[1], right_level)}),
        infix.level};
  }

  static Printed call(std::string_view name, const Term& term) {
    std::string arguments;
    for (const TermPtr& operand : term.operands) {
      if (operand) append_item(arguments, ", ", expression(*operand, conditional_level));
    }
    return {cat({name, "(", arguments, ")"}), atom_level};
  }

  static Printed constant(const Value& value) {
    if (value.is_number()) return number(value.quantity());
    if (!value.is_text()) return {value.has_value() ? value.text() : "None", atom_level};
    std::string parts;
    for (const Value::Segment& segment : value.segments()) {
      const std::string literal = cat({"'", escaped(segment.text, "\\'"), "'"});
      append_item(parts, " + ", segment.is_code ? cat({"raw(", literal, ")"}) : literal);
    }
    return {parts, value.segments().size() > 1 ? sum_level : atom_level};
  }

  // A decimal and a quotient of whole numbers round differently, so each is written as what it is.
  static Printed number(const Quantity& quantity) {
    const Rational amount = quantity.amount;
    const int level = amount < 0 ? sign_level : atom_level;
    if (quantity.is_decimal) {
      if (!amount.is_whole() && amount.decimal()) return {*amount.decimal(), level};
      return {cat({"float(", number({amount}).text, ")"}), atom_level};
    }
    std::string_view suffix;
    if (quantity.unit == Unit::seconds()) suffix = "s";
    if (quantity.unit == Unit::bytes()) suffix = "B";
    if (amount.is_whole()) return {cat({amount.numerator(), suffix}), level};
    return {cat({amount.numerator(), suffix, " / ", amount.denominator()}), product_level};
  }
};

}  // namespace jobmeta::inline v0_2::detail
