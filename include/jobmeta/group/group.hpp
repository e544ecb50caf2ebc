#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/group/detail/group_facts.hpp"
#include "jobmeta/group/detail/indexed_iterator.hpp"

namespace jobmeta::inline v0_2 {

/// The members of a Group, each made when it is read. It keeps the group alive.
class Members {
 public:
  Members() = default;

  std::size_t size() const { return size_; }
  auto begin() const { return detail::IndexedIterator<Members, Member>(*this, 0); }
  auto end() const { return detail::IndexedIterator<Members, Member>({}, size_); }

  /// Throws ValueError past the end.
  Member operator[](std::size_t position) const {
    if (position >= size_) throw ValueError(detail::cat({"no member ", position, " among ", size_}));
    const detail::GroupFacts& facts = *facts_;
    Member member = facts.roster ? facts.roster->member(position) : Member{detail::cat({position})};
    if (facts.roster && !facts.roster->complete()) return member;
    member.rank = static_cast<int>(position);
    if (facts.layout) {
      const detail::Place place = facts.layout->place(*member.rank);
      member.node_index = place.node_index;
      member.local_rank = place.local_rank;
    }
    if (!facts.roster) describe_launched(member);
    return member;
  }

 private:
  friend class Group;
  Members(std::shared_ptr<const detail::GroupFacts> facts, std::size_t size)
      : facts_(std::move(facts)), size_(size) {}

  void describe_launched(Member& member) const {
    const detail::GroupFacts& facts = *facts_;
    if (member.rank == facts.rank) {
      member.host = facts.host;
      member.node_index = facts.node_index;
      member.local_rank = facts.local_rank;
    } else if (member.node_index) {
      member.host = facts.hosts[static_cast<std::size_t>(*member.node_index)].name;
    }
    if (!member.host && member.rank == 0) member.host = facts.master_address;
    member.identity = member.host;
    if (member.host && is_ip_address(*member.host)) member.local_ips.push_back(*member.host);
    if (facts.allocation) member.job_id = facts.allocation->job_id;
  }

  std::shared_ptr<const detail::GroupFacts> facts_;
  std::size_t size_ = 0;
};

/// Who is in this job, and which member this process is. Immutable, cheap to copy and safe to share between
/// threads; it returns everything by value. A question without a right answer throws NoAnswerError, unless
/// the result is an optional.
class Group {
 public:
  /// A group of which nothing is known, to be assigned to.
  Group() : Group(detail::GroupFacts{}) {}
  explicit Group(detail::GroupFacts facts)
      : facts_(std::make_shared<const detail::GroupFacts>(std::move(facts))) {}

  // No move operations: a Group is never left empty.
  Group(const Group&) = default;
  Group& operator=(const Group&) = default;

  /// What numbered the ranks, such as "valohai", "slurm" or "openmpi". For a lone process it is the scheduler
  /// that holds its allocation, or "single".
  std::string source() const { return facts_->source; }

  /// The file's group name; else the scheduler and job id, as in "slurm-1234"; else the source.
  std::string name() const { return facts_->name.value_or(facts_->source); }

  /// Whether this is a Valohai distributed task, or a launch that is not known to be of one process.
  bool is_distributed() const { return facts_->roster || facts_->size != 1; }

  /// False while a file lists fewer members than it requires. Ranks could still shift then.
  bool complete() const { return !facts_->roster || facts_->roster->complete(); }

  /// How many members there will be once the group is complete.
  int required_count() const { return facts_->roster ? facts_->roster->required_count : size(); }

  int rank() const { return known(facts_->rank, "rank"); }
  int size() const { return known(facts_->size, "size"); }
  bool is_master() const { return rank() == 0; }

  /// For launchers that leave one out: Cray PALS, for one, gives no size.
  std::optional<int> known_rank() const { return facts_->rank; }
  std::optional<int> known_size() const { return facts_->size; }

  std::optional<int> local_rank() const { return facts_->local_rank; }
  std::optional<int> local_size() const { return facts_->local_size; }
  std::optional<int> node_index() const { return facts_->node_index; }
  std::optional<int> node_count() const { return facts_->node_count; }

  /// In rank order; in an incomplete group, those present, in the same order and without ranks.
  Members members() const {
    return {facts_, facts_->roster ? facts_->roster->entries.size() : static_cast<std::size_t>(size())};
  }

  Member self() const { return facts_->roster ? members()[facts_->roster->self] : member(rank()); }
  Member master() const { return member(0); }

  /// By rank. Throws ValueError if there is no such rank.
  template <detail::Integer T>
  Member member(T rank) const {
    // Without a size, the ranks up to this process's own are sure to exist.
    const bool is_sure = !facts_->size && facts_->rank && std::cmp_less_equal(rank, *facts_->rank);
    const std::size_t count =
        is_sure ? static_cast<std::size_t>(*facts_->rank) + 1 : static_cast<std::size_t>(size());
    if (std::cmp_less(rank, 0) || std::cmp_greater_equal(rank, count)) {
      throw ValueError(detail::cat({"rank: expected 0 to ", count - 1, ", found ", rank}));
    }
    return Members(facts_, count)[static_cast<std::size_t>(rank)];
  }

