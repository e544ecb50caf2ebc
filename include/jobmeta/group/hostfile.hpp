#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/group.hpp"
#include "jobmeta/group/hosts/hosts.hpp"

namespace jobmeta::inline v0_2 {

/// `plain` is a name a line; `openmpi` and `deepspeed`, `name slots=N`; `mpich`, `name:N`.
enum class HostfileFormat { plain, openmpi, mpich, deepspeed };

/// A host file with one line for each of `hosts`. `slots` replaces each host's own count.
/// Throws NoAnswerError if there are no hosts or the format needs slots that are unknown. DeepSpeed's slots
/// are GPUs, so they must always be given.
[[nodiscard]] inline std::string hostfile(const Hosts& hosts, HostfileFormat format = HostfileFormat::plain,
                                          std::optional<int> slots = {}) {
  if (slots && *slots < 1) throw ValueError(detail::cat({"slots: expected at least 1, found ", *slots}));
  if (hosts.empty()) throw NoAnswerError("no hosts are known");
  if (format == HostfileFormat::deepspeed && !slots) {
    throw NoAnswerError(
        "DeepSpeed's slots are GPUs, not tasks or cores; pass the GPUs of each host (--slots)");
  }
  if (format != HostfileFormat::plain && !slots && !hosts.total_slots()) {
    throw NoAnswerError("the slots of these hosts are unknown; pass a number of slots (--slots)");
  }
  std::string out;
  std::size_t index = 0;
  for (const std::string& name : hosts.names()) {
    out += name;
    if (format == HostfileFormat::mpich && detail::contains(name, ':')) {
      throw ValueError(
          detail::cat({"MPICH splits a line at its first colon, so it cannot use the address ", name}));
    }
    if (format != HostfileFormat::plain) {
      detail::append(
          out, {format == HostfileFormat::mpich ? ":" : " slots=", slots ? *slots : *hosts.slots(index)});
    }
    out += '\n';
    ++index;
  }
  return out;
}

/// The same for a group's hosts, in the order of their first ranks.
[[nodiscard]] inline std::string hostfile(const Group& group, HostfileFormat format = HostfileFormat::plain,
                                          std::optional<int> slots = {}) {
  const Hosts hosts = group.hosts();
  if (!group.master_address() && hosts.size() > 1 && group.known_size() != 1) {
    throw NoAnswerError(detail::cat(
        {"the environment does not tell which host has which ranks, so a host file cannot be in rank order; ",
         detail::advice_to_ask}));
  }
  return hostfile(hosts, format, slots);
}

}  // namespace jobmeta::inline v0_2
