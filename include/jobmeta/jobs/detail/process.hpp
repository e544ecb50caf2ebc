#pragma once

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/script/connection.hpp"

#ifdef __APPLE__
extern "C" char** environ;
#endif

namespace jobmeta::inline v0_2::detail {

using Deadline = std::chrono::steady_clock::time_point;

/// A failure that asking again will not mend.
class LastingError : public SchedulerError {
 public:
  using SchedulerError::SchedulerError;
};

/// A pair of sockets between us and a child. Unlike a pipe, it can be written without the risk of SIGPIPE.
class Channel {
 public:
  Channel() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw failure();
    const Descriptor first(ends[0]);
    const Descriptor second(ends[1]);
    // The copies lie above the standard descriptors, which the host program may have closed.
    ours_.emplace(::fcntl(first.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    theirs_.emplace(::fcntl(second.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (!ours_->is_open() || !theirs_->is_open()) throw failure();
  }

  /// Negative once the other side has closed.
  int ours() const { return ours_ ? ours_->number() : -1; }
  int theirs() const { return theirs_->number(); }
  void close_theirs() { theirs_.reset(); }

  /// Tells the other side that nothing more will come, even if a fork of the host holds a copy of our end.
  void finish() const { ::shutdown(ours(), SHUT_WR); }

  /// Removes from `text` what could be sent at once, or all of it if nobody reads any more.
  void send_some(std::string_view& text) const {
    const ssize_t count = ::send(ours(), text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
      text.remove_prefix(static_cast<std::size_t>(count));
    } else if (!is_passing(errno)) {
      text = {};
    }
  }

  void receive_some(std::string& text) {
    std::array<char, 65536> buffer;
    const ssize_t count = ::recv(ours(), buffer.data(), sizeof(buffer), MSG_DONTWAIT);
    if (count > 0) {
      text.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || !is_passing(errno)) {
      ours_.reset();
    }
  }

 private:
  static bool is_passing(int code) { return code == EAGAIN || code == EINTR; }
  static SchedulerError failure() { return SchedulerError("cannot start a program: " + system_message()); }

  std::optional<Descriptor> ours_;
  std::optional<Descriptor> theirs_;
};

/// Whether a child gets none of our descriptors and can be waited for, as far as can be told beforehand.
inline bool can_run_plain_child() {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
  struct sigaction present {};
  ::sigaction(SIGCHLD, nullptr, &present);
  return present.sa_handler == SIG_DFL && (present.sa_flags & SA_NOCLDWAIT) == 0;
#else
  return false;
#endif
}

/// The reading end of a pipe that holds all of `text`; negative if that does not fit. A site's wrapper may
/// open /dev/stdin, which a socket does not allow.
inline int filled_pipe([[maybe_unused]] std::string_view text) {
#ifdef __linux__
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return -1;
  const Descriptor reading(ends[0]);
  const Descriptor writing(ends[1]);
  if (::fcntl(writing.number(), F_SETFL, O_NONBLOCK) == 0 && write_all(writing.number(), text)) {
    return ::fcntl(reading.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  }
#endif
  return -1;
}

/// A child that we talk to. It starts with no signal blocked or ignored.
class Process {
 public:
  /// With a group of its own, kill() ends its children too, but it cannot read from the terminal.
  enum class Group { own, shared };

  /// With an `input` descriptor, it reads that and not what we send.
  Process(Command command, Group group, char* const* environment = environ, std::optional<int> input = {})
      : group_(group) {
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, input.value_or(input_.theirs()), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output_.theirs(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, errors_.theirs(), STDERR_FILENO);
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
    ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
#endif

    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    const int group_flag = group == Group::own ? POSIX_SPAWN_SETPGROUP : 0;
    ::posix_spawnattr_setflags(
        &attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | group_flag));

    const int failure =
        ::posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environment);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
      const std::string message = cat({"cannot run ", command[0], ": ", system_message(failure)});
      if (failure == ENOENT) throw LastingError(message);
      throw SchedulerError(message);
    }
    for (Channel* channel : {&input_, &output_, &errors_}) channel->close_theirs();
  }

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Gives the child a moment to end by itself, so that ssh closes its connection in good order.
  ~Process() {
    if (id_ == 0) return;
    input_.finish();
    pollfd closing{output_.ours(), POLLIN, 0};
    if (is_open()) ::poll(&closing, 1, 500);
    end(id_);
  }

  void kill() { end(group_ == Group::own ? -id_ : id_); }

  /// Whether it has ended. `status` is then as a shell gives it, unless the host program reaped it first.
  bool has_ended(std::optional<int>& status) {
    int raw = 0;
    const pid_t ended = ::waitpid(id_, &raw, WNOHANG);
    if (ended == 0) return false;
    if (ended == id_) status = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    id_ = 0;
    return true;
  }

  bool is_open() const { return output_.ours() >= 0; }

  /// Waits for any progress: sends the start of `input`, and appends what has arrived. False if there is none
  /// to be had.
  bool exchange(std::string_view& input, std::string& output, std::string& errors, Deadline deadline) {
    using std::chrono::milliseconds;
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    const milliseconds patience = std::clamp(left, milliseconds(0), milliseconds(60000));
    std::array<pollfd, 3> files{{{input.empty() ? -1 : input_.ours(), POLLOUT, 0},
                                 {output_.ours(), POLLIN, 0},
                                 {errors_.ours(), POLLIN, 0}}};
    const int ready = ::poll(files.data(), files.size(), static_cast<int>(patience.count()));
    if (ready <= 0) return ready < 0 && errno == EINTR;
    if (files[0].revents != 0) input_.send_some(input);
    if (files[1].revents != 0) output_.receive_some(output);
    // Its last words may have come after poll() looked.
    if (files[2].revents != 0 || !is_open()) errors_.receive_some(errors);
    return true;
  }

 private:
  void end(pid_t target) {
    // Once the host program has reaped the child, its id may be another process's.
    if (id_ != 0 && ::waitpid(id_, nullptr, WNOHANG) == 0) {
      ::kill(target, SIGKILL);
      while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    }
    id_ = 0;
  }

  Channel input_;
  Channel output_;
  Channel errors_;
  Group group_;
  pid_t id_ = 0;
};

}  // namespace jobmeta::inline v0_2::detail
