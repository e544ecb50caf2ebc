#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/exchange/detail/rounds.hpp"
#include "jobmeta/group/group.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {
struct ExchangeAccess;
}  // namespace detail

struct ExchangeOptions {
  /// How long each call, and the opening, waits for the other ranks.
  std::chrono::milliseconds time_limit = std::chrono::minutes(2);

  /// What is known of the launch already; by default, what discover_core() finds. Pass discover() where a
  /// file, or a source of your own, describes the job.
  std::optional<Group> launch{};

  Environment environment = Environment::current();
};

/// The ranks of one launch, which pass bytes to each other through their launcher or through MPI. It is meant
/// for the little that they need to find each other, and for one thread at a time.
///
/// All ranks must make the same calls in the same order. If one calls fail(), passes a bad argument or makes
/// another call than the rest, all throw the same error, and the exchange can go on. If the launcher fails or
/// the time limit passes, a call throws SchedulerError, and so does every later one.
class Exchange {
 public:
  /// With every rank's host, node index and local rank, and a master and port on which all agree.
  [[nodiscard]] Group group() const { return group_; }

  /// The `bytes` of the rank `root`. Those of the others are ignored.
  [[nodiscard]] std::string broadcast(TextView bytes, int root = 0) {
    return rounds().broadcast(bytes, root);
  }

  /// Every rank's `bytes`, in rank order.
  [[nodiscard]] std::vector<std::string> all_gather(TextView bytes) { return rounds().all_gather(bytes); }

  /// Returns once all ranks have called it.
  void barrier() { rounds().barrier(); }

  /// In place of the call that the others make, makes them and this rank throw an InputError with `problem`.
  /// If several fail, the lowest rank's problem counts.
  [[noreturn]] void fail(TextView problem) { rounds().fail(problem); }

  /// Takes leave of the launcher, as the destructor does. Returns whether MPI, or another exchange, is sure
  /// to start in this task afterwards: most launchers expect a task only once.
  bool close() { return rounds().take_channel()->close(); }

  /// Ends the exchange but, under PMI-1, not the conversation: it returns the descriptor, on which `cmd=init`
  /// has been said and the caller must see to `cmd=finalize`. Under Flux, which serves a task again, and
  /// under other protocols, it is close(), and returns nothing.
  [[nodiscard]] std::optional<int> release() { return rounds().take_channel()->release(); }

 private:
  friend struct detail::ExchangeAccess;
  Exchange(detail::Rounds open, const Group& group) : rounds_(std::move(open)), group_(group) {}

  detail::Rounds& rounds() {
    if (!rounds_.has_channel()) throw ValueError("this exchange is closed");
    return rounds_;
  }

  detail::Rounds rounds_;
  Group group_;
};

namespace detail {

struct ExchangeAccess {
  static Exchange make(Rounds rounds, const Group& group) { return {std::move(rounds), group}; }
};

}  // namespace detail
}  // namespace jobmeta::inline v0_2
