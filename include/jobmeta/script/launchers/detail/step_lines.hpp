#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/script/dialects/detail/spelling.hpp"
#include "jobmeta/script/dialects/dialect.hpp"
#include "jobmeta/script/launchers/detail/launch_lines.hpp"
#include "jobmeta/script/launchers/detail/warning.hpp"
#include "jobmeta/script/request/detail/step_plan.hpp"

namespace jobmeta::inline v0_2::detail {

/// Writes the lines that run the steps of a request. Faults are ValueErrors.
class StepLines {
 public:
  /// With `keeps_status`, the script goes on after a failure, which is left in JOBMETA_STATUS.
  StepLines(const Dialect& dialect, const ScriptBody& body, const Request& request, const Launch& launch,
            bool keeps_status)
      : dialect_(dialect), body_(body), request_(request), launch_(launch) {
    if (!keeps_status) {
      last_command_ = command(request.steps, 0) + '\n';
      return;
    }
    code_ = "JOBMETA_STATUS=0\n";
    if (request.warning) {
      if (!launch.passes_signals()) {
        throw resource_error(
            "warning",
            "this launcher is not known to pass the signal on; leave out `time`, or set launcher_kind");
      }
      const bool has_own_way = launch.is_usual() && !body.warning_sender.empty();
      code_ +=
          warning::relay(has_own_way ? std::string_view(body.warning_sender) : warning::signal_launchers);
    }
    for (const Stage& stage : stages_of(request.steps)) {
      const bool may_be_skipped = request.warning || stage.data() != request.steps.data();
      if (request.warning) code_ += warning::lateness_check;
      if (may_be_skipped) code_ += "if [ $JOBMETA_STATUS = 0 ]; then\n";
      append_stage(stage);
      if (may_be_skipped) code_ += "fi\n";
    }
  }

  const std::string& code() const { return code_; }

  /// Unless the status is kept, the one step's command follows code(), which only prepares it.
  const std::string& last_command() const { return last_command_; }

  /// What must come early in the script, so that an EXIT trap of the job's own replaces ours, and not ours
  /// it.
  std::string_view preparation() const {
    if (host_files_ == 0) return "";
    return R"sh(JOBMETA_HOSTS=$(mktemp -d) && readonly JOBMETA_HOSTS || exit 1
trap 'rm -rf "$JOBMETA_HOSTS"' EXIT
)sh";
  }

 private:
  void append_stage(const Stage& stage) {
    if (stage.size() == 1 && !request_.warning) {
      const std::string line = command(stage, 0);
      code_ += line + " || JOBMETA_STATUS=$?\n";
      return;
    }
    // All host files are made before any step starts, since a lister may need the job's cores.
    std::string lines = "JOBMETA_PIDS=\n";
    for (std::size_t i = 0; i < stage.size(); ++i) {
      append(lines, {command(stage, i), " &\nJOBMETA_PIDS=\"$JOBMETA_PIDS $!\"\n"});
    }
    append(code_, {lines, "for pid in $JOBMETA_PIDS; do\n",
                   request_.warning ? warning::wait : "  wait \"$pid\" || JOBMETA_STATUS=$?\n", "done\n"});
  }

  /// Returns the command of a step, and appends what has to come before it.
  std::string command(const Stage& stage, std::size_t index) {
    const Step& step = stage[index];
    if (index == 0) dealer_ = StepDealer(request_);
    const std::vector<Deal> deals = dealer_.deal(step).value();
    Placement placement = placement_of(stage, step, deals);
    Step launched = step;
    leave_counts_to_job(launched, placement);
    const LaunchLine line = launch_.line(launched, placement);
    if (line.reads_host_file && !placement.is_node_file) append_host_file(step, placement, deals);
    code_ += line.setup;
    const std::string threads = step.omp == request_.omp ? "" : cat({"OMP_NUM_THREADS=", *step.omp, " "});
    return cat({line.assignments, threads, line.command, redirections(step)});
  }

