#pragma once

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/file.hpp"

#ifdef __APPLE__
extern "C" char** environ;
#endif

namespace jobmeta::inline v0_2::detail {

inline void sleep_for(std::chrono::milliseconds pause) {
  ::poll(nullptr, 0, static_cast<int>(pause.count()));
}

/// A nameless file. Unlike a pipe it cannot fill up, raise SIGPIPE, or be held open by a daemon.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view content = {}) : file_(open()) {
    if (!file_.is_open() || !write_all(number(), content) || ::lseek(number(), 0, SEEK_SET) != 0) {
      throw SchedulerError("cannot write a temporary file: " + system_message());
    }
  }

  int number() const { return file_.number(); }

  std::string content(std::string_view origin) const {
    ::lseek(number(), 0, SEEK_SET);
    return read_descriptor(number(), origin, limits::group_file_bytes, Content::any);
  }

 private:
  // Above the standard descriptors, which the host program may have closed.
  static int open() {
    std::FILE* stream = std::tmpfile();
    if (stream == nullptr) return -1;
    const int number = ::fcntl(::fileno(stream), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    static_cast<void>(std::fclose(stream));
    return number;
  }

  Descriptor file_;
};

/// A program was started, but how it ended is not known.
class NoOutcome : public SchedulerError {
 public:
  using SchedulerError::SchedulerError;
};

/// What a program did.
struct Outcome {
  std::string program;
  int status = 0;  // 128 plus the signal's number if one ended it.
  std::string output;
  std::string errors;

  bool ok() const { return status == 0; }
  bool says(std::string_view phrase) const { return contains(output, phrase) || contains(errors, phrase); }

  std::string words() const {
    constexpr std::size_t longest = 4000;
    const std::string all(trim(cat({trim(errors), "\n", trim(output)})));
    return all.empty() ? "(no message)" : all.substr(all.size() > longest ? all.size() - longest : 0);
  }

  std::string failure() const { return cat({program, " failed with status ", status, ": ", words()}); }

  /// The output. Throws SchedulerError with the program's own message if it failed.
  std::string checked() const {
    if (!ok()) throw SchedulerError(failure());
    return output;
  }
};

/// Starts a program with `standard_files` as its descriptors 0, 1 and so on.
inline pid_t spawn(std::vector<std::string> command, std::initializer_list<int> standard_files) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int target = STDIN_FILENO;
  for (const int file : standard_files) ::posix_spawn_file_actions_adddup2(&actions, file, target++);
  pid_t child = 0;
  const int failure = ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw SchedulerError(cat({"cannot run ", command[0], ": ", system_message(failure)}));
  return child;
}

/// Runs a program from PATH, without a shell. Past `limit` it is killed. Messages call it `name`.
inline Outcome run_program(const std::vector<std::string>& command, std::string_view input,
                           std::chrono::milliseconds limit, const std::string& name) {
  const ScratchFile in(input);
  const ScratchFile out;
  const ScratchFile err;
  const pid_t child = spawn(command, {in.number(), out.number(), err.number()});
  const auto start = std::chrono::steady_clock::now();
  int status = 0;
  bool timed_out = false;
  for (pid_t ended = 0; ended != child;) {
    const auto elapsed =
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    ended = ::waitpid(child, &status, WNOHANG);
    if (ended < 0 && errno != EINTR) throw NoOutcome(cat({"cannot wait for ", name, ": ", system_message()}));
    if (ended != 0) continue;
    if (elapsed >= limit) timed_out = ::kill(child, SIGKILL) == 0;
    sleep_for(elapsed / 50 + std::chrono::milliseconds(1));
  }
  Outcome outcome{name, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.content(name),
                  err.content(name)};
  if (timed_out) {
    throw NoOutcome(
        cat({name, " did not finish within the time limit of ", limit.count(), " ms: ", outcome.words()}));
  }
  return outcome;
}

}  // namespace jobmeta::inline v0_2::detail
