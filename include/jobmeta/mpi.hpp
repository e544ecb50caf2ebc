#pragma once

#include <mpi.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstddef>
#include <string>
#include <string_view>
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

/// What this rank alone can tell.
/// MPI knows the ranks, so variables that contradict each other are only noted.
inline GroupFacts own_mpi_facts(const Environment& environment, const Collective& group, const Group* known) {
  GroupFacts launch;
  Finding found(environment, nullptr);
  try {
    const Group discovered = known != nullptr ? *known : discover_core(environment);
    launch = discovered.facts();
  } catch (const Error& error) {
    found.notes.emplace_back(error.what());
  }
  const Collective world(MPI_COMM_WORLD);
  if (world.size == 1 && launch.size > 1 && !launch.roster && !environment.has("TORCHELASTIC_RUN_ID")) {
    throw InputError(cat(
        {launch.source, " started ", *launch.size,
         " tasks, but MPI made each a world of one: this MPI does not "
         "speak the launcher's protocol. With srun, pass --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH"}));
  }
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  check_mpi(MPI_Get_processor_name(name.data(), &length), "MPI_Get_processor_name");
  found.host = std::string(name.data(), static_cast<std::size_t>(length));
  if (!is_host_name(*found.host)) {
    throw InputError(cat({"expected a host name from MPI, found ", excerpt(*found.host)}));
  }
  found.source = "mpi";
  found.name = launch.name;
  found.allocation = launch.allocation;
  found.rank = group.rank;
  found.size = group.size;
  found.origins = {{"rank", "MPI_Comm_rank"}, {"size", "MPI_Comm_size"}, {"master_port", "rank 0's launch"}};
  for (const char* fact : {"local_rank", "local_size", "node_index", "hosts", "master_addr"}) {
    found.credit(fact, "MPI_Get_processor_name");
  }
  found.master_address = found.host;
  found.master_exposes = launch.master_exposes;
  found.listen_port = launch.listen_port ? *launch.listen_port : port_for(cat({::getpid()}));
  // Parts of one world get ports of their own.
  if (group.size != world.size) {
    found.listen_port = port_for(cat({*found.listen_port, ".", group.size, ".", world.rank}));
  }
  found.read_master("JOBMETA_USE_MASTER_ADDR", "JOBMETA_USE_MASTER_PORT");
  return std::move(static_cast<GroupFacts&>(found));
}

inline Group gather_group(MPI_Comm communicator, const Environment& environment, const Group* launch) {
  check_communicator(communicator);
  const Collective group(communicator);
  GroupFacts facts;
  std::string problem;
  try {
    facts = own_mpi_facts(environment, group, launch);
  } catch (const Error& error) {
    problem = error.what();
  }
  group.raise_together(problem);

  facts.master_address = group.broadcast(*facts.master_address, 0);
  facts.listen_port = parse_port(group.broadcast(cat({*facts.listen_port}), 0));
  const std::string names = group.gather_lines(*facts.host + '\n');
  HostTally tally;
  std::vector<Place> places;
  for (std::string_view rest = names; !rest.empty();) places.push_back(tally.add(take_until(rest, '\n')));
  facts.place_ranks(tally.hosts(), Layout(std::move(places)));
  return Group(std::move(facts));
}

}  // namespace detail

/// The full Group of a communicator, with every rank's host, node index and local rank. Collective: all its
/// ranks must call it, and a fault on one is thrown on all. It never initialises or finalises MPI.
inline Group group_from(MPI_Comm communicator, const Environment& environment = Environment::current()) {
  return detail::gather_group(communicator, environment, nullptr);
}

/// The same, with the name, allocation and port of `launch`. Pass discover() inside a Valohai task, whose
/// file this header cannot read.
inline Group group_from(MPI_Comm communicator, const Group& launch) {
  return detail::gather_group(communicator, Environment::current(), &launch);
}

}  // namespace jobmeta::inline v0_2
