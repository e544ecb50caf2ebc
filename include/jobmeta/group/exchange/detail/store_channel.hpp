#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/exchange/detail/deadline.hpp"
#include "jobmeta/group/exchange/detail/rank_channel.hpp"

namespace jobmeta::inline v0_2::detail {

/// A channel through the store of keys and values that a launcher keeps for its ranks. Only rank 0 reads what
/// each has put, so the launcher's work grows with the number of ranks, and not with its square.
class StoreChannel : public RankChannel {
 public:
  std::vector<std::string> gather(std::string_view bytes, const ExchangeDeadline& deadline) final {
    if (!session_) session_ = first_unused_session(deadline);
    if (rank() != 0) put(key(*session_, round_, rank()), bytes, deadline);
    fence(deadline);
    if (rank() != 0) return {};
    std::vector<std::string> all{std::string(bytes)};
    for (int other = 1; other < size(); ++other) all.push_back(value_from(other, deadline));
    return all;
  }

  std::string spread(std::string bytes, const ExchangeDeadline& deadline) final {
    if (rank() == 0) put(key(*session_, round_, 0), bytes, deadline);
    fence(deadline);
    if (rank() != 0) bytes = value_from(0, deadline);
    let_all_read(deadline);
    ++round_;
    return bytes;
  }

 private:
  virtual void put(const std::string& name, std::string_view bytes, const ExchangeDeadline& deadline) = 0;

  /// Waits for all ranks. Then each can get what any has put.
  virtual void fence(const ExchangeDeadline& deadline) = 0;

  /// What `owner` has put under `name`, or nothing. A rank that asks for its own is told at once.
  virtual std::optional<std::string> get(int owner, const std::string& name,
                                         const ExchangeDeadline& deadline) = 0;

  /// Ends a round. It must wait for all ranks if values can vanish with the rank that put them.
  virtual void let_all_read(const ExchangeDeadline& /*deadline*/) {}

  static std::string key(int session, int round, int owner) {
    return cat({"jobmeta-", session, "-", round, "-", owner});
  }

  /// The store outlives this program and cannot change a value, so each exchange of a launch needs new keys.
  /// All ranks count alike, since each puts one value in the first round.
  int first_unused_session(const ExchangeDeadline& deadline) {
    int session = 0;
    while (get(rank(), key(session, 0, rank()), deadline)) ++session;
    return session;
  }

  std::string value_from(int owner, const ExchangeDeadline& deadline) {
    std::optional<std::string> value = get(owner, key(*session_, round_, owner), deadline);
    if (value) return *std::move(value);
    throw SchedulerError(cat({"the launcher has nothing from rank ", owner,
                              "; that rank may be starting MPI instead of taking part"}));
  }

  std::optional<int> session_;
  int round_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
