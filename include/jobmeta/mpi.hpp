#pragma once

#include <mpi.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/group.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

inline void check_mpi(int code, std::string_view call) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int size = 0;
  MPI_Error_string(code, text.data(), &size);
  throw Error(cat({call, " failed: ", std::string_view(text.data(), static_cast<std::size_t>(size))}));
}

/// The collective steps that group_from() takes on a communicator.
class Collective {
 public:
  explicit Collective(MPI_Comm communicator) : communicator_(communicator) {
    check_mpi(MPI_Comm_rank(communicator, &rank), "MPI_Comm_rank");
    check_mpi(MPI_Comm_size(communicator, &size), "MPI_Comm_size");
  }

  int rank = 0;
  int size = 0;

  std::string broadcast(std::string text, int root) const {
    int length = static_cast<int>(text.size());
    check_mpi(MPI_Bcast(&length, 1, MPI_INT, root, communicator_), "MPI_Bcast");
    text.resize(static_cast<std::size_t>(length));
    check_mpi(MPI_Bcast(text.data(), length, MPI_CHAR, root, communicator_), "MPI_Bcast");
    return text;
  }

  /// If any rank has a problem, throws the first such rank's on all of them.
  void raise_together(const std::string& problem) const {
    const int own = problem.empty() ? size : rank;
    int first = size;
    check_mpi(MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, communicator_), "MPI_Allreduce");
    if (first < size) throw InputError(cat({"rank ", first, ": ", broadcast(problem, first)}));
  }

  /// Every rank's `line`, which ends in a newline, in rank order.
  std::string gather_lines(const std::string& line) const {
    const int length = static_cast<int>(line.size());
    std::vector<int> lengths(static_cast<std::size_t>(size));
    check_mpi(MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, communicator_), "MPI_Allgather");
    std::vector<int> offsets;
    int total = 0;
    for (const int each : lengths) {
      if (each > INT_MAX - total) throw InputError("the host names of all ranks take over 2 GiB");
      offsets.push_back(total);
      total += each;
    }
    std::string all(static_cast<std::size_t>(total), '\0');
    check_mpi(MPI_Allgatherv(line.data(), length, MPI_CHAR, all.data(), lengths.data(), offsets.data(),
                             MPI_CHAR, communicator_),
              "MPI_Allgatherv");
    return all;
  }

 private:
  MPI_Comm communicator_;
};

inline void check_communicator(MPI_Comm communicator) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started == 0 || ended != 0) {
    throw ValueError("group_from() must be called between MPI_Init and MPI_Finalize");
  }
  if (communicator == MPI_COMM_NULL) throw ValueError("expected a communicator, found MPI_COMM_NULL");
  int is_inter = 0;
  check_mpi(MPI_Comm_test_inter(communicator, &is_inter), "MPI_Comm_test_inter");
  if (is_inter != 0) throw ValueError("expected a communicator, found an intercommunicator");
}

/// What the launcher says. MPI knows the ranks, so variables that contradict each other are only noted.
inline GroupFacts launcher_facts(const Environment& environment, std::vector<std::string>& notes) {
  try {
    return GroupAccess::facts(discover_core(environment));
  } catch (const Error& error) {
    notes.emplace_back(error.what());
    return {};
  }
}

/// A Valohai member or a torchrun worker may well be a world of one, but a task of any other launcher is not.
inline void refuse_split_world(const GroupFacts& launcher, const Collective& world) {
  const LaunchFacts& launch = launcher.launch;
  const bool is_framework_worker = launch.sets_torch_variables && !launch.is_hearsay;
  if (world.size > 1 || launch.size.value <= 1 || launcher.roster || is_framework_worker) return;
  throw InputError(cat({launcher.source, " started ", *launch.size.value,
                        " tasks, but MPI made each a world of one: this MPI does not speak the launcher's "
                        "protocol. With srun, pass --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH"}));
}

inline std::string processor_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> buffer{};
  int length = 0;
  check_mpi(MPI_Get_processor_name(buffer.data(), &length), "MPI_Get_processor_name");
  std::string name(buffer.data(), static_cast<std::size_t>(length));
  if (!is_host_name(name)) throw InputError("expected a host name from MPI, found " + excerpt(name));
  return name;
}

/// The port that this rank would listen on as the master. Parts of one world get ports of their own.
inline Port own_port(const LaunchFacts& launch, const Collective& group, const Collective& world) {
  const Port whole = launch.master_port.value.value_or(port_for(cat({::getpid()})));
  return group.size == world.size ? whole : port_for(cat({whole, ".", group.size, ".", world.rank}));
}

/// What this rank alone can tell, with itself as the master.
inline GroupFacts own_mpi_facts(const Environment& environment, const Collective& group, const Group* known) {
  GroupFacts own{.source = "mpi"};
  const GroupFacts launcher =
      known != nullptr ? GroupAccess::facts(*known) : launcher_facts(environment, own.notes);
  const Collective world(MPI_COMM_WORLD);
  refuse_split_world(launcher, world);
  own.name = launcher.name;
  own.allocation = launcher.allocation;
  own.master_exposes = launcher.master_exposes;
  const std::string host = processor_name();
  const std::string from_names = "MPI_Get_processor_name";
  own.launch = {.rank = {group.rank, "MPI_Comm_rank"},
                .size = {group.size, "MPI_Comm_size"},
                .local_rank = {.from = from_names},
                .local_size = {.from = from_names},
                .node_index = {.from = from_names},
                .host = {host},
                .hosts = {.from = from_names},
                .master_address = {host, from_names},
                .master_port = {own_port(launcher.launch, group, world), "rank 0's launch"}};
  apply_overrides(own, EnvironmentReader(environment));
  return own;
}

inline Group gather_group(MPI_Comm communicator, const Environment& environment, const Group* known) {
  check_communicator(communicator);
  const Collective group(communicator);
  GroupFacts facts;
  std::string problem;
  try {
    facts = own_mpi_facts(environment, group, known);
  } catch (const Error& error) {
    problem = error.what();
  }
  group.raise_together(problem);

  LaunchFacts& launch = facts.launch;
  launch.master_address.value = group.broadcast(*launch.master_address.value, 0);
  launch.master_port.value = parse_port(group.broadcast(cat({*launch.master_port.value}), 0));
  const std::string names = group.gather_lines(*launch.host.value + '\n');
  HostTally tally;
  std::vector<RankPlace> places;
  for (const std::string_view name : split(names, "\n")) places.push_back(tally.add(name));
  facts.place_ranks(tally.hosts(), Layout(std::move(places)));
  return GroupAccess::make(std::move(facts));
}

}  // namespace detail

/// The full Group of a communicator, with every rank's host, node index and local rank. Collective: all its
/// ranks must call it, and a fault on one is thrown on all. It never initialises or finalises MPI.
[[nodiscard]] inline Group group_from(MPI_Comm communicator,
                                      const Environment& environment = Environment::current()) {
  return detail::gather_group(communicator, environment, nullptr);
}

/// The same, with the name, allocation and port of `launch`. Pass discover() inside a Valohai task, whose
/// file this header cannot read.
[[nodiscard]] inline Group group_from(MPI_Comm communicator, const Group& launch) {
  return detail::gather_group(communicator, Environment::current(), &launch);
}

}  // namespace jobmeta::inline v0_2
