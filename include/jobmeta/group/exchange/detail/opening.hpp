#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/discovery/discover_core.hpp"
#include "jobmeta/group/discovery/environment_reader.hpp"
#include "jobmeta/group/exchange/detail/gather_group.hpp"
#include "jobmeta/group/exchange/detail/pmi_channel.hpp"
#include "jobmeta/group/exchange/detail/rank_channel.hpp"
#include "jobmeta/group/exchange/exchange.hpp"

namespace jobmeta::inline v0_2::detail {

/// Opens an exchange with the launcher that numbered this process. Where launchers nest, or variables are
/// stale, others may be within reach too; they are told apart by their numbers.
class Opening {
 public:
  explicit Opening(const ExchangeOptions& options) : options_(options), in_(options.environment) {
    try {
      launch_ = options.launch ? *options.launch : discover_core(options.environment);
    } catch (const Error& error) {
      problem_ = error.what();  // The other ranks are waiting to hear of it.
    }
  }

  const EnvironmentReader& in() const { return in_; }

  bool fits_rank(int rank) const { return problem_ || launch_.known_rank() == rank; }
  bool fits_size(int size) const { return launch_.known_size().value_or(size) == size; }

  /// The exchange that needs no other library, if there is one: that of a lone process, or PMI-1's.
  std::optional<Exchange> without_library() const {
    if (launch_.known_size() == 1) {
      return ExchangeAccess::make(Rounds(std::make_unique<LoneChannel>(), options_.time_limit), launch_);
    }
    const std::optional<int> descriptor = in_.index("PMI_FD").value;
    if (!descriptor || !is_local_socket(*descriptor)) return std::nullopt;
    const std::optional<int> rank = in_.index("PMI_RANK").value;
    const std::optional<int> size = in_.count("PMI_SIZE").value;
    if (!rank || !size || *rank >= *size || !fits_rank(*rank) || !fits_size(*size)) return std::nullopt;
    return over(std::make_unique<PmiChannel>(*descriptor, *rank, *size, in_.text("FLUX_JOB_ID"),
                                             ExchangeDeadline(options_.time_limit)),
                "PMI-1");
  }

  bool offers_pmix() const {
    const std::optional<int> rank = in_.index("PMIX_RANK").value;
    return rank && in_.has("PMIX_NAMESPACE") && fits_rank(*rank);
  }

  Exchange over(std::unique_ptr<RankChannel> channel, const std::string& protocol) const {
    Rounds rounds(std::move(channel), options_.time_limit);
    if (problem_) rounds.fail(*problem_);
    const Group group = gather_group(rounds, options_.environment, [&] {
      const GroupFacts& known = GroupAccess::facts(launch_);
      GroupFacts own = renumbered(known, {rounds.rank(), protocol}, {rounds.size(), protocol},
                                  {own_host(known.launch), protocol});
      if (known.launch.master_address) own.launch.master_address = known.launch.master_address;
      if (known.launch.master_port) own.launch.master_port = known.launch.master_port;
      own.notes.clear();  // They are about what was not known.
      return own;
    });
    return ExchangeAccess::make(std::move(rounds), group);
  }

  /// Throws what discovery threw, or else a NoAnswerError with `reason`.
  [[noreturn]] void refuse(std::string_view reason) const {
    if (problem_) throw InputError(*problem_);
    throw NoAnswerError(cat({"cannot ask the launcher: ", reason}));
  }

  [[noreturn]] void refuse_unserved() const {
    refuse(cat({"the source \"", launch_.source(),
                "\" offers this process neither PMI-1 nor PMIx; srun does with --mpi=pmi2 or --mpi=pmix"}));
  }

 private:
  /// The system's name, as under MPI, because Hydra's can be that of another host. An address that the
  /// launcher reached this host by is kept, since the name may then be unknown elsewhere.
  std::optional<std::string> own_host(const LaunchFacts& launch) const {
    const std::string stated = launch.host.value.value_or("");
    return is_ip_address(stated) && !is_loopback(stated) ? stated : options_.environment.host_name();
  }

  const ExchangeOptions& options_;
  EnvironmentReader in_;
  Group launch_;
  std::optional<std::string> problem_;
};

}  // namespace jobmeta::inline v0_2::detail
