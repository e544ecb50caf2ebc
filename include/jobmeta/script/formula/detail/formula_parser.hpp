#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <variant>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/core/detail/cursor.hpp"
#include "jobmeta/script/formula/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail {

/// Reads text with formulas in braces, such as `run_{mpi * 2}`. `${...}` is text, and a backslash makes text
/// of a following brace. Throws InputError with the position.
class FormulaParser : private Cursor {
 public:
  /// A backslash also escapes the bytes of `also_escaped`.
  static TermPtr parse(std::string_view text, std::string_view also_escaped = {}) {
    FormulaParser parser(text);
    try {
      return parser.text_with_formulas(also_escaped);
    } catch (const ValueError& error) {
      parser.fail(error.what());
    }
  }

 private:
  explicit FormulaParser(std::string_view text) : Cursor(text) {}

  [[noreturn]] void fail_expected(std::string_view expected) const {
    Cursor::fail_expected(expected, "for a literal brace write \\{ or \\}");
  }

  TermPtr text_with_formulas(std::string_view also_escaped) {
    TermPtr result;
    const auto join_on = [&](const TermPtr& part) {
      result = result ? make_term(Op::concat, result, part) : part;
    };
    while (!rest.empty()) {
      if (skip(rest, "{")) {
        join_on(expression(conditional_level));
        expect("}");
      } else {
        join_on(constant_term(literal_text(also_escaped)));
      }
    }
    return result ? result : constant_term("");
  }

  // Up to the next formula. The braces of ${...} are the shell's, and part of the text.
  std::string literal_text(std::string_view also_escaped) {
    std::string text;
    int open_braces = 0;
    for (; !rest.empty(); rest.remove_prefix(1)) {
      if (rest[0] == '\\' && rest.size() > 1 &&
          (contains("{}", rest[1]) || contains(also_escaped, rest[1]))) {
        rest.remove_prefix(1);
      } else if (rest[0] == '{') {
        if (open_braces == 0 && !text.ends_with('$')) break;
        ++open_braces;
      } else if (rest[0] == '}') {
        if (open_braces == 0) fail_expected("text or a formula in braces");
        --open_braces;
      }
      text += rest[0];
    }
    return text;
  }

  bool accept(std::string_view token) {
    take_while(rest, blanks);
    const bool runs_on =
        is_letter(token.back()) && rest.size() > token.size() && is_name_character(rest[token.size()]);
    return !runs_on && skip(rest, token);
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expected(excerpt(token));
  }

  const Infix* accept_infix(int least_level) {
    for (const Infix& infix : infix_operators) {
      const std::string_view before = rest;
      if (!accept(infix.symbol)) continue;
      if (infix.level >= least_level) return &infix;
      rest = before;
      break;
    }
    return nullptr;
  }

  // Everything that binds at least as tightly as `level`.
  TermPtr expression(int level) {
    // Brackets add no terms, so the limit on terms does not stop them. Printing a formula may add one pair
    // for
    // each of its levels, which is why twice the depth is allowed.
    if (++nesting_ > 2 * limits::formula_depth + 2) {
      fail(cat({"nested deeper than the limit of ", limits::formula_depth}));
    }
    TermPtr left = prefixed(level);
    TermPtr last_compared;
    while (const Infix* infix = accept_infix(level)) {
      const TermPtr right = expression(infix->op == Op::power ? int{sign_level} : infix->level + 1);
      const bool compares = infix->level == comparison_level;
      if (compares && last_compared) {
        // As in Python, a < b < c means a < b and b < c.
        left = make_term(Op::logical_and, left, make_term(infix->op, last_compared, right));
      } else {
        left = make_term(infix->op, left, right);
      }
      last_compared = compares ? right : nullptr;
    }
    if (level == conditional_level && accept("if")) {
      const TermPtr condition = expression(or_level);
      expect("else");
      left = make_term(Op::conditional, condition, left, expression(conditional_level));
    }
    --nesting_;
    return left;
  }

