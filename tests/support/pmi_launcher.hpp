#pragma once

#include <sys/socket.h>

#include <array>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <jobmeta/exchange.hpp>

#include "support/groups.hpp"

namespace test {

/// A stand-in for a launcher that speaks PMI-1, with a thread for each rank's socket. Like the real ones, it
/// takes only short words, refuses a key twice, and shows a value only after the next barrier.
class PmiLauncher {
 public:
  /// One rank on each of `hosts`.
  explicit PmiLauncher(Strings hosts) : hosts_(std::move(hosts)) {
    for (std::size_t rank = 0; rank < hosts_.size(); ++rank) {
      std::array<int, 2> pair{};
      REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM, 0, pair.data()) == 0);
      ranks_ends_.emplace_back(pair[0]);
      servers_.emplace_back([this, end = pair[1]] { serve(jobmeta::detail::Descriptor(end)); });
    }
  }
  PmiLauncher(const PmiLauncher&) = delete;
  PmiLauncher& operator=(const PmiLauncher&) = delete;

  ~PmiLauncher() {
    ranks_ends_.clear();
    {
      const std::lock_guard lock(mutex_);
      is_ending_ = true;
    }
    changed_.notify_all();
    for (std::thread& server : servers_) server.join();
  }

  bool hangs_up_after_finalize = true;

  jobmeta::ExchangeOptions options(std::size_t rank, std::string_view more_variables = "") const {
    return {.environment = environment(cat({"PMI_RANK=", rank, " PMI_SIZE=", hosts_.size(),
                                            " PMI_FD=", ranks_ends_[rank].number(), " ", more_variables}))
                               .set_host_name(hosts_[rank])};
  }

  /// Runs `program(rank)` on all ranks at once. Returns what each returned, or the message that it threw.
  template <class Program>
  Strings launch(const Program& program) const {
    Strings results(hosts_.size());
    std::vector<std::thread> ranks;
    for (std::size_t rank = 0; rank < hosts_.size(); ++rank) {
      ranks.emplace_back([&, rank] {
        const auto error = error_of<jobmeta::Error>([&] { results[rank] = program(rank); });
        if (error) results[rank] = error->what();
      });
    }
    for (std::thread& rank : ranks) rank.join();
    return results;
  }

  /// How often `command` has been requested.
  int count(const std::string& command) {
    const std::lock_guard lock(mutex_);
    return counts_[command];
  }

 private:
  static constexpr std::size_t longest_value = 63;

  void serve(const jobmeta::detail::Descriptor& end) {
    std::string line;
    for (char c = 0; ::read(end.number(), &c, 1) == 1;) {
      if (c != '\n') {
        line += c;
        continue;
      }
      const std::string reply = answer(environment(line)) + '\n';
      ::send(end.number(), reply.data(), reply.size(), MSG_NOSIGNAL);
      if (line == "cmd=finalize" && hangs_up_after_finalize) return;
      line.clear();
    }
  }

  std::string answer(const jobmeta::Environment& request) {
    const std::string command(request.get("cmd").value_or(""));
    const std::string key(request.get("key").value_or(""));
    const std::string value(request.get("value").value_or(""));
    std::unique_lock lock(mutex_);
    ++counts_[command];
    if (command == "init") return "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0";
    if (command == "get_maxes") return cat({"cmd=maxes keylen_max=64 vallen_max=", longest_value + 1});
    if (command == "get_my_kvsname") return "cmd=my_kvsname kvsname=store";
    if (command == "finalize") return "cmd=finalize_ack";
    if (command == "put") {
      const bool is_stored =
          value.size() <= longest_value && !visible_.contains(key) && pending_.emplace(key, value).second;
      return is_stored ? "cmd=put_result rc=0" : "cmd=put_result rc=-1";
    }
    if (command == "get") {
      return visible_.contains(key) ? "cmd=get_result rc=0 value=" + visible_[key]
                                    : "cmd=get_result rc=-1 value=unknown";
    }
    const int before = barriers_;
    if (++waiting_ == hosts_.size()) {
      visible_.merge(pending_);
      waiting_ = 0;
      ++barriers_;
      changed_.notify_all();
    }
    changed_.wait(lock, [&] { return barriers_ != before || is_ending_; });
    return "cmd=barrier_out";
  }

  Strings hosts_;
  std::deque<jobmeta::detail::Descriptor> ranks_ends_;
  std::vector<std::thread> servers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::string> pending_;
  std::map<std::string, std::string> visible_;
  std::map<std::string, int> counts_;
  std::size_t waiting_ = 0;
  int barriers_ = 0;
  bool is_ending_ = false;
};

}  // namespace test
