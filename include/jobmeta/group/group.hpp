#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/detail/port.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/endpoint.hpp"
#include "jobmeta/group/facts.hpp"
#include "jobmeta/group/hosts/hosts.hpp"
#include "jobmeta/group/member.hpp"
#include "jobmeta/group/members.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {
struct GroupAccess;
}  // namespace detail

/// Who is in this job, and which member this process is. Immutable, cheap to copy and safe to share between
/// threads; it returns everything by value. A question without a right answer throws NoAnswerError, unless
/// the result is an optional.
class Group {
 public:
  /// A group of which nothing is known, to be assigned to.
  Group() : Group(detail::GroupFacts()) {}

  // Without move operations, no Group is ever left empty.
  Group(const Group&) = default;
  Group& operator=(const Group&) = default;

  /// What numbered the ranks, such as "valohai", "slurm" or "openmpi". For a lone process it is the scheduler
  /// that holds its allocation, or "single".
  [[nodiscard]] std::string source() const { return facts_->source; }

  /// The file's group name; else the scheduler and job id, as in "slurm-1234"; else the source.
  [[nodiscard]] std::string name() const { return facts_->name.value_or(facts_->source); }

  /// Whether this is a Valohai distributed task, or a launch that is not known to be of one process.
  [[nodiscard]] bool is_distributed() const { return is_from_file() || known_size() != 1; }

  /// False while a file lists fewer members than it requires. Ranks could still shift then.
  [[nodiscard]] bool complete() const { return facts_->is_complete(); }

  /// How many members there will be once the group is complete.
  [[nodiscard]] int required_count() const { return complete() ? size() : facts_->roster->required_count; }

  [[nodiscard]] int rank() const { return known(known_rank(), "rank"); }
  [[nodiscard]] int size() const { return known(known_size(), "size"); }
  [[nodiscard]] bool is_master() const { return rank() == 0; }

  /// For launchers that leave one out: Cray PALS, for one, gives no size.
  [[nodiscard]] std::optional<int> known_rank() const { return launch().rank.value; }
  [[nodiscard]] std::optional<int> known_size() const { return launch().size.value; }

  [[nodiscard]] std::optional<int> local_rank() const { return launch().local_rank.value; }
  [[nodiscard]] std::optional<int> local_size() const { return launch().local_size.value; }
  [[nodiscard]] std::optional<int> node_index() const { return launch().node_index.value; }
  [[nodiscard]] std::optional<int> node_count() const { return launch().node_count.value; }

  /// This element's index in a job array, as the scheduler counts, and the number of elements.
  [[nodiscard]] std::optional<int> array_index() const { return facts_->job.array_index; }
  [[nodiscard]] std::optional<int> array_size() const { return facts_->job.array_size; }

  /// How often the scheduler has restarted the job, plus how often the launcher has restarted its ranks
  /// since.
  [[nodiscard]] std::optional<int> restart_count() const { return facts_->job.restart_count; }

  /// When the job reaches its time limit, as that stood when it started.
  [[nodiscard]] std::optional<std::chrono::sys_seconds> end_time() const { return facts_->job.end_time; }

  /// The cores booked for this task.
  [[nodiscard]] std::optional<int> cores() const { return launch().cores.value; }

  /// In rank order; in an incomplete group, those present, in the same order and without ranks.
  [[nodiscard]] Members members() const {
    return {facts_, complete() ? static_cast<std::size_t>(size()) : facts_->roster->size()};
  }

  [[nodiscard]] Member self() const {
    return complete() ? member(rank()) : facts_->member(facts_->roster->self);
  }
  [[nodiscard]] Member master() const { return member(0); }

  /// By rank. Throws ValueError if there is no such rank.
  template <Integer T>
  [[nodiscard]] Member member(T wanted) const {
    // Even without a size, the ranks up to this process's own are sure to exist.
    const bool is_sure = !known_size() && known_rank() && std::cmp_less_equal(wanted, rank());
    const int last = is_sure ? rank() : size() - 1;
    if (std::cmp_less(wanted, 0) || std::cmp_greater(wanted, last)) {
      throw ValueError(detail::cat({"rank: expected 0 to ", last, ", found ", wanted}));
    }
    return facts_->member(static_cast<std::size_t>(wanted));
  }

  /// By member id. Throws ValueError if there is no such member.
  [[nodiscard]] Member member(TextView member_id) const {
    std::optional<Member> found = find_member(member_id);
    if (!found) throw ValueError("no member has the id " + excerpt(member_id));
    return *std::move(found);
  }

  [[nodiscard]] std::optional<Member> find_member(TextView member_id) const {
    if (is_from_file()) {
      const std::optional<std::size_t> position = facts_->roster->position_of(member_id);
      return position ? std::optional(facts_->member(*position)) : std::nullopt;
    }
    const int number = detail::parse_integer<int>(member_id).value_or(-1);
    const bool is_rank =
        number >= 0 && detail::cat({number}) == member_id && (!known_size() || number < size());
    return is_rank ? std::optional(member(number)) : std::nullopt;
  }

  [[nodiscard]] bool has_hosts() const { return !facts_->hosts().empty(); }

