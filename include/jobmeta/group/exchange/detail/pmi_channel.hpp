#pragma once

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/group/exchange/detail/deadline.hpp"
#include "jobmeta/group/exchange/detail/pmi_connection.hpp"
#include "jobmeta/group/exchange/detail/store_channel.hpp"

namespace jobmeta::inline v0_2::detail {

/// PMI-1, as Hydra, Flux and `srun --mpi=pmi2` serve it. Its values are short words, so bytes travel in
/// hexadecimal pieces, each of which starts with a mark that says whether more follow.
class PmiChannel final : public StoreChannel {
 public:
  /// `flux_job` is FLUX_JOB_ID, which may be stale or belong to an outer launch.
  PmiChannel(int descriptor, int own_rank, int ranks, std::string_view flux_job,
             const ExchangeDeadline& deadline)
      : connection_(descriptor), descriptor_(descriptor), rank_(own_rank), size_(ranks) {
    require("cmd=init pmi_version=1 pmi_subversion=1", "response_to_init", deadline);

    const PmiAnswer maxes = require("cmd=get_maxes", "maxes", deadline);
    const auto longest = parse_integer<std::size_t>(maxes.field("vallen_max").value_or(""));
    if (longest.value_or(0) < 4) maxes.fail("vallen_max");
    // The mark and a final NUL count too.
    piece_bytes_ = std::min((*longest - 2) / 2, most_piece_bytes);

    const PmiAnswer named = require("cmd=get_my_kvsname", "my_kvsname", deadline);
    store_ = named.field("kvsname").value_or("");
    if (store_.empty()) named.fail("kvsname");
    is_flux_ = store_ == flux_job;  // Flux names the store after the job.
  }

  ~PmiChannel() override { take_leave(); }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  /// Only a launcher that goes on serving this task answers a second time.
  bool close() override {
    const bool is_served = take_leave() && take_leave();
    is_ours_ = false;
    return is_served;
  }

  /// Flux serves a task again, and ends the job if a farewell comes after the task has exited.
  std::optional<int> release() override {
    if (is_flux_) take_leave();
    is_ours_ = false;
    return is_flux_ ? std::nullopt : std::optional(descriptor_);
  }

 private:
  static constexpr char more_follow = 'm';
  static constexpr char last = 'z';
  static constexpr std::size_t most_piece_bytes = 320;  // Hydra's whole lines have at most 1024 characters.

  void put(const std::string& name, std::string_view bytes, const ExchangeDeadline& deadline) override {
    constexpr std::string_view digits = "0123456789abcdef";
    for (int index = 0; index == 0 || !bytes.empty(); ++index) {
      const std::string_view piece = bytes.substr(0, piece_bytes_);
      bytes.remove_prefix(piece.size());
      std::string line = cat({"cmd=put kvsname=", store_, " key=", name, "-", index, " value="});
      line += bytes.empty() ? last : more_follow;
      for (const char c : piece) {
        const std::size_t byte = static_cast<unsigned char>(c);
        line += {digits[byte / 16], digits[byte % 16]};
      }
      require(line, "put_result", deadline);
    }
  }

  void fence(const ExchangeDeadline& deadline) override {
    require("cmd=barrier_in", "barrier_out", deadline);
  }

  std::optional<std::string> get(int /*owner*/, const std::string& name,
                                 const ExchangeDeadline& deadline) override {
    std::string bytes;
    for (int index = 0;; ++index) {
      const PmiAnswer answer = connection_.request(
          cat({"cmd=get kvsname=", store_, " key=", name, "-", index}), "get_result", deadline);
      if (!answer.is_success()) return std::nullopt;
      if (append_piece(bytes, answer) == last) return bytes;
    }
  }

  /// Returns the piece's mark.
  static char append_piece(std::string& bytes, const PmiAnswer& answer) {
    const std::string_view value = answer.field("value").value_or("");
    if (value.size() % 2 == 0 || (value[0] != more_follow && value[0] != last)) answer.fail("a rank's bytes");
    for (std::size_t at = 1; at < value.size(); at += 2) {
      unsigned char byte = 0;
      const char* end = value.data() + at + 2;
      if (std::from_chars(value.data() + at, end, byte, 16).ptr != end) answer.fail("a rank's bytes");
      bytes += static_cast<char>(byte);
    }
    return value[0];
  }

  PmiAnswer require(const std::string& line, std::string_view expected, const ExchangeDeadline& deadline) {
    PmiAnswer answer = connection_.request(line, expected, deadline);
    if (!answer.is_success()) answer.fail("rc=0");
    return answer;
  }

  /// Hydra ends the whole launch when a task that has spoken to it exits without this. Returns whether the
  /// launcher answered.
  bool take_leave() noexcept {
    if (!is_ours_ || !connection_.is_ready()) return false;
    try {
      require("cmd=finalize", "finalize_ack", ExchangeDeadline(std::chrono::seconds(10)));
      return true;
    } catch (...) {
      return false;
    }
  }

  PmiConnection connection_;
  int descriptor_;
  int rank_;
  int size_;
  std::string store_;
  std::size_t piece_bytes_ = 0;
  bool is_flux_ = false;
  bool is_ours_ = true;
};

}  // namespace jobmeta::inline v0_2::detail
