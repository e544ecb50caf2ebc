#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/group/exchange/detail/deadline.hpp"

namespace jobmeta::inline v0_2::detail {

/// Carries bytes from all ranks to rank 0, and back. Its calls throw SchedulerError.
class RankChannel {
 public:
  RankChannel() = default;
  RankChannel(const RankChannel&) = delete;
  RankChannel& operator=(const RankChannel&) = delete;
  virtual ~RankChannel() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  /// On rank 0, every rank's bytes in rank order; elsewhere nothing.
  virtual std::vector<std::string> gather(std::string_view bytes, const ExchangeDeadline& deadline) = 0;

  /// Rank 0's bytes. One call of this follows each gather().
  virtual std::string spread(std::string bytes, const ExchangeDeadline& deadline) = 0;

  /// As Exchange::close() and Exchange::release(). Only a channel with a descriptor needs to act.
  virtual bool close() { return true; }
  virtual std::optional<int> release() { return std::nullopt; }
};

/// For a group of one.
class LoneChannel final : public RankChannel {
 public:
  int rank() const override { return 0; }
  int size() const override { return 1; }

  std::vector<std::string> gather(std::string_view bytes, const ExchangeDeadline& /*deadline*/) override {
    return {std::string(bytes)};
  }

  std::string spread(std::string bytes, const ExchangeDeadline& /*deadline*/) override { return bytes; }
};

}  // namespace jobmeta::inline v0_2::detail
