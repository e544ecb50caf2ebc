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

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/exchange/detail/deadline.hpp"
#include "jobmeta/group/exchange/detail/rank_channel.hpp"

namespace jobmeta::inline v0_2::detail {

/// Every collective call is one round: each rank tells rank 0 what it is doing, and rank 0 answers all. So
/// one rank's fault, or a call that differs from the others', is known everywhere at once.
///
/// A message is a heading, a newline and bytes. The heading names the call, or the kind of fault.
class Rounds {
 public:
  Rounds(std::unique_ptr<RankChannel> channel, std::chrono::milliseconds time_limit)
      : channel_(std::move(channel)), time_limit_(time_limit) {}

  int rank() const { return channel_->rank(); }
  int size() const { return channel_->size(); }

  bool has_channel() const { return channel_ != nullptr; }
  std::unique_ptr<RankChannel> take_channel() { return std::move(channel_); }

  std::string broadcast(std::string_view bytes, int root) {
    const int last = size() - 1;
    if (root < 0 || root > last) fail_with(bad_value, cat({"root: expected 0 to ", last, ", found ", root}));
    if (rank() != root) bytes = {};
    check_size(bytes, limits::exchange_rank_bytes);
    return play(cat({"broadcast from rank ", root}), bytes, root);
  }

  std::vector<std::string> all_gather(std::string_view bytes) {
    const auto ranks = static_cast<std::size_t>(size());
    check_size(bytes, std::min(limits::exchange_rank_bytes, limits::exchange_bytes / ranks));
    const std::string packed = play("all_gather", bytes, std::nullopt);
    std::vector<std::string> all;
    for (std::string_view rest = packed; !rest.empty(); rest.remove_prefix(all.back().size())) {
      const std::size_t length = parse_integer<std::size_t>(take_until(rest, ':')).value_or(0);
      all.emplace_back(rest.substr(0, length));
    }
    return all;
  }

  void barrier() { play("barrier", {}, 0); }

  [[noreturn]] void fail(std::string_view problem) { fail_with(bad_input, problem); }

 private:
  static constexpr std::string_view bad_input = "InputError";
  static constexpr std::string_view bad_value = "ValueError";
  static constexpr std::size_t longest_problem = 1000;

  void check_size(std::string_view bytes, std::size_t most) {
    if (bytes.size() <= most) return;
    fail_with(bad_value, cat({bytes.size(), " bytes are over the limit of ", most, " for one rank"}));
  }

  [[noreturn]] void fail_with(std::string_view kind, std::string_view problem) {
    const std::string answer = ask(kind, whole_characters(problem, longest_problem), std::nullopt);
    std::string_view text = answer;
    const std::string_view first_kind = take_until(text, '\n');
    raise(first_kind, text);
  }

  [[noreturn]] static void raise(std::string_view kind, std::string_view problem) {
    if (kind == bad_value) throw ValueError(std::string(problem));
    throw InputError(std::string(problem));
  }

  static bool is_fault(std::string_view heading) { return heading == bad_input || heading == bad_value; }

  /// Returns the bytes of `speaker` or, without one, those of all ranks, each after its length and a colon.
  std::string play(std::string_view call, std::string_view bytes, std::optional<int> speaker) {
    const std::string answer = ask(call, bytes, speaker);
    std::string_view result = answer;
    const std::string_view heading = take_until(result, '\n');
    if (is_fault(heading)) raise(heading, result);
    return std::string(result);
  }

  std::string ask(std::string_view heading, std::string_view bytes, std::optional<int> speaker) {
    if (is_out_of_step_)
      throw SchedulerError("this exchange cannot go on, because an earlier call broke off");
    is_out_of_step_ = true;
    const ExchangeDeadline deadline(time_limit_);
    const std::vector<std::string> messages = channel_->gather(cat({heading, "\n", bytes}), deadline);
    std::string answer = channel_->spread(rank() == 0 ? answer_to(messages, speaker) : "", deadline);
    is_out_of_step_ = false;
    return answer;
  }

  /// Rank 0's answer: the first fault, else the first call that is unlike its own, else the call's result.
  static std::string answer_to(const std::vector<std::string>& messages, std::optional<int> speaker) {
    std::vector<std::string_view> bodies(messages.begin(), messages.end());
    std::vector<std::string_view> headings;
    for (std::string_view& body : bodies) {
      headings.push_back(take_until(body, '\n'));
      if (!is_fault(headings.back())) continue;
      return cat({headings.back(), "\nrank ", headings.size() - 1, ": ", body});
    }
    const std::string_view call = headings.front();
    const auto odd = std::find_if(headings.begin(), headings.end(), [&](auto each) { return each != call; });
    if (odd != headings.end()) {
      return cat(
          {bad_value, "\nrank ", odd - headings.begin(), " called ", *odd, ", but rank 0 called ", call});
    }
    std::string answer = cat({call, "\n"});
    if (speaker) return answer += bodies[static_cast<std::size_t>(*speaker)];
    for (const std::string_view body : bodies) append(answer, {body.size(), ":", body});
    return answer;
  }

  std::unique_ptr<RankChannel> channel_;
  std::chrono::milliseconds time_limit_;
  bool is_out_of_step_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