  TermPtr prefixed(int level) {
    if (level <= not_level && accept("not")) return make_term(Op::logical_not, expression(not_level));
    if (accept("-")) return make_term(Op::negate, expression(sign_level));
    if (accept("+")) return expression(sign_level);
    if (accept("(")) {
      TermPtr inner = expression(conditional_level);
      expect(")");
      return inner;
    }
    if (accept("None")) return constant_term({});
    if (accept("True") || accept("true")) return constant_term(true);
    if (accept("False") || accept("false")) return constant_term(false);
    if (accept("raw(")) {
      TermPtr code = constant_term(raw(string_literal()));
      expect(")");
      return code;
    }
    if (rest.starts_with('\'') || rest.starts_with('"')) return constant_term(string_literal());
    if (!rest.empty() && (is_digit(rest[0]) || rest[0] == '.')) return number();
    return name_or_call();
  }

  // With a unit if it has one: 12, 1e-3, 30m, 2.5G.
  TermPtr number() {
    std::size_t size = 1;
    const auto signs_exponent = [&] { return contains("+-", rest[size]) && to_lower(rest[size - 1]) == 'e'; };
    while (size < rest.size() && (is_name_character(rest[size]) || rest[size] == '.' || signs_exponent())) {
      ++size;
    }
    Quantity quantity = Value(rest.substr(0, size)).quantity();
    quantity.is_decimal = !quantity.amount.is_whole();  // In mpi / 128.0 the point is only Python's habit.
    rest.remove_prefix(size);
    return constant_term(Value(quantity));
  }

  std::string string_literal() {
    if (!rest.starts_with('\'') && !rest.starts_with('"')) fail_expected("text in quotes");
    std::string text;
    for (std::size_t i = 1; i < rest.size(); ++i) {
      if (rest[i] == rest[0]) {
        rest.remove_prefix(i + 1);
        return text;
      }
      const char next = i + 1 < rest.size() ? rest[i + 1] : '\0';
      const auto* escape = std::ranges::find(escapes, next, &Escape::letter);
      if (rest[i] == '\\' && escape != escapes.end()) {
        text += escape->meaning;
        ++i;
      } else {
        text += rest[i];
      }
    }
    fail("the quotes are not closed");
  }

  TermPtr name_or_call() {
    constexpr std::string_view module = "math.";
    const std::size_t prefix = rest.starts_with(module) ? module.size() : 0;
    const std::string_view name = rest.substr(0, prefix + leading_name(rest.substr(prefix)).size());
    if (name.empty() || is_keyword(name)) fail_expected("a number, a name or text in quotes");
    const std::string_view after = trim(rest.substr(name.size()));
    if (after.starts_with('.') && leading_name(after.substr(1)) == "value") {
      fail(cat({"drop the .value: in a formula, ", name, " alone is the resource's value"}));
    }
    if (prefix != 0 || after.starts_with('(')) return call(name);
    rest.remove_prefix(name.size());
    return name_term(name);
  }

  // str(a) and concat(a, b, ...) are other spellings of joining text.
  TermPtr call(std::string_view name) {
    const bool is_str = equal_ignoring_case(name, "str");
    const bool is_concat = equal_ignoring_case(name, "concat");
    const Function* function = is_str || is_concat ? nullptr : &choose("function", name, functions);
    rest.remove_prefix(name.size());
    expect("(");
    TermPtr result = expression(conditional_level);
    if (is_str) {
      result = make_term(Op::concat, result, constant_term(""));
    } else if (!is_concat && std::holds_alternative<Function::OfOne>(function->apply)) {
      result = call_term(*function, result);
    } else {
      expect(",");
      do {
        const TermPtr next = expression(conditional_level);
        result = is_concat ? make_term(Op::concat, result, next) : call_term(*function, result, next);
      } while (accept(","));
    }
    expect(")");
    return result;
  }

  std::size_t nesting_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