  Placement placement_of(const Stage& stage, const Step& step, const std::vector<Deal>& deals) const {
    Placement placement{.nodes = request_.nodes, .is_warned = request_.warning.has_value()};
    if (request_.is_part(step)) placement.share = Placement::Share::part;
    if (stage.size() > 1) placement.share = Placement::Share::beside;
    const bool is_whole = placement.share == Placement::Share::whole;
    placement.tasks_per_node = tasks_per_node(step, deals);
    placement.shares_gpus =
        is_whole && !request_.asks_gpus_per_task && step.gpus_per_task == request_.gpus_per_task;
    placement.has_gpus = step.gpus_per_task.value_or(request_.gpus_per_node.value_or(0)) > 0;

    const TaskHosts& hosts = body_.hosts;
    placement.is_node_file = is_whole && !hosts.file.empty();
    if (placement.is_node_file) {
      placement.host_file = hosts.file;
    } else if (!(hosts.file.empty() && hosts.lister.empty()) && !(is_whole && hosts.are_known_to_mpi)) {
      placement.host_file = cat({"\"$JOBMETA_HOSTS/", host_files_ + 1, "\""});
    }

    placement.variables = {"OMP_NUM_THREADS"};
    if (request_.is_array) placement.variables.emplace_back("JOBMETA_ARRAY_INDEX");
    for (const TaskVariable& variable : request_.env) placement.variables.push_back(variable.name);
    return placement;
  }

  std::optional<std::int64_t> tasks_per_node(const Step& step, const std::vector<Deal>& deals) const {
    if (!request_.nodes) return std::nullopt;
    if (request_.is_part(step)) {
      if (!request_.is_even()) return std::nullopt;
      return deals.front().tasks;
    }
    const std::vector<NodeGroup> groups = request_.node_groups();
    if (groups.size() > 1 && groups.back().nodes > 1) return std::nullopt;
    return groups.front().tasks_per_node;
  }

  /// Where a site writes a count in its own way, a launcher that can must take that count from the job.
  void leave_counts_to_job(Step& step, Placement& placement) const {
    const Launcher* launcher = launch_.launcher();
    if (launcher == nullptr || !launcher->inherits_counts || placement.share != Placement::Share::whole)
      return;
    const bool has_own_tasks =
        site_writes(dialect_, request_, "mpi") ||
        (request_.is_left_to_site("mpi") && site_writes(dialect_, request_, "mpi_per_node"));
    if (has_own_tasks) step.mpi.reset();
    const bool has_own_cores =
        request_.is_left_to_site("cores_per_task") || site_writes(dialect_, request_, "cores_per_task") ||
        site_writes(dialect_, request_, "omp") || contains(request_.launcher_options, "_cpu:");
    if (request_.leaves_cores_to_site() && has_own_cores) step.cores_per_task.reset();
    if (has_own_tasks || request_.is_left_to_site("nodes")) placement.nodes.reset();
  }

  void append_host_file(const Step& step, const Placement& placement, const std::vector<Deal>& deals) {
    ++host_files_;
    const TaskHosts& hosts = body_.hosts;
    code_ += hosts.lister.empty() ? "cat " + hosts.file : hosts.lister;
    if (placement.share != Placement::Share::whole) {
      // The lines stand for the job's tasks, and the first of each block names its host.
      const std::int64_t lines = dealer_.block_tasks();
      append(code_, {" | awk '(NR - 1) % ", lines, " { next }"});
      for (const Deal& deal : deals) {
        append(code_,
               {"\n  NR > ", deal.first_block * lines, " && NR <= ", (deal.first_block + deal.blocks) * lines,
                " { for (i = 0; i < ", deal.tasks, "; i++) print $1 }"});
      }
      code_ += '\'';
    }
    append(code_, {" >", placement.host_file, "\n[ \"$(wc -l <", placement.host_file, ")\" -eq ", *step.mpi,
                   " ] || { echo \"the job's hosts have no room for ", *step.mpi, " task(s) of ",
                   *step.cores_per_task, " core(s)\" >&2; exit 1; }\n"});
  }

  static std::string redirections(const Step& step) {
    std::string words = step.output.has_value() ? " >" + shell_word(step.output) : "";
    if (step.error.has_value()) words += step.error == step.output ? " 2>&1" : " 2>" + shell_word(step.error);
    return words;
  }

  const Dialect& dialect_;
  const ScriptBody& body_;
  const Request& request_;
  const Launch& launch_;
  StepDealer dealer_{request_};
  std::size_t host_files_ = 0;
  std::string code_;
  std::string last_command_;
};

}  // namespace jobmeta::inline v0_2::detail
