#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "jobmeta/script/detail/computer_data.hpp"
#include "jobmeta/script/detail/extra_text.hpp"
#include "jobmeta/script/detail/flag_directive.hpp"
#include "jobmeta/script/directives.hpp"
#include "jobmeta/script/launchers/detail/launch_lines.hpp"
#include "jobmeta/script/request/detail/layout.hpp"
#include "jobmeta/script/resources/detail/dropped_values.hpp"
#include "jobmeta/script/resources/detail/requirements.hpp"
#include "jobmeta/script/shell/detail/shell_code.hpp"

namespace jobmeta::inline v0_2::detail {

/// One call on a machine that was built by hand: a line for each resource that has a flag and a value, or the
/// lines of its hook.
class HandWriter {
 public:
  HandWriter(const ComputerData& computer, const Call& call)
      : computer_(computer),
        extra_(call.extra ? *call.extra : computer.options.extra),
        values_(computer.resources, call.given) {}

  Evaluation& values() { return values_; }
  Requirements requirements() { return Requirements(values_); }
  bool runs_something() { return does_work(ShellParser::outline(script({}))); }

  std::string script(const Command& command) {
    requirements().check();
    values_.check_all();
    check_extra(computer_, extra_, !command.empty());
    std::string out;
    out.reserve(usual_script_bytes);
    append_lines(out, computer_.options.shebang);
    if (computer_.options.directives) {
      append_hook_lines(out);
    } else {
      append_flag_lines(out);
    }
    if (command.empty()) {
      append_lines(out, extra_);
    } else {
      append_extra_and_command(out, command);
    }
    return out;
  }

 private:
  void append_flag_lines(std::string& out) {
    refuse_dropped_values(values_, [&](std::size_t index) {
      const ResourceOptions& resource = computer_.resources[index];
      return (!resource.flag.empty() && !resource.hidden) ||
             is_one_of(resource.name, {"mpi", "omp", "launcher"});
    });
    for (std::size_t i = 0; i < computer_.resources.size(); ++i) {
      const auto directive = flag_directive(computer_, values_, i);
      if (!directive) continue;
      append_directive(out, computer_.options.pragma, *directive);
      out += '\n';
    }
  }

  void append_hook_lines(std::string& out) {
    for (const std::string& line : computer_.options.directives(Directives(computer_, values_))) {
      for_resource("directives", [&] { check_directive_text(line); });
      out += line + '\n';
    }
  }

  void append_extra_and_command(std::string& out, const Command& command) {
    // What a resource called mpi counts is up to its flag, so where a launcher can ask the scheduler, it
    // does.
    const Dialect* dialect = computer_.dialect.get();
    const bool asks_scheduler = dialect != nullptr && dialect->tells_launcher_the_tasks;
    const Step step{.command = command,
                    .mpi = asks_scheduler ? std::nullopt : count_of(values_, "mpi"),
                    .cores_per_task = count_of(values_, "omp")};
    std::string_view extra = extra_;
    out += take_header(extra);
    if (dialect != nullptr) append_lines(out, dialect->launch_setup);
    if (step.cores_per_task) append(out, {"export OMP_NUM_THREADS=", *step.cores_per_task, "\n"});
    append_lines(out, extra);

    Launch launch(dialect, computer_.options.launchers);
    if (const auto index = computer_.resources.find("launcher"); index && values_.value(*index).has_value()) {
      launch.choice =
          for_resource("launcher", [&] { return read_launcher(values_.value(*index), launch.known()); });
    }
    const LaunchLine line =
        step.cores_per_task ? launch.plain_line(step, {"OMP_NUM_THREADS"}) : launch.plain_line(step);
    append(out, {line.setup, line.assignments, line.command, "\n"});
  }

  const ComputerData& computer_;
  std::string_view extra_;
  Evaluation values_;
};

}  // namespace jobmeta::inline v0_2::detail
