#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/descriptor.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/message.hpp"
#include "jobmeta/group/exchange/detail/deadline.hpp"

// PMI-1's lines of `name=value` words, as Flux's RFC 13 describes them.
namespace jobmeta::inline v0_2::detail {

/// Whether `descriptor` can be a launcher's. PMI_FD outlives the descriptor in many a child process, where
/// its number may come to stand for a file or a network connection.
inline bool is_local_socket(int descriptor) {
  sockaddr_storage peer{};
  socklen_t length = sizeof peer;
  return ::getpeername(descriptor, reinterpret_cast<sockaddr*>(&peer), &length) == 0 &&
         peer.ss_family == AF_UNIX;
}

/// One line from the launcher.
struct PmiAnswer {
  std::string line;

  std::optional<std::string_view> field(std::string_view name) const {
    for (std::string_view word : split(line)) {
      if (skip(word, name) && skip(word, "=")) return word;
    }
    return std::nullopt;
  }

  bool is_success() const { return field("rc").value_or("0") == "0"; }

  [[noreturn]] void fail(std::string_view expected) const {
    throw SchedulerError(cat({"expected ", expected, " from the launcher, found ", excerpt(line)}));
  }
};

/// Talks on a copy of the launcher's descriptor, since MPI may close the original.
class PmiConnection {
 public:
  explicit PmiConnection(int descriptor) : copy_(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) {
    if (!copy_.is_open()) throw SchedulerError("cannot use PMI_FD: " + system_message());
  }

  /// Whether the last request has had its answer, so that another can follow.
  bool is_ready() const { return is_ready_; }

  /// Sends one line, and returns the answer, which must be of the kind `expected`.
  PmiAnswer request(const std::string& line, std::string_view expected, const ExchangeDeadline& deadline) {
    is_ready_ = false;
    send(line + '\n', deadline);
    PmiAnswer answer{receive_line(deadline)};
    if (answer.field("cmd") != expected) answer.fail(cat({"cmd=", expected}));
    is_ready_ = true;
    return answer;
  }

 private:
  static constexpr std::size_t longest_line = 4096;

  void send(std::string_view text, const ExchangeDeadline& deadline) {
    while (!text.empty()) {
      const ssize_t count = ::send(copy_.number(), text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (count < 0) {
        wait_to_retry(POLLOUT, deadline);
      } else {
        text.remove_prefix(static_cast<std::size_t>(count));
      }
    }
  }

  /// The launcher speaks only when asked, so nothing follows the line.
  std::string receive_line(const ExchangeDeadline& deadline) {
    std::string line;
    std::array<char, longest_line> buffer;
    while (!line.ends_with('\n')) {
      const ssize_t count = ::recv(copy_.number(), buffer.data(), sizeof(buffer), MSG_DONTWAIT);
      if (count == 0) fail_closed();
      if (count < 0) {
        wait_to_retry(POLLIN, deadline);
      } else {
        line.append(buffer.data(), static_cast<std::size_t>(count));
      }
      if (line.size() > longest_line) PmiAnswer{line}.fail("a line of PMI-1");
    }
    line.pop_back();
    return line;
  }

  /// After a call that failed: throws if errno says that it always will.
  void wait_to_retry(short event, const ExchangeDeadline& deadline) const {
    if (errno == EPIPE || errno == ECONNRESET) fail_closed();
    if (errno != EAGAIN && errno != EINTR) throw SchedulerError("cannot use PMI_FD: " + system_message());
    if (deadline.has_passed()) deadline.fail();
    pollfd watched{copy_.number(), event, 0};
    ::poll(&watched, 1, deadline.milliseconds_left());
  }

  [[noreturn]] static void fail_closed() {
    throw SchedulerError(
        "the launcher has closed PMI_FD: the launch is ending, or MPI or an earlier exchange in this task "
        "has used it up");
  }

  Descriptor copy_;
  bool is_ready_ = true;
};

}  // namespace jobmeta::inline v0_2::detail
