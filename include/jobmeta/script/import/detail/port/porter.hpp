#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/import/detail/port/body_port.hpp"
#include "jobmeta/script/import/detail/port/settings_port.hpp"
#include "jobmeta/script/writers/detail/request_script.hpp"

namespace jobmeta::inline v0_2::detail {

/// Writes the job of one script for another machine. Faults of the caller's are ValueErrors.
class Porter {
 public:
  Porter(const Analysis& source, const Computer& machine, Obstacles& obstacles)
      : source_(source),
        target_(data_of(machine)),
        syntax_(syntax_for(*target_.dialect)),
        obstacles_(obstacles),
        body_(source, syntax_, obstacles) {
    choose_shebang();
    Steps steps;
    for (const ReadLaunch& launch : source.body.launches) {
      if (const std::optional<Step> step = step_of(launch)) {
        launches_.push_back(&launch);
        steps.push_back(*step);
      }
    }
    request_ = SettingsPort(source, machine, syntax_, obstacles).request(steps);
    request_.shell = shell_of(target_.options.shebang);
    if (request_.warning)
      throw resource_error("warning", "a script that is ported keeps its own handling of signals");
  }

  std::string script() {
    const ScriptBody parts = body_of(*target_.dialect, request_);
    const Launch launch = launch_of(target_, request_, parts);
    body_.remove_old_head();
    replace_threads();
    // The old launchers' options go first, so that the variables in them stand in nobody's way.
    for (const ReadLaunch* old : launches_) remove_launcher(*old);
    if (!is_same_scheduler() && source_.script.is_shell) body_.rename_variables(request_);

    Request one_step = request_;
    for (const std::string& name : body_.task_variables()) one_step.env.push_back({name});
    std::string preparation;
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      one_step.steps = {request_.steps[i]};
      one_step.steps[0].omp = request_.omp;  // The script sets the threads itself.
      const StepLines lines(*target_.dialect, parts, one_step, launch, false);
      if (preparation.empty()) preparation = lines.preparation();
      write_launcher(*launches_[i], lines, launch);
    }
    const std::string head =
        script_head(target_, request_, write_options(*target_.dialect, request_), parts,
                    preparation + body_.definitions() + free_threads(), target_.options.extra);
    return head + body_.text() + script_tail(request_, parts, false);
  }

 private:
  static constexpr std::string_view placeholder = "command";

  /// A scheduler whose scripts are not read has no variables or patterns that we know of.
  static Syntax syntax_for(const Dialect& dialect) {
    const Syntax* known = syntax_of(dialect.name);
    return known != nullptr ? *known : Syntax{.scheduler = dialect.name};
  }

  bool is_same_scheduler() const { return syntax_.scheduler == source_.syntax.scheduler; }

  /// The machine's serves for a script in plain bash.
  void choose_shebang() {
    const std::string& shell = source_.reading.shell;
    const std::string own =
        source_.script.shebang.empty() && !shell.empty() ? "#!" + shell : std::string(source_.script.shebang);
    const Command words = shell_of(own);
    if (words.size() > 1 || base_name(words[0]) != "bash") target_.options.shebang = own;
    if (!source_.script.is_shell || contains(shell, "csh")) {
      throw ValueError(cat({"only a script in bash or sh can be ported, not one for ",
                            excerpt(contains(shell, "csh") ? shell : words[0])}));
    }
  }