  /// The hosts of the launch, each once, with its ranks as slots. For a lone process, such as a batch script,
  /// those of its allocation.
  [[nodiscard]] Hosts hosts() const {
    if (has_hosts()) return facts_->hosts();
    if (is_from_file()) fail("hosts", "not every member has a usable local address");
    if (known_size() == 1 && !facts_->notes.empty()) fail("hosts", facts_->notes.front());
    fail("hosts", detail::cat({"use the allocation's, or ", detail::advice_to_ask}));
  }

  [[nodiscard]] bool has_allocation() const { return facts_->allocation.has_value(); }

  [[nodiscard]] Allocation allocation() const {
    if (!has_allocation())
      throw NoAnswerError("this process is not known to run in a scheduler's allocation");
    return *facts_->allocation;
  }

  /// The name or address of rank 0's host. Ranks that know it agree on the host.
  [[nodiscard]] std::optional<std::string> master_address() const { return launch().master_address.value; }

  /// The port on which the master should listen. Nothing guarantees that it is free.
  [[nodiscard]] std::optional<Port> listen_port() const { return launch().master_port.value; }

  /// The port to which the others connect: listen_port(), unless a container exposes it under another number.
  [[nodiscard]] std::optional<Port> master_port() const {
    if (!listen_port()) return std::nullopt;
    return detail::exposed_port(facts_->master_exposes, *listen_port()).value_or(*listen_port());
  }

  [[nodiscard]] Endpoint master_endpoint() const {
    if (!master_address())
      fail("master's address",
           detail::cat({"set JOBMETA_USE_MASTER_ADDR to rank 0's host, or ", detail::advice_to_ask}));
    if (!master_port()) fail("master's port", "set JOBMETA_USE_MASTER_PORT, or pass a port");
    return {*master_address(), *master_port()};
  }

  /// A copy whose master listens on `port`. Throws NoAnswerError if the master does not expose it.
  [[nodiscard]] Group with_port(Port port) const {
    if (port == 0) throw ValueError(detail::cat({"expected ", detail::port_description, ", found 0"}));
    if (!complete()) fail_incomplete("rank");
    if (!detail::exposed_port(facts_->master_exposes, port)) {
      throw detail::unexposed_port_error(master().member_id, facts_->master_exposes, port);
    }
    detail::GroupFacts changed = *facts_;
    changed.launch.master_port = {port, "the caller"};
    return Group(std::move(changed));
  }

  /// Which variable or file each fact came from.
  [[nodiscard]] std::vector<Origin> origins() const {
    std::vector<Origin> all;
    detail::for_each_origin(launch(), [&](const char* fact, const std::string& from) {
      if (!from.empty()) all.push_back({fact, from});
    });
    return all;
  }

  /// What a person should know, such as that srun is missing.
  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> all = facts_->notes;
    all.insert(all.end(), facts_->passed_over.begin(), facts_->passed_over.end());
    return all;
  }

  /// Whether both have the same name and members, and are the same one of them.
  bool operator==(const Group& other) const {
    if (name() != other.name() || complete() != other.complete()) return false;
    if (known_rank() != other.known_rank() || known_size() != other.known_size()) return false;
    if (complete() && !known_size()) return !known_rank() || self() == other.self();
    if (!complete() && (required_count() != other.required_count() || self() != other.self())) return false;
    const Members ours = members();
    const Members theirs = other.members();
    return ours.size() == theirs.size() && std::equal(ours.begin(), ours.end(), theirs.begin());
  }

 private:
  friend struct detail::GroupAccess;
  explicit Group(detail::GroupFacts facts)
      : facts_(std::make_shared<const detail::GroupFacts>(std::move(facts))) {}

  const LaunchFacts& launch() const { return facts_->launch; }
  bool is_from_file() const { return facts_->roster != nullptr; }

  int known(std::optional<int> number, std::string_view what) const {
    if (!number) fail(what, detail::advice_to_ask);
    return *number;
  }

  [[noreturn]] void fail(std::string_view what, std::string_view advice) const {
    if (!complete()) fail_incomplete(what);
    if (!launch().doubt.empty()) {
      throw NoAnswerError(detail::cat(
          {"cannot tell the ", what, ": ", launch().doubt,
           "; set RANK and WORLD_SIZE (and MASTER_ADDR and MASTER_PORT for a master), start it with "
           "srun or mpirun, or set JOBMETA_USE_SOURCE=single if it works alone"}));
    }
    throw NoAnswerError(
        detail::cat({"the source \"", facts_->source, "\" does not tell the ", what, "; ", advice}));
  }

  [[noreturn]] void fail_incomplete(std::string_view what) const {
    throw NoAnswerError(detail::cat({"the group is incomplete, so the ", what,
                                     " cannot be told: ", facts_->roster->attendance(),
                                     "; load the file again once all have joined"}));
  }

  std::shared_ptr<const detail::GroupFacts> facts_;
};

namespace detail {

/// How the readers and writers of groups get at their facts.
struct GroupAccess {
  static Group make(GroupFacts facts) { return Group(std::move(facts)); }
  static const GroupFacts& facts(const Group& group) { return *group.facts_; }
};

}  // namespace detail
}  // namespace jobmeta::inline v0_2
