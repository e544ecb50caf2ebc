#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include "jobmeta/script/formula/detail/term.hpp"

// The spelling of formulas, shared by the parser and the printer. It is Python's.
namespace jobmeta::inline v0_2::detail {

/// How tightly an operator binds, loosest first.
enum OperatorPrecedence : int {
  conditional_level,
  or_level,
  and_level,
  not_level,
  comparison_level,
  sum_level,
  product_level,
  sign_level,
  power_level,
  atom_level,
};

struct Infix {
  std::string_view symbol;
  Op op;
  int level;
};

/// A symbol comes before those that are its prefixes. The first for an operator is the one printed.
inline constexpr std::array<Infix, 17> infix_operators{{
    {"or", Op::logical_or, or_level},
    {"and", Op::logical_and, and_level},
    {"==", Op::equal, comparison_level},
    {"!=", Op::not_equal, comparison_level},
    {"is not", Op::not_equal, comparison_level},
    {"is", Op::equal, comparison_level},
    {"<=", Op::less_equal, comparison_level},
    {"<", Op::less, comparison_level},
    {">=", Op::greater_equal, comparison_level},
    {">", Op::greater, comparison_level},
    {"+", Op::add, sum_level},
    {"-", Op::subtract, sum_level},
    {"**", Op::power, power_level},
    {"*", Op::multiply, product_level},
    {"//", Op::floor_divide, product_level},
    {"/", Op::divide, product_level},
    {"%", Op::remainder, product_level},
}};

/// In quotes, a backslash and `letter` stand for `meaning`.
struct Escape {
  char letter;
  char meaning;
};

inline constexpr std::array<Escape, 5> escapes{
    {{'\\', '\\'}, {'\'', '\''}, {'"', '"'}, {'n', '\n'}, {'t', '\t'}}};

constexpr bool is_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_' || !is_ascii(c); }

/// The longest prefix of name characters.
constexpr std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_name_character)};
}

inline bool is_keyword(std::string_view word) {
  constexpr std::array<std::string_view, 11> keywords{"if",   "else", "or",    "and",  "not",  "is",
                                                      "None", "True", "False", "true", "false"};
  return std::ranges::count(keywords, word) > 0;
}

/// Whether a formula in text can name a resource so called.
inline bool is_formula_name(std::string_view name) {
  return !name.empty() && leading_name(name) == name && !is_digit(name[0]) && !is_keyword(name);
}

}  // namespace jobmeta::inline v0_2::detail