  /// Nothing if the line has to stay as it is.
  std::optional<Step> step_of(const ReadLaunch& launch) {
    const Request& job = *source_.request;
    const auto number = [&](const BodyCount& count, std::optional<std::int64_t> usual) {
      return count.meaning ? value_of(*count.meaning, job) : count.number ? count.number : usual;
    };
    const std::int64_t tasks = number(launch.tasks, tasks_of(launch, job.nodes)).value_or(job.mpi);
    const std::int64_t cores = number(launch.cores_per_task, {}).value_or(job.cores_per_task);
    const bool is_whole = tasks == job.mpi && cores == job.cores_per_task;
    const bool is_placed = launch.nodes.is_given || launch.tasks_per_node.is_given;
    const bool has_jobs_layout = is_whole && number(launch.nodes, job.nodes) == job.nodes &&
                                 number(launch.tasks_per_node, job.mpi_per_node) == job.mpi_per_node;

    std::string obstacle = launch.obstacle;
    if (obstacle.empty() && !has_jobs_layout && (is_placed || tasks == job.nodes) && tasks > 1)
      obstacle = "has a layout of its own";
    if (obstacle.empty()) {
      if (is_whole) return Step{{std::string(placeholder)}};
      return Step{.command = {std::string(placeholder)}, .mpi = tasks, .cores_per_task = cores};
    }
    const bool stays_right =
        is_same_scheduler() &&
        launch.program == source_.dialect.launcher.substr(0, source_.dialect.launcher.find(' '));
    if (!stays_right) obstacles_.add_code(launch.line, cat({launch.program, " ", obstacle}));
    return std::nullopt;
  }

  /// The script's own count would overrule the caller's.
  void replace_threads() {
    const BodyCount& threads = source_.body.threads;
    const bool is_changed = request_.omp != source_.request->omp;
    if (!is_changed) return;
    if (threads.is_given) body_.replace(source_.body.threads_value, cat({request_.omp}));
    for (const ReadLaunch* launch : launches_) {
      if (launch->own_threads && launch->threads.number == source_.request->omp)
        body_.replace(*launch->own_threads, cat({request_.omp}));
    }
  }

  /// A program that uses all the job's cores by itself must not be held to the threads of one task.
  std::string free_threads() const {
    const bool is_one_program = source_.body.launches.empty() && request_.mpi > 1 && !source_.is_ours;
    return is_one_program && !source_.body.threads.is_given && !obstacles_.is_given("omp")
               ? "unset OMP_NUM_THREADS\n"
               : "";
  }

  void remove_launcher(const ReadLaunch& old) {
    const ShellOutline& outline = source_.script.outline;
    Span span = old.launcher;
    // In our own scripts, all assignments before a launcher are for it.
    if (source_.is_ours && !outline.at(old.command->words[0]).starts_with("OMP_NUM_THREADS"))
      span.begin = old.command->span.begin;
    body_.replace(span, "");
  }

  void write_launcher(const ReadLaunch& old, const StepLines& lines, const Launch& launch) {
    const std::string_view command = lines.last_command();
    std::string start(command.substr(0, command.size() - placeholder.size() - 1));
    const bool takes_options = launch.launcher() != nullptr && launch.launcher()->name() == old.kind &&
                               launch.wrapper.empty() && !start.empty();
    for (const GivenOption& option : old.options) {
      const std::string name = option.flag.substr(option.flag.find_first_not_of('-'));
      const bool follows_request = is_one_of(name, {"gpus-per-task", "gpu_per_rs"}) &&
                                   option.value == cat({source_.request->gpus_per_task.value_or(0)});
      if (follows_request || obstacles_.is_settled(name)) continue;
      if (takes_options) {
        start += option.written + ' ';
      } else {
        obstacles_.add(old.line, name, cat({excerpt(option.written), " is an option of ", old.program}),
                       false);
      }
    }
    const ScriptText& script = source_.script;
    const bool follows_exec = script.outline.at(*old.command->program) == "exec";
    body_.insert(script.start_of(script.line_at(old.command->span.begin)), lines.code());
    body_.insert(old.launcher.end, follows_exec && contains(start, '\n') ? "env " + start : start);
  }

  const Analysis& source_;
  ComputerData target_;
  const Syntax syntax_;
  Obstacles& obstacles_;
  BodyPort body_;
  std::vector<const ReadLaunch*> launches_;
  Request request_;
};

}  // namespace jobmeta::inline v0_2::detail
