#pragma once

#include "jobmeta/core/language.hpp"

#include <mpi.h>
#include <sched.h>

#include <array>
#include <chrono>
#include <climits>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/exchange.hpp"

// The Group and the Exchange of a communicator. Needs jobmeta::mpi.
namespace jobmeta::inline v0_2 {
namespace detail {

inline void check_mpi(int code, std::string_view call) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int size = 0;
  MPI_Error_string(code, text.data(), &size);
  throw SchedulerError(
      cat({call, " failed: ", std::string_view(text.data(), static_cast<std::size_t>(size))}));
}

/// Its collectives do not block, so that it can stop waiting.
class MpiChannel final : public RankChannel {
 public:
  explicit MpiChannel(MPI_Comm communicator) : communicator_(communicator) {
    check_mpi(MPI_Comm_rank(communicator, &rank_), "MPI_Comm_rank");
    check_mpi(MPI_Comm_size(communicator, &size_), "MPI_Comm_size");
  }

  /// A collective cannot be cancelled, so MPI keeps the buffers of one that has not ended.
  ~MpiChannel() override {
    if (request_ != MPI_REQUEST_NULL) static_cast<void>(buffers_.release());
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  std::vector<std::string> gather(std::string_view bytes, const ExchangeDeadline& deadline) override {
    *buffers_ = {.own = std::string(bytes), .length = static_cast<int>(bytes.size())};
    auto& [own, length, lengths, offsets, all] = *buffers_;
    lengths.resize(static_cast<std::size_t>(size_));
    finish(MPI_Iallgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, communicator_, &request_),
           "MPI_Iallgather", deadline);
    int total = 0;
    for (const int each : lengths) {
      if (each > INT_MAX - total) throw SchedulerError("the ranks' messages take over 2 GiB");
      offsets.push_back(total);
      total += each;
    }
    if (rank_ == 0) all.resize(static_cast<std::size_t>(total));
    finish(MPI_Igatherv(own.data(), length, MPI_CHAR, all.data(), lengths.data(), offsets.data(), MPI_CHAR, 0,
                        communicator_, &request_),
           "MPI_Igatherv", deadline);
    std::vector<std::string> parts;
    for (std::size_t i = 0; rank_ == 0 && i < lengths.size(); ++i) {
      parts.emplace_back(all.data() + offsets[i], static_cast<std::size_t>(lengths[i]));
    }
    return parts;
  }

  std::string spread(std::string bytes, const ExchangeDeadline& deadline) override {
    int& length = buffers_->length = static_cast<int>(bytes.size());
    std::string& all = buffers_->all = std::move(bytes);
    finish(MPI_Ibcast(&length, 1, MPI_INT, 0, communicator_, &request_), "MPI_Ibcast", deadline);
    all.resize(static_cast<std::size_t>(length));
    finish(MPI_Ibcast(all.data(), length, MPI_CHAR, 0, communicator_, &request_), "MPI_Ibcast", deadline);
    return std::move(all);
  }

 private:
  struct Buffers {
    std::string own{};
    int length = 0;
    std::vector<int> lengths{};
    std::vector<int> offsets{};
    std::string all{};
  };

  /// Waits for the collective that `call` has just started, with the result `code`.
  void finish(int code, std::string_view call, const ExchangeDeadline& deadline) {
    check_mpi(code, call);
    for (int is_done = 0;; ::sched_yield()) {
      check_mpi(MPI_Test(&request_, &is_done, MPI_STATUS_IGNORE), call);
      if (is_done != 0) return;
      if (deadline.has_passed()) deadline.fail();
    }
  }

  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 0;
  MPI_Request request_ = MPI_REQUEST_NULL;
  std::unique_ptr<Buffers> buffers_ = std::make_unique<Buffers>();
};

inline void check_communicator(MPI_Comm communicator) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started == 0 || ended != 0) {
    throw ValueError("a communicator can only be used between MPI_Init and MPI_Finalize");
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

/// A platform's node or a torchrun worker may well be a world of one, but a task of any other launcher is
/// not.
inline void refuse_split_world(const GroupFacts& launcher, const RankChannel& world) {
  const LaunchFacts& launch = launcher.launch;
  const bool is_framework_worker = launch.sets_torch_variables && !launch.is_hearsay;
  const bool may_be_alone = !launcher.is_from_launcher || launcher.roster || is_framework_worker;
  if (world.size() > 1 || launch.size.value <= 1 || may_be_alone) return;
  throw InputError(cat({launcher.source, " started ", *launch.size.value,
                        " tasks, but MPI made each a world of one: this MPI does not speak the launcher's "
                        "protocol. With srun, pass --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH"}));
}

inline Fact<std::string> processor_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> buffer{};
  int length = 0;
  check_mpi(MPI_Get_processor_name(buffer.data(), &length), "MPI_Get_processor_name");
  return {std::string(buffer.data(), static_cast<std::size_t>(length)), "MPI_Get_processor_name"};
}

/// What this rank alone can tell, with itself as the master.
inline GroupFacts own_mpi_facts(const Rounds& group, const ExchangeOptions& options) {
  std::vector<std::string> notes;
  const GroupFacts launcher =
      options.launch ? GroupAccess::facts(*options.launch) : launcher_facts(options.environment, notes);
  const MpiChannel world(MPI_COMM_WORLD);
  refuse_split_world(launcher, world);
  GroupFacts own = renumbered(launcher, {group.rank(), "MPI_Comm_rank"}, {group.size(), "MPI_Comm_size"},
                              processor_name());
  own.source = "mpi";
  own.notes = std::move(notes);
  // What a framework's launcher has set is about its own ranks.
  own.launch.sets_torch_variables = false;
  own.launch.given.clear();
  // Parts of one world get ports of their own.
  std::optional<Port>& port = own.launch.master_port.value;
  if (group.size() != world.size()) port = port_for(cat({*port, ".", group.size(), ".", world.rank()}));
  return own;
}

}  // namespace detail

/// An Exchange among the ranks of a communicator, which must outlive it. Collective. It never initialises or
/// finalises MPI.
[[nodiscard]] inline Exchange exchange_from(MPI_Comm communicator, const ExchangeOptions& options = {}) {
  detail::check_communicator(communicator);
  detail::Rounds rounds(std::make_unique<detail::MpiChannel>(communicator), options.time_limit);
  const Group group = detail::gather_group(rounds, options.environment,
                                           [&] { return detail::own_mpi_facts(rounds, options); });
  return detail::ExchangeAccess::make(std::move(rounds), group);
}

/// The full Group of a communicator, with every rank's host, node index and local rank. Collective: all its
/// ranks must call it, and a fault on one is thrown on all. Like MPI's own calls, it has no time limit.
[[nodiscard]] inline Group group_from(MPI_Comm communicator,
                                      const Environment& environment = Environment::current()) {
  return exchange_from(communicator,
                       {.time_limit = std::chrono::milliseconds::max(), .environment = environment})
      .group();
}

/// The same, with the name, allocation and port of `launch`. Pass discover() inside a Valohai task, whose
/// file this header cannot read.
[[nodiscard]] inline Group group_from(MPI_Comm communicator, const Group& launch) {
  return exchange_from(communicator, {.time_limit = std::chrono::milliseconds::max(), .launch = launch})
      .group();
}

}  // namespace jobmeta::inline v0_2
