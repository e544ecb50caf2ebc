#pragma once

#include <climits>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/choices.hpp"
#include "jobmeta/group/discovery/sources/table.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// Chooses among the sources, and completes the winner's facts where that is sure.
class Discovery {
 public:
  Discovery(const Environment& environment, GroupLoader loader) : blank_(environment, loader) {
    const std::string_view choice = blank_.text("JOBMETA_USE_SOURCE");
    alone_ = equal_ignoring_case(choice, "single");
    if (!choice.empty() && !alone_) chosen_ = &choose("JOBMETA_USE_SOURCE", choice, sources);
  }

  Finding run() const {
    std::optional<Finding> launch = alone_ ? std::nullopt : find_launch();
    if (launch && launch->roster) return *std::move(launch);
    std::optional<Finding> job = alone_ ? std::nullopt : find_allocation(launch.has_value());
    if (chosen_ != nullptr && !launch && (!job || job->source != chosen_->name)) {
      throw InputError(cat({"JOBMETA_USE_SOURCE is ", chosen_->name, ", but its variables are not set"}));
    }
    Finding found =
        launch ? complete_launch(*std::move(launch), job) : complete_lone(job ? *std::move(job) : blank_);
    if (found.allocation && found.allocation->job_id) {
      const Allocation& allocation = *found.allocation;
      found.name = allocation.source == "valohai" ? *allocation.job_id
                                                  : cat({allocation.source, "-", *allocation.job_id});
    }
    if (!found.listen_port && !found.port_key.empty()) found.listen_port = port_for(found.port_key);
    return found;
  }

 private:
  static std::string origin_of(const Finding& found, std::string_view fact) {
    for (const Origin& origin : found.origins) {
      if (origin.fact == fact) return origin.from;
    }
    return found.source;
  }

  static std::string claim(const Finding& found) {
    std::string text = found.source + " says";
    if (found.rank) append(text, {" rank ", *found.rank, " (", origin_of(found, "rank"), ")"});
    if (found.size) append(text, {" of ", *found.size, " (", origin_of(found, "size"), ")"});
    return text;
  }

  [[noreturn]] static void fail_contradiction(std::string_view one, std::string_view other) {
    throw InputError(cat({"two sources contradict each other: ", one, ", but ", other,
                          "; unset the stale variables, or choose one with JOBMETA_USE_SOURCE"}));
  }

  static void check_ranges(const Finding& found) {
    const auto check = [&](std::string_view part_fact, std::optional<int> part, std::string_view whole_fact,
                           std::optional<int> whole, int slack) {
      if (part && whole && *part - slack >= *whole) {
        throw InputError(cat({origin_of(found, part_fact), " is ", *part, ", which does not fit ",
                              origin_of(found, whole_fact), ", which is ", *whole}));
      }
    };
    check("rank", found.rank, "size", found.size, 0);
    check("local_rank", found.local_rank, "local_size", found.local_size, 0);
    check("node_index", found.node_index, "node_count", found.node_count, 0);
    check("local_size", found.local_size, "size", found.size, 1);
  }

  std::optional<Finding> read(const Source& source, Source::Reader reader, bool launched = false) const {
    if (reader == nullptr) return std::nullopt;
    std::optional<Finding> found = blank_;
    found->is_launched = launched;
    if (!reader(*found)) return std::nullopt;
    found->source = source.name;
    if (found->allocation) found->allocation->source = source.name;
    return found;
  }

  // Whether `inner` can be a launch inside a rank of `outer`, where its variables alone do not show that.
  static bool nests(const Finding& inner, const Finding& outer) {
    if (outer.size == 1) return true;
    // torchrun can also be around mpirun, and then it is the smaller.
    if (!inner.is_hearsay) return inner.size >= outer.size;
    if (!outer.size || *inner.size % *outer.size != 0) return false;
    const int each = *inner.size / *outer.size;
    return outer.rank == *inner.rank / each && inner.local_rank == *inner.rank % each;
  }

  std::optional<Finding> find_launch() const {
    std::optional<Finding> inner;
    int inner_level = 0;
    for (const Source& source : sources) {
      if (chosen_ != nullptr && chosen_ != &source) continue;
      const bool is_outer = inner && source.level > inner_level;
      const bool is_doubted = is_outer && (inner->is_hearsay || (inner_level == 0 && source.level == 1));
      if (is_outer && (!is_doubted || !can_read(source))) break;
      std::optional<Finding> found = read(source, source.read_launch);
      if (!found) continue;
      if (chosen_ == nullptr && !found->is_hearsay && predates_slurm_task(*found, source.fingerprint)) {
        continue;
      }
      check_ranges(*found);
      if (!inner) {
        inner = std::move(found);
        inner_level = source.level;
        continue;
      }
      const bool differ = (inner->rank && found->rank && inner->rank != found->rank) ||
                          (inner->size && found->size && inner->size != found->size);
      if (differ && !(is_outer && nests(*inner, *found))) fail_contradiction(claim(*inner), claim(*found));
      if (is_outer) break;
    }
    return inner;
  }

  bool can_read(const Source& source) const {
    return source.read_launch != read_valohai || blank_.loader != nullptr;
  }

