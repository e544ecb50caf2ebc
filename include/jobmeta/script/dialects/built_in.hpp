#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/detail/directive_text.hpp"
#include "jobmeta/script/dialects/flux.hpp"
#include "jobmeta/script/dialects/local.hpp"
#include "jobmeta/script/dialects/lsf.hpp"
#include "jobmeta/script/dialects/pbspro.hpp"
#include "jobmeta/script/dialects/sge.hpp"
#include "jobmeta/script/dialects/slurm.hpp"
#include "jobmeta/script/dialects/torque.hpp"

namespace jobmeta::inline v0_2 {

/// The dialects of the built-in machines. A new one is a file in this folder and an entry here.
[[nodiscard]] inline std::vector<Dialect> built_in_dialects() {
  std::vector<Dialect> all;
  for (const auto make : {dialects::slurm, dialects::pbspro, dialects::torque, dialects::lsf, dialects::sge,
                          dialects::flux, dialects::local}) {
    all.push_back(make());
  }
  return all;
}

/// The names of the built-in machines.
[[nodiscard]] inline std::vector<std::string> scheduler_names() {
  std::vector<std::string> names;
  for (const Dialect& dialect : built_in_dialects()) names.push_back(dialect.name);
  return names;
}

namespace detail {

/// The first of `dialects` that `line` is a directive of, or null. So #PBS gives PBS Pro.
inline const Dialect* dialect_of_line(std::span<const Dialect> dialects, std::string_view line) {
  const auto found =
      std::ranges::find_if(dialects, [&](const Dialect& each) { return is_directive(each, line); });
  return found == dialects.end() ? nullptr : &*found;
}

/// The only one of `dialects` that `submitter` is the program of, or null.
inline const Dialect* dialect_of_submitter(std::span<const Dialect> dialects, std::string_view submitter) {
  const auto program = [](std::string_view command) { return base_name(take_until(command, ' ')); };
  const auto matches = [&](const Dialect& each) { return program(each.submitter) == program(submitter); };
  return std::ranges::count_if(dialects, matches) == 1 ? &*std::ranges::find_if(dialects, matches) : nullptr;
}

}  // namespace detail
}  // namespace jobmeta::inline v0_2