  /// By member id. Throws ValueError if there is no such member.
  Member member(std::string_view member_id) const {
    std::optional<Member> found = find_member(member_id);
    if (!found) throw ValueError(detail::cat({"no member has the id ", excerpt(member_id)}));
    return *std::move(found);
  }

  std::optional<Member> find_member(std::string_view member_id) const {
    if (facts_->roster) {
      const std::size_t found = facts_->roster->position_of(member_id);
      if (found == detail::npos) return std::nullopt;
      return members()[found];
    }
    const int position = detail::parse_integer<int>(member_id).value_or(-1);
    if (position < 0 || detail::cat({position}) != member_id || (facts_->size && position >= size())) {
      return {};
    }
    return member(position);
  }

  bool has_hosts() const { return !facts_->hosts.empty(); }

  /// The hosts of the launch, each once, with its ranks as slots. For a lone process, such as a batch script,
  /// those of its allocation.
  Hosts hosts() const {
    if (!has_hosts()) {
      fail("hosts", facts_->roster ? "not every member has a usable local address"
                    : facts_->size == 1 && !facts_->notes.empty()
                        ? facts_->notes.front()
                        : "use the allocation's, or under MPI call jobmeta::group_from(communicator)");
    }
    return facts_->hosts;
  }

  bool has_allocation() const { return facts_->allocation.has_value(); }

  Allocation allocation() const {
    if (!has_allocation()) {
      throw NoAnswerError("this process is not known to run in a scheduler's allocation");
    }
    return *facts_->allocation;
  }

  /// The name or address of rank 0's host. Ranks that know it agree on it.
  std::optional<std::string> master_address() const { return facts_->master_address; }

  /// The port on which the master should listen. Nothing guarantees that it is free.
  std::optional<Port> listen_port() const { return facts_->listen_port; }

  /// The port to which the others connect: listen_port(), unless a container exposes it under another number.
  std::optional<Port> master_port() const {
    if (!facts_->listen_port) return std::nullopt;
    return master_ports().exposed_port(*facts_->listen_port).value_or(*facts_->listen_port);
  }

  Endpoint master_endpoint() const {
    if (!facts_->master_address) fail("master's address", "set JOBMETA_USE_MASTER_ADDR to rank 0's host");
    if (!facts_->listen_port) fail("master's port", "set JOBMETA_USE_MASTER_PORT, or pass a port");
    return {*facts_->master_address, *master_port()};
  }

  /// A copy whose master listens on `port`. Throws NoAnswerError if the master does not expose it.
  Group with_port(Port port) const {
    if (port == 0) throw ValueError(detail::cat({"expected ", detail::port_description, ", found 0"}));
    if (!complete()) rank();
    if (!master_ports().exposed_port(port)) master_ports().endpoint(port);
    detail::GroupFacts changed = *facts_;
    changed.listen_port = port;
    changed.credit("master_port", "the caller");
    return Group(std::move(changed));
  }

  /// Which variable or file each fact came from.
  std::vector<Origin> origins() const { return facts_->origins; }

  /// What a person should know, such as that srun is missing.
  std::vector<std::string> notes() const { return facts_->notes; }

  /// Whether both have the same name and members, and are the same one of them.
  bool operator==(const Group& other) const {
    if (name() != other.name() || known_rank() != other.known_rank() || known_size() != other.known_size()) {
      return false;
    }
    if (!facts_->roster && !facts_->size) {
      return other.complete() && (!facts_->rank || self() == other.self());
    }
    if (complete() != other.complete() || required_count() != other.required_count()) return false;
    const Members ours = members();
    const Members theirs = other.members();
    if (ours.size() != theirs.size() || (!complete() && self() != other.self())) return false;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (ours[i] != theirs[i]) return false;
    }
    return true;
  }

  /// For the library's own use.
  const detail::GroupFacts& facts() const& { return *facts_; }
  void facts() const&& = delete;

 private:
  Member master_ports() const {
    return {.member_id = facts_->roster ? master().member_id : "0", .exposed_ports = facts_->master_exposes};
  }

  int known(const std::optional<int>& number, std::string_view what) const {
    if (!number) fail(what, "under MPI, jobmeta::group_from(communicator) finds it");
    return *number;
  }

  [[noreturn]] void fail(std::string_view what, std::string_view advice) const {
    if (complete()) {
      throw NoAnswerError(
          detail::cat({"the source \"", facts_->source, "\" does not tell the ", what, "; ", advice}));
    }
    constexpr std::size_t most_listed = 16;
    const detail::Roster& roster = *facts_->roster;
    std::string present;
    for (std::size_t i = 0; i < roster.order.size() && i <= most_listed; ++i) {
      detail::append_item(present, ", ", i < most_listed ? excerpt(roster.member(i).member_id) : "...");
    }
    throw NoAnswerError(
        detail::cat({"the group is incomplete, so the ", what, " cannot be told: ", roster.order.size(),
                     " of ", roster.required_count, " members are present (", present,
                     "); load the file again once all have joined"}));
  }

  std::shared_ptr<const detail::GroupFacts> facts_;
};

}  // namespace jobmeta::inline v0_2
