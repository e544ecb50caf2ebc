#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "jobmeta/script/import/detail/schedulers/flux.hpp"
#include "jobmeta/script/import/detail/schedulers/lsf.hpp"
#include "jobmeta/script/import/detail/schedulers/pbs.hpp"
#include "jobmeta/script/import/detail/schedulers/sge.hpp"
#include "jobmeta/script/import/detail/schedulers/slurm.hpp"

namespace jobmeta::inline v0_2::detail {

inline constexpr std::array syntaxes{&slurm::reader::syntax,      &pbs::reader::pro_syntax,
                                     &pbs::reader::torque_syntax, &lsf::reader::syntax,
                                     &sge::reader::syntax,        &flux::reader::syntax};

/// Null for a scheduler whose scripts are not read.
inline const Syntax* syntax_of(std::string_view scheduler) {
  const auto* found = std::ranges::find(syntaxes, scheduler, &Syntax::scheduler);
  return found == syntaxes.end() ? nullptr : *found;
}

}  // namespace jobmeta::inline v0_2::detail
