#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/shell.hpp"
#include "jobmeta/jobs/detail/direct_run.hpp"
#include "jobmeta/jobs/detail/process.hpp"
#include "jobmeta/jobs/program.hpp"
#include "jobmeta/script/connection.hpp"

#ifdef __APPLE__
#include <sys/random.h>
#endif

namespace jobmeta::inline v0_2::detail {

/// Twelve random letters and digits.
inline std::string random_word() {
  constexpr std::string_view alphabet = "0123456789abcdefghjkmnpqrstvwxyz";
  std::array<unsigned char, 12> bytes{};
  if (::getentropy(bytes.data(), bytes.size()) != 0) {
    throw SchedulerError("cannot get random bytes: " + system_message());
  }
  std::string word;
  for (const unsigned char byte : bytes) word += alphabet[byte % alphabet.size()];
  return word;
}

/// A bash where the scheduler is, here or through ssh, that runs one program after another. So any number of
/// them share one connection, and their exit statuses reach us as text, whatever becomes of SIGCHLD.
/// It starts when it is first needed, and again after a failure.
class Shell {
 public:
  explicit Shell(Connection connection) : connection_(std::move(connection)) {}

  /// Nothing runs past this, even if the connection's own time limit allows it.
  void set_deadline(Deadline deadline) { deadline_ = deadline; }

  /// Whatever a site prints at login comes before the first mark, and is dropped. Messages speak of `name`.
  void connect(std::string_view name) {
    if (process_) return;
    // -p keeps BASH_ENV and SHELLOPTS from changing this shell.
    const Command bash{"bash", "--norc", "-p", "-s"};
    if (connection_.host.empty()) {
      process_.emplace(bash, Process::Group::own);
    } else {
      Command ssh = command_words(connection_.ssh);
      extend(ssh, {"-T", "-o", "BatchMode=yes"});
      if (connection_.port) extend(ssh, {"-p", cat({*connection_.port})});
      if (!connection_.user.empty()) extend(ssh, {"-l", connection_.user});
      extend(ssh, {"--", connection_.host, shell_command(bash)});
      process_.emplace(ssh, Process::Group::shared);
    }
    try {
      converse(name, cat({"set +p\n", close_descriptors, end_marks(), "\n"}));
    } catch (const NoOutcome& error) {
      throw SchedulerError(error.what());  // No program has been started yet.
    }
  }

  /// Throws SchedulerError if the program cannot be started, and NoOutcome if it runs out of time or the
  /// connection breaks.
  ProgramResult run(const Invocation& invocation) {
    if (invocation.command.empty()) throw ValueError("expected a program to run, found nothing");
    constexpr std::string_view not_found = "jobmeta:not-found";
    const std::string& program = invocation.command[0];
    std::string code;
    for (const std::string& name : invocation.unset)
      append(code, {"unset -v ", variables_called(name), "\n"});
    for (const std::string& setting : invocation.set) append(code, {"export ", shell_quote(setting), "\n"});
    append(code, {"type -P -- ", shell_quote(program), " >/dev/null || { printf ", not_found,
                  "; exit 127; }\n", "exec -- ", shell_command(invocation.command)});
    ProgramResult result =
        run_code(invocation.name.empty() ? program : invocation.name, code, invocation.input);
    if (result.status == 127 && result.output == not_found) {
      throw LastingError(cat({"cannot run ", located(program), ": No such file, or not executable"}));
    }
    return result;
  }

  /// Whether bash has yet to start, on this host. That takes a third as long as squeue or sbatch does, so
  /// the next two do without it where they can.
  bool can_be_spared() const { return !process_ && connection_.host.empty(); }

  /// run() for a program that only asks, and so may run twice.
  ProgramResult ask(const Invocation& invocation) {
    std::optional<DirectRun> direct = try_directly(invocation);
    return direct && direct->has_status ? std::move(direct->result) : run(invocation);
  }

