#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/script/formula/detail/syntax.hpp"

namespace jobmeta::inline v0_2::detail {

/// Reads text with formulas in braces, such as `run_{mpi * 2}`. `${...}` is text, and a backslash makes text
/// of a following brace. Throws InputError with the position.
class FormulaParser {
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
  explicit FormulaParser(std::string_view text) : whole_(text), rest_(text) {}

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(cat({excerpt(whole_), ": position ", whole_.size() - rest_.size() + 1, ": ", problem}));
  }

  [[noreturn]] void fail_expected(std::string_view expected) const {
    fail(cat({"expected ", expected, ", found ", rest_.empty() ? "the end" : excerpt(rest_.substr(0, 12)),
              "; for a literal brace write \\{ or \\}"}));
  }

  TermPtr text_with_formulas(std::string_view also_escaped) {
    TermPtr result;
    std::string literal;
    const auto join_on = [&](TermPtr part) {
      result = result ? make_term(Op::concat, result, std::move(part)) : part;
    };
    for (int shell_braces = 0; !rest_.empty();) {
      const char c = rest_.front();
      if (c == '\\' && rest_.size() > 1 && (contains("{}", rest_[1]) || contains(also_escaped, rest_[1]))) {
        rest_.remove_prefix(1);
      } else if (c == '{' && (shell_braces > 0 || literal.ends_with('$'))) {
        ++shell_braces;
      } else if (c == '}' && shell_braces-- == 0) {
        fail_expected("text or a formula in braces");
      } else if (c == '{') {
        if (!literal.empty()) join_on(constant_term(literal));
        literal.clear();
        rest_.remove_prefix(1);
        join_on(expression(conditional_level));
        expect("}");
        continue;
      }
      literal += rest_.front();
      rest_.remove_prefix(1);
    }
    if (!literal.empty() || !result) join_on(constant_term(literal));
    return result;
  }

  bool accept(std::string_view token) {
    take_while(rest_, blanks);
    const bool runs_on =
        is_letter(token.back()) && rest_.size() > token.size() && is_name_character(rest_[token.size()]);
    return !runs_on && skip(rest_, token);
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expected(excerpt(token));
  }

  const Infix* accept_infix(int least_level) {
    for (const Infix& infix : infix_operators) {
      const std::string_view before = rest_;
      if (!accept(infix.symbol)) continue;
      if (infix.level >= least_level) return &infix;
      rest_ = before;
      break;
    }
    return nullptr;
  }

  // Everything that binds at least as tightly as `level`.
  TermPtr expression(int level) {
    // Brackets add no terms, so they need a bound of their own; a printed formula has one pair a level.
    if (++nesting_ > 2 * limits::formula_depth + 2) {
      fail(cat({"nested deeper than the limit of ", limits::formula_depth}));
    }
    TermPtr left = prefixed(level);
    TermPtr last_compared;
    while (const Infix* infix = accept_infix(level)) {
      const TermPtr right = expression(infix->op == Op::power ? int{sign_level} : infix->level + 1);
      const bool compares = infix->level == comparison_level;
      // As in Python, a < b < c is a < b and b < c.
      left = compares && last_compared
                 ? make_term(Op::logical_and, left, make_term(infix->op, last_compared, right))
                 : make_term(infix->op, left, right);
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
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return constant_term(string_literal());
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return number();
    return name_or_call();
  }

  // With a unit if it has one: 12, 1e-3, 30m, 2.5G.
  TermPtr number() {
    std::size_t size = 1;
    const auto signs_exponent = [&] {
      return contains("+-", rest_[size]) && to_lower(rest_[size - 1]) == 'e';
    };
    while (size < rest_.size() &&
           (is_name_character(rest_[size]) || rest_[size] == '.' || signs_exponent())) {
      ++size;
    }
    TermPtr term = constant_term({Value(rest_.substr(0, size)).quantity(), {}});
    rest_.remove_prefix(size);
    return term;
  }

  std::string string_literal() {
    if (!rest_.starts_with('\'') && !rest_.starts_with('"')) fail_expected("text in quotes");
    std::string text;
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == rest_[0]) {
        rest_.remove_prefix(i + 1);
        return text;
      }
      const std::size_t escape =
          rest_[i] == '\\' && i + 1 < rest_.size() ? std::string_view("\\'\"nt").find(rest_[i + 1]) : npos;
      if (escape != npos) ++i;
      text += escape == npos ? rest_[i] : "\\'\"\n\t"[escape];
    }
    fail("the quotes are not closed");
  }

  TermPtr name_or_call() {
    const std::size_t module = rest_.starts_with("math.") ? 5 : 0;
    const std::string_view name = rest_.substr(0, module + leading_name(rest_.substr(module)).size());
    if (name.empty() || is_keyword(name)) fail_expected("a number, a name or text in quotes");
    const bool is_call = module != 0 || trim(rest_.substr(name.size())).starts_with('(');
    const Function* function = is_call ? &choose("function", name, functions) : nullptr;
    rest_.remove_prefix(name.size());
    if (function == nullptr) return name_term(name);
    expect("(");
    TermPtr result = expression(conditional_level);
    if (function->takes_several) {
      expect(",");
      do {
        result = make_term(function->op, result, expression(conditional_level));
      } while (accept(","));
    } else {
      result = make_term(function->op, result, function->op == Op::concat ? constant_term("") : nullptr);
    }
    expect(")");
    return result;
  }

  std::string_view whole_;
  std::string_view rest_;
  std::size_t nesting_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
