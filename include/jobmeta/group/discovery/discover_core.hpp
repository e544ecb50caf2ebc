#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/discovery/detail/completion.hpp"
#include "jobmeta/group/discovery/detail/findings.hpp"
#include "jobmeta/group/discovery/detail/precedence.hpp"
#include "jobmeta/group/discovery/detail/signs.hpp"
#include "jobmeta/group/discovery/detail/user_choices.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/discovery/source.hpp"
#include "jobmeta/group/discovery/sources/table.hpp"
#include "jobmeta/group/group.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// The caller's sources, and the built-in ones of other names, from the innermost to the outermost.
inline std::vector<Source> all_sources(const std::vector<Source>& own, std::vector<Source> sources) {
  for (const Source& source : own) {
    if (source.name.empty() || is_one_of(lowered(source.name), {"single", "unknown"})) {
      throw ValueError("a source cannot be called " + excerpt(source.name));
    }
    std::erase_if(sources, [&](const Source& other) { return equal_ignoring_case(other.name, source.name); });
  }
  // Each goes to the front of its precedence, so the last goes in first.
  for (std::size_t count = own.size(); count > 0; --count) insert_source(own[count - 1], sources);
  return sources;
}

inline ProcessRole role_in(const std::optional<GroupFacts>& launch) {
  return launch ? ProcessRole::launched : ProcessRole::alone;
}

inline GroupFacts discover_innermost(const std::vector<Source>& sources, const EnvironmentReader& in) {
  std::optional<GroupFacts> launch = innermost_launch(sources, in);
  if (launch && launch->allocation) return *std::move(launch);  // Its file has told all.
  const std::optional<FoundAllocation> job = innermost_allocation(sources, in, role_in(launch));
  if (launch) return complete_launch(*std::move(launch), job, in);
  GroupFacts lone = job ? lone_process_in(*job, in.environment()) : single_process(in.environment());
  const std::optional<std::string> doubt = doubt_of_being_alone(sources, in);
  if (doubt) return cast_doubt(std::move(lone), *doubt, in);
  return lone;
}

/// The launch comes from `chosen` alone, and so does the allocation if it can tell of one.
inline GroupFacts discover_chosen(const Source& chosen, const std::vector<Source>& sources,
                                  const EnvironmentReader& in) {
  std::optional<GroupFacts> launch = ask_for_launch(chosen, in);
  if (launch) check_ranges(*launch);
  if (launch && launch->allocation) return *std::move(launch);  // Its file has told all.
  const bool tells_allocation = chosen.read_allocation || chosen.read_group;
  const std::optional<FoundAllocation> job = tells_allocation
                                                 ? ask_for_allocation(chosen, in, role_in(launch))
                                                 : innermost_allocation(sources, in, role_in(launch));
  if (launch) return complete_launch(*std::move(launch), job, in);
  if (job && tells_allocation) return lone_process_in(*job, in.environment());
  throw InputError(cat({"JOBMETA_USE_SOURCE is ", chosen.name, ", but its variables are not set"}));
}

inline const Source& source_called(std::string_view name, const std::vector<Source>& sources) {
  try {
    return choose("JOBMETA_USE_SOURCE", name, sources);
  } catch (const ValueError& unknown) {
    throw InputError(unknown.what());
  }
}

inline GroupFacts discover_facts(const std::vector<Source>& sources, const EnvironmentReader& in) {
  const std::string_view choice = in.text("JOBMETA_USE_SOURCE");
  if (choice.empty()) return discover_innermost(sources, in);
  if (equal_ignoring_case(choice, "single")) return single_process(in.environment());
  return discover_chosen(source_called(choice, sources), sources, in);
}

inline Group discover_with(const Environment& environment, const std::vector<Source>& own, GroupLoader loader,
                           EnvironmentReader::JsonParser parser) {
  const EnvironmentReader in(environment, parser);
  GroupFacts facts = discover_facts(all_sources(own, built_in_sources(loader)), in);
  // A job on the machine `local` has no scheduler's variables.
  if (!facts.allocation) facts.job.array_index = in.optional_index("JOBMETA_ARRAY_INDEX").value;
  facts.passed_over = in.passed_over();
  apply_overrides(facts, in);
  return GroupAccess::make(std::move(facts));
}

}  // namespace detail

/// discover() for programs that link only jobmeta::core. Where only Valohai's file can tell, it throws
/// NoAnswerError, and where only JSON can, the rank and the size are unknown. Throws InputError for malformed
/// or contradictory variables.
[[nodiscard]] inline Group discover_core(const Environment& environment = Environment::current(),
                                         const std::vector<Source>& own_sources = {}) {
  return detail::discover_with(environment, own_sources, detail::refuse_to_load, nullptr);
}

/// `group` with the master that JOBMETA_USE_MASTER_ADDR and JOBMETA_USE_MASTER_PORT ask for, if they are set.
/// discover() does this itself. An incomplete group stays without a master. Throws InputError.
[[nodiscard]] inline Group with_overrides(const Group& group,
                                          const Environment& environment = Environment::current()) {
  detail::GroupFacts facts = detail::GroupAccess::facts(group);
  detail::apply_overrides(facts, EnvironmentReader(environment));
  return detail::GroupAccess::make(std::move(facts));
}

}  // namespace jobmeta::inline v0_2