  /// run() for a submitter. If its status is lost, the id in its output tells whether it succeeded.
  ProgramResult submit(const Invocation& invocation) {
    if (std::optional<DirectRun> direct = try_directly(invocation)) return std::move(direct->result);
    ProgramResult result = run(invocation);
    if (result.ok() && result.output.empty()) {
      std::this_thread::sleep_for(wait_for_late_output);
      result.output = run_code(invocation.name, ":").output;
    }
    return result;
  }

  /// run() for bash code, which runs in a subshell. Messages call it `name`.
  ProgramResult run_code(std::string_view name, std::string_view code, std::string_view input = {}) {
    connect(name);
    const std::string text = input.empty() ? cat({"(", code, "\n) </dev/null"})
                                           : cat({"printf %s ", single_quoted(input), " | (", code, "\n)"});
    // bash reads its own commands one byte at a time, but what `read -N` asks for all at once.
    return converse(name, cat({"LC_ALL=C read -r -N ", text.size(), " REPLY && eval \"$REPLY\"; ",
                               end_marks(), "\n", text}));
  }

 private:
  /// Those that the host program left open, such as its locks, must not reach a job.
  static constexpr std::string_view close_descriptors = R"bash(for REPLY in /dev/fd/*; do
  case ${REPLY##*/} in [012]|\*) ;; *) eval "exec ${REPLY##*/}>&-" ;; esac
done
)bash";

  static std::string variables_called(std::string_view name) {
    const bool is_prefix = name.ends_with('*');
    if (is_prefix) name.remove_suffix(1);
    if (name.empty() || !is_alphanumeric_or(name, "_")) {
      throw ValueError(cat({"expected the name of a variable, found ", excerpt(name)}));
    }
    return is_prefix ? cat({"\"${!", name, "@}\""}) : std::string(name);
  }

  std::string located(std::string_view name) const {
    return connection_.host.empty() ? std::string(name) : cat({name, " on ", connection_.host});
  }

  /// Ends the output with the last status and the mark, and the errors with the mark.
  std::string end_marks() const { return cat({"printf ' %d", mark_, "' $?; printf ", mark_, " >&2"}); }

  RunLimits present_limits() const {
    const Deadline now = std::chrono::steady_clock::now();
    return {now, std::min<Deadline>(deadline_, now + connection_.timeout)};
  }

  std::optional<DirectRun> try_directly(const Invocation& invocation) const {
    return can_be_spared() ? run_directly(invocation, present_limits()) : std::nullopt;
  }

  ProgramResult converse(std::string_view name, std::string_view request) {
    const RunLimits limits = present_limits();
    ProgramResult result{.program = located(name)};
    Marked output{result.output};
    Marked errors{result.errors};
    try {
      while (!output.has(mark_) || !errors.has(mark_)) {
        if (!process_->is_open()) {
          throw NoOutcome(result, connection_.host.empty() ? "failed, because its shell ended"
                                                           : "failed, because ssh ended");
        }
        limits.check(result);
        process_->exchange(request, result.output, result.errors, limits.deadline);
      }
    } catch (...) {
      process_->kill();
      process_.reset();
      throw;
    }
    const std::size_t space = result.output.rfind(' ', output.position);
    const std::string_view status =
        std::string_view(result.output).substr(space + 1, output.position - space - 1);
    result.status = parse_integer<int>(status).value();
    result.output.erase(space, output.position + mark_.size() - space);
    result.errors.resize(errors.position);
    return result;
  }

  /// Looks for the mark in a text that grows, without reading any of it twice.
  struct Marked {
    const std::string& text;
    std::size_t position = 0;

    bool has(const std::string& mark) {
      const std::size_t found = text.find(mark, position);
      position = found != npos ? found : text.size() - std::min(text.size(), mark.size());
      return found != npos;
    }
  };

  Connection connection_;
  Deadline deadline_ = Deadline::max();
  std::string mark_ = cat({"@", random_word()});
  std::optional<Process> process_;
};

}  // namespace jobmeta::inline v0_2::detail
