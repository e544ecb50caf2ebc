#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

namespace jobmeta::inline v0_2 {

/// The variables that would overrule a directive of `script`, if the submitter had them in its environment.
[[nodiscard]] inline std::vector<std::string> overruling_variables(const Dialect& dialect,
                                                                   std::string_view script) {
  // A long option may be cut short, and a short one may have its value joined to it.
  const auto is_spelled = [](std::string_view word, std::string_view flag) {
    if (!word.starts_with("--")) return flag.size() == 2 && word.starts_with(flag);
    return word.size() > 2 && flag.starts_with(detail::take_until(word, '='));
  };
  std::vector<std::string> variables;
  for (const std::string_view line : detail::split(script, "\n")) {
    if (!detail::is_directive(dialect, line)) continue;
    for (const std::string_view word : detail::split(line.substr(0, line.find(" #")))) {
      const std::string_view name = word.substr(0, word.find('='));
      const auto is_named = [&](const Option& option) { return detail::bare_flag(option.flag) == name; };
      const bool is_whole = std::ranges::any_of(dialect.options, is_named);
      for (const Option& option : dialect.options) {
        const bool matches = is_whole ? is_named(option)
                                      : is_spelled(word, option.flag) || is_spelled(word, option.other_flag);
        if (!matches) continue;
        for (const std::string_view& variable : option.variables) {
          if (!variable.empty() && std::ranges::count(variables, variable) == 0)
            variables.emplace_back(variable);
        }
      }
    }
  }
  return variables;
}

}  // namespace jobmeta::inline v0_2
