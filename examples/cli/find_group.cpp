// Asking is collective, so whether to ask must follow from what all tasks know alike.
#include "find_group.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <jobmeta/discover.hpp>

#include "ask.hpp"
#include "load_file.hpp"
#include "number.hpp"

namespace cli {
namespace {

std::chrono::milliseconds time_limit_of(const Arguments& arguments) {
  if (!arguments.timeout) return jobmeta::ExchangeOptions().time_limit;
  const std::string expected = "a positive whole number of seconds";
  const int seconds = number<int>("--timeout", *arguments.timeout, expected);
  if (seconds > 0) return std::chrono::seconds(seconds);
  throw jobmeta::InputError("--timeout: expected " + expected + ", found " +
                            jobmeta::excerpt(*arguments.timeout));
}

/// Another member's place is known only if everyone's is.
bool leaves_nothing_to_ask(const jobmeta::Group& group) {
  if (!group.complete() || group.known_size() == 1) return true;
  if (!group.known_rank() || !group.known_size() || !group.master_address() || !group.master_port())
    return false;
  return group.member((group.rank() + 1) % group.size()).node_index.has_value();
}

/// Open MPI hands the script's variables only to the ranks on mpirun's own host. So a master that one of
/// these was told of may be unknown to the others, who then ask.
bool others_may_know_less(const jobmeta::Group& group) {
  return !group.has_hosts() && jobmeta::Environment::current().has("PMIX_NAMESPACE");
}

std::optional<std::string> lack_in(const jobmeta::Group& group, const Need& need) {
  try {
    if (need) need(group);
    return std::nullopt;
  } catch (const jobmeta::NoAnswerError& lack) {
    return lack.what();
  }
}

/// If discovery fails here alone, the others may be waiting. They may as well have had no need to ask, so
/// this task waits only briefly to tell them.
jobmeta::Group discover_or_tell_others(std::chrono::milliseconds time_limit) {
  try {
    return jobmeta::discover();
  } catch (const jobmeta::InputError&) {
    try {
      open_exchange(
          {.time_limit = std::min<std::chrono::milliseconds>(time_limit, std::chrono::seconds(10))});
    } catch (const jobmeta::Error&) {
      // That is this task's own fault again, or a failure to tell it.
    }
    throw;
  }
}

/// PMIx 3 and 4 serve a task a second time only if their shared memory is left alone.
std::vector<jobmeta::Variable> settings_for_pmix() {
  const jobmeta::Environment environment = jobmeta::Environment::current();
  const bool offers_shared_memory = environment.get("PMIX_GDS_MODULE").value_or("").starts_with("ds");
  if (!offers_shared_memory || environment.get("PMIX_MCA_gds") == "hash") return {};
  return {{"PMIX_MCA_gds", "hash"}};
}

bool is_from_pmix(const jobmeta::Group& group) {
  const std::vector<jobmeta::Origin> origins = group.origins();
  return std::find(origins.begin(), origins.end(), jobmeta::Origin{"rank", "PMIx"}) != origins.end();
}

/// Sees to it that MPI can still start in this task, or says that it cannot.
FoundGroup ask_launcher(const jobmeta::ExchangeOptions& options, Afterwards afterwards) {
  const std::vector<jobmeta::Variable> settings = settings_for_pmix();
  set_variables(settings);
  part_slowly_from_pmix(afterwards == Afterwards::exec);
  jobmeta::Exchange exchange = open_exchange(options);
  const jobmeta::Group group = exchange.group();
  if (afterwards == Afterwards::exec) {
    if (const std::optional<int> descriptor = exchange.release()) relay_pmi(*descriptor);
  } else if (!exchange.close() && !is_from_pmix(group) && group.is_master()) {
    tell(
        "note: this launcher serves a task only once, so MPI cannot start in these tasks now; use "
        "'jobmeta exec -- COMMAND' instead, and start MPI inside COMMAND");
  }
  return {group, settings};
}

}  // namespace

void set_variables(const std::vector<jobmeta::Variable>& variables) {
  for (const auto& [name, value] : variables) {
    if (::setenv(name.c_str(), value.c_str(), 1) != 0)
      throw std::system_error(errno, std::generic_category(), name);
  }
}

FoundGroup find_group(const Arguments& arguments, Afterwards afterwards, const Need& need) {
  const std::chrono::milliseconds time_limit = time_limit_of(arguments);
  if (arguments.file) return {jobmeta::with_overrides(load_group_file(*arguments.file))};
  if (!arguments.ask && afterwards != Afterwards::exec) return {jobmeta::discover()};

  const jobmeta::Group known = discover_or_tell_others(time_limit);
  if (leaves_nothing_to_ask(known)) return {known};
  const std::optional<std::string> lack = lack_in(known, need);
  if (need && !lack && !others_may_know_less(known)) return {known};
  try {
    return ask_launcher({.time_limit = time_limit, .launch = known}, afterwards);
  } catch (const jobmeta::NoAnswerError& refusal) {
    if (lack) throw jobmeta::NoAnswerError(*lack + "\njobmeta: " + refusal.what());
    if (!need && known.known_rank().value_or(0) == 0) tell(std::string("note: ") + refusal.what());
    return {known};
  }
}

}  // namespace cli
