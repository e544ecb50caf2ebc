// Hydra and Slurm expect one conversation in PMI-1 from a task, and `exec` cannot know whether its program
// will want one for MPI. If ours were ended, they would hang up, and MPI could not start. If it were left
// open, Slurm would not answer MPI's greeting, and Hydra would kill all ranks when the first without MPI
// exits.
//
// So a small process stands in between. It answers the program's greeting itself and passes on all the rest,
// or ends the conversation if the program never spoke.
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <string_view>
#include <system_error>

#include "ask.hpp"

namespace cli {
namespace {

/// What has arrived; empty once the other end is closed.
std::string receive(int descriptor) {
  std::array<char, 4096> buffer{};
  const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
  return {buffer.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

/// With all signals blocked, a write is whole or fails.
bool pass(std::string_view text, int descriptor) {
  return !text.empty() && ::write(descriptor, text.data(), text.size()) == std::ssize(text);
}

void relay(int launcher, int program) {
  std::string greeting;
  bool is_greeted = false;
  std::array<pollfd, 2> ends{{{launcher, POLLIN, 0}, {program, POLLIN, 0}}};
  while (::poll(ends.data(), ends.size(), -1) > 0) {
    if (ends[0].revents != 0 && !pass(receive(launcher), program)) return;
    if (ends[1].revents == 0) continue;
    const std::string text = receive(program);
    if (is_greeted) {
      if (!pass(text, launcher)) return;
    } else if (text.empty()) {
      if (pass("cmd=finalize\n", launcher)) receive(launcher);
      return;
    } else if ((greeting += text).ends_with('\n')) {
      // The launcher has been told version 1, so a program that wants another is refused, and told so.
      is_greeted = greeting.find("pmi_version=1") != std::string::npos;
      pass(std::string("cmd=response_to_init rc=") + (is_greeted ? "0" : "-1") +
               " pmi_version=1 pmi_subversion=1\n",
           program);
      greeting.clear();
    }
  }
}

/// The relay must outlast a signal to the whole task, and must not keep the launcher waiting for its output.
[[noreturn]] void become_relay(int launcher, int program) {
  sigset_t all;
  sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (standard != launcher && standard != program) ::close(standard);
  }
  relay(launcher, program);
  ::_exit(0);
}

[[noreturn]] void fail_to_relay(int code) {
  throw std::system_error(code, std::generic_category(), "cannot keep PMI_FD open for MPI");
}

}  // namespace

void relay_pmi(int descriptor) {
  std::array<int, 2> pair{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, pair.data()) != 0) fail_to_relay(errno);
  const auto [programs_end, relays_end] = pair;

  // The relay is a grandchild, so that a program which waits for all its children does not wait for it.
  const pid_t child = ::fork();
  if (child < 0) fail_to_relay(errno);
  if (child == 0) {
    ::close(programs_end);
    const pid_t grandchild = ::fork();
    if (grandchild == 0) become_relay(descriptor, relays_end);
    ::_exit(grandchild < 0 ? errno : 0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  if (WEXITSTATUS(status) != 0) fail_to_relay(WEXITSTATUS(status));

  if (::dup2(programs_end, descriptor) < 0) fail_to_relay(errno);
  ::close(programs_end);
  ::close(relays_end);
}

}  // namespace cli
