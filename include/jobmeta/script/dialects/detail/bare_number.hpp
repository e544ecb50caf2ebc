#pragma once

#include <algorithm>
#include <string_view>

#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/formula/detail/term.hpp"
#include "jobmeta/script/resources/resource_options.hpp"

namespace jobmeta::inline v0_2::detail {

/// A formula's time or size prints as bare seconds or bytes, unless its resource has a format. Throws
/// ValueError if that would follow a `flag` whose bare numbers the scheduler reads in another unit.
inline void refuse_misread_number(const Dialect& dialect, std::string_view flag,
                                  const ResourceOptions& resource, const Term* formula, const Value& value) {
  if (resource.format != Format::automatic || !keeps_its_unit(formula, value) || formula->op == Op::constant)
    return;
  for (const Option& option : dialect.options) {
    const bool matches = bare_flag(flag) == bare_flag(option.flag) || bare_flag(flag) == option.other_flag;
    if (!matches || option.bare_unit.empty() || flag.empty()) continue;
    throw ValueError(cat({"the formula gives ", unit_description(value.quantity().unit), ", but after ",
                          bare_flag(flag), " ", dialect.name, " reads the bare number ", value.text(), " as ",
                          option.bare_unit, "; say format=time or format=size"}));
  }
}

}  // namespace jobmeta::inline v0_2::detail
