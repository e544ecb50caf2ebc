#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/dialects/dialect.hpp"

// Which of a dialect's options the directives of a site write.
namespace jobmeta::inline v0_2::detail {

/// Whether `text`, which may hold several options, has this `flag` outside quotes.
inline bool has_flag(std::string_view text, std::string_view flag) {
  flag = bare_flag(flag);
  for (text = text.substr(0, text.find_first_of("\"'")); !text.empty() && !flag.empty();
       take_until(text, ' ')) {
    std::string_view rest = text;
    if (!skip(rest, flag)) continue;
    if (rest.empty() || contains("= ", rest[0]) || (flag.size() == 2 && !is_letter(rest[0]))) return true;
  }
  return false;
}

inline bool spells(const Directive& directive, const Option& option) {
  const std::string text = directive.flag + directive.value;
  return has_flag(text, option.flag) || has_flag(text, option.other_flag);
}

/// Whether the site gives `resource` a flag, or writes one of its options from another resource.
inline bool site_writes(const Dialect& dialect, const Request& request, std::string_view resource) {
  return std::ranges::any_of(request.site_directives, [&](const Directive& directive) {
    return directive.resource == resource || std::ranges::any_of(dialect.options, [&](const Option& option) {
             return option.resource == resource && spells(directive, option);
           });
  });
}

}  // namespace jobmeta::inline v0_2::detail