  std::optional<Finding> find_allocation(bool launched) const {
    if (chosen_ != nullptr && chosen_->read_allocation != nullptr) {
      return read(*chosen_, chosen_->read_allocation, launched);
    }
    std::optional<Finding> inner;
    int inner_level = 0;
    for (const Source& source : sources) {
      if ((inner && source.level > inner_level) || !can_read(source)) break;
      std::optional<Finding> found = read(source, source.read_allocation, launched);
      if (!found) continue;
      const Hostlist names = found->allocation->hosts.names();
      if (!inner || (inner->allocation->hosts.empty() && !names.empty())) {
        inner = std::move(found);
        inner_level = source.level;
      } else if (const Hostlist first = inner->allocation->hosts.names(); !names.empty() && names != first) {
        if (launched) return std::nullopt;
        fail_contradiction(
            cat({inner->source, " gives the hosts ", excerpt(first.text()), " (", origin_of(*inner, "hosts"),
                 ")"}),
            cat({found->source, " gives ", excerpt(names.text()), " (", origin_of(*found, "hosts"), ")"}));
      }
    }
    return inner;
  }

  static void name_own_host(Finding& found) {
    if (found.host) return;
    const std::optional<std::string> name = found.environment->host_name();
    if (!name || !is_host_name(*name)) return;
    found.host = name;
    found.credit("host", "the host name");
  }

  // A launcher may pick and order the allocation's hosts as it likes, so they are never taken for its own.
  static Finding complete_launch(Finding found, const std::optional<Finding>& job) {
    if (!found.host && found.hosts.size() == 1) found.host = found.hosts[0].name;
    name_own_host(found);
    const bool on_one_host =
        found.size && (found.size == 1 || found.local_size == found.size || found.node_count == 1);
    if (on_one_host && found.rank && found.host && !found.layout &&
        found.local_rank.value_or(*found.rank) == found.rank) {
      Counts counts;
      counts.add(*found.size);
      found.place_ranks(
          found.hosts.empty() ? single_host(*found.host, *found.size) : Hosts(found.hosts.names(), counts),
          Layout(counts, INT_MAX));
      found.credit("node_index", "all ranks being on one host");
      if (!found.master_address) {
        found.master_address = found.host;
        found.credit("master_addr", origin_of(found, "host"));
      }
    }
    if (!job) return found;
    found.allocation = job->allocation;
    if (found.listen_port || job->port_key.empty()) return found;
    // Valohai's first member may let in only certain ports, and may well be the master here too.
    const bool restricted = !job->master_exposes.empty();
    if (restricted) found.listen_port = job->listen_port;
    if (!on_one_host) found.master_exposes = job->master_exposes;
    if (restricted || found.port_key.empty()) {
      found.port_key = job->port_key;
      found.credit("master_port", origin_of(*job, "master_port"));
    }
    return found;
  }

  // A process that no launcher numbered is a group of one, though it may hold an allocation.
  static Finding complete_lone(Finding found) {
    found.rank = found.local_rank = 0;
    found.size = found.local_size = 1;
    for (const char* fact : {"rank", "size"}) found.credit(fact, "the lack of a launcher");
    name_own_host(found);
    if (!found.allocation) {
      found.source = "single";
      found.place_ranks(single_host(found.host.value_or("localhost"), 1), Layout({{0, 0}}));
      found.master_address = "localhost";
      found.credit("master_addr", "the lack of a scheduler");
      if (const auto session = found.environment->session()) {
        found.port_key = cat({*session});
        found.credit("master_port", "the session id");
      }
      return found;
    }
    found.hosts = found.allocation->hosts;
    if (!found.hosts.empty()) found.node_count = static_cast<int>(found.hosts.size());
    if (found.allocation->slots > 1) {
      found.notes.push_back(
          cat({"the job has ", *found.allocation->slots, " slots, but this is one process: ",
               found.source == "slurm" ? "srun" : "mpirun", " starts one in each"}));
    }
    if (!found.host) return found;
    try {
      if (const auto index = found.hosts.find(*found.host)) {
        found.node_index = static_cast<int>(*index);
        found.host = found.hosts[*index].name;
        found.credit("node_index", origin_of(found, "hosts"));
      }
    } catch (const NoAnswerError& ambiguity) {
      found.notes.emplace_back(ambiguity.what());
    }
    found.master_address = found.host;
    found.credit("master_addr", origin_of(found, "host"));
    return found;
  }

  Finding blank_;
  const Source* chosen_ = nullptr;
  bool alone_ = false;
};

inline Group overridden(Finding found) {
  if (!found.roster || found.roster->complete()) {
    found.read_master("JOBMETA_USE_MASTER_ADDR", "JOBMETA_USE_MASTER_PORT");
  }
  return Group(std::move(static_cast<GroupFacts&>(found)));
}

inline Group discover_with(const Environment& environment, GroupLoader loader) {
  return overridden(Discovery(environment, loader).run());
}

}  // namespace detail

/// `group` with the master that JOBMETA_USE_MASTER_ADDR and JOBMETA_USE_MASTER_PORT ask for, if they are set.
/// discover() does this itself. An incomplete group stays without a master. Throws InputError.
inline Group with_overrides(const Group& group, const Environment& environment = Environment::current()) {
  detail::Finding found(environment, nullptr);
  static_cast<detail::GroupFacts&>(found) = group.facts();
  return detail::overridden(std::move(found));
}

/// discover() for programs that link only jobmeta::core. Where only Valohai's file can tell, it throws
/// NoAnswerError. Throws InputError for malformed or contradictory variables.
inline Group discover_core(const Environment& environment = Environment::current()) {
  return detail::discover_with(environment, nullptr);
}

}  // namespace jobmeta::inline v0_2
