#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/sge/accounting.hpp"
#include "jobmeta/jobs/clients/detail/sge/plan.hpp"
#include "jobmeta/jobs/clients/detail/sge/queue.hpp"

namespace jobmeta::inline v0_2::detail::sge {

/// Grid Engine. An id is a job's number, or `7.2` for an element of an array.
class Client : public JobClient {
 public:
  std::optional<SeenId> read_id(std::string_view line) const override {
    const std::optional<Announcement> job = Announcement::parse(line);
    if (!job) return std::nullopt;
    return SeenId{{std::string(job->number)}, job->is_sentence};
  }

  JobAddress address(std::string_view id) const override {
    std::string_view index = id;
    const std::optional<unsigned> number = parse_integer<unsigned>(take_until(index, '.'));
    const std::optional<int> element = parse_integer<int>(index);
    // qdel and qacct would take anything else for a name or a pattern.
    if (!number || (contains(id, '.') && !(element > 0))) {
      throw ValueError(cat({"expected a Grid Engine job number, found ", excerpt(id)}));
    }
    return {.job = cat({*number}), .element = element};
  }

  bool may_have_gone_through(const ProgramResult& result) const override {
    return says_any(result, {"failed receiving gdi request", "timeout"});
  }

  JobPlan plan(const Submission& submission) const override { return plan_of(submission); }

  /// An option overrules the same one in a file of defaults. Any -q or -l hides the jobs that fit no queue,
  /// so each is given only to undo one from such a file.
  Invocation queue_command(const JobQuery& query) const override {
    const std::string code = cat({"common=", common_folder, R"bash(
defaults=$(cat "$common/sge_qstat" ~/.sge_qstat 2>/dev/null | sed 's/#.*//')
case $defaults in *-q\ *) set -- "$@" -q '*' ;; esac
case $defaults in *-l\ *) set -- "$@" -l 'h=*' ;; esac
qstat "$@")bash"});
    return asking("qstat", code, {"-xml", "-r", "-s", "prs", "-u", query.ids.empty() ? "$user" : "*"});
  }

  std::vector<JobRecord> read_queue(const JobQuery& /*query*/, const ProgramResult& result) const override {
    return queued_jobs(result);
  }

  /// qacct takes one job or all, and reads its whole file either way. -m leaves out the tasks that a job
  /// started on other hosts. Where there is no -m, their records say what they are.
  std::optional<Invocation> records_command(const JobQuery& query) const override {
    const std::string code = R"bash([ "$1" = -j ] || set -- -o "$(id -un)" "$@" -j
text=$(qacct -m "$@" 2>&1)
status=$?
case $status:$text in [!0]*usage:*) exec qacct "$@" ;; esac
printf '%s\n' "$text"
exit $status)bash";
    Command filters;
    if (query.ids.size() == 1) filters = {"-j", address(query.ids[0]).job};
    // This also leaves out an older job of the same number. The margin is for the nodes' clocks.
    if (query.since) extend(filters, {"-b", day_text(*query.since - std::chrono::hours(1))});
    return asking("qacct", code, filters);
  }

  std::vector<JobRecord> read_records(const JobQuery& /*query*/, const ProgramResult& result) const override {
    return finished_jobs(result);
  }

  Invocation cancel_command(const JobQuery& query) const override { return {with_ids({"qdel"}, query)}; }

  ClientTraits traits() const override {
    return {.journal = "sge",
            .index_variables = {"SGE_TASK_ID"},
            .id_variables = {"JOB_ID"},
            .site_code =
                cat({"common=", common_folder, R"sh(; echo "$common on $(cat "$common/act_qmaster")")sh"}),
            .record_delay = std::chrono::minutes(1),
            .queue_has_paths = false};
  }

 private:
  /// A shell's word for the cell's shared files. Debian's programs set SGE_ROOT themselves.
  static constexpr std::string_view common_folder =
      "${SGE_ROOT:-/var/lib/gridengine}/${SGE_CELL:-default}/common";

  /// The start of the day, as CCYYMMDDhhmm.
  static std::string day_text(std::chrono::sys_seconds time) {
    const std::chrono::year_month_day day(std::chrono::floor<std::chrono::days>(time));
    std::string text = cat({static_cast<int>(day.year())});
    append_padded(text, static_cast<unsigned>(day.month()), 2);
    append_padded(text, static_cast<unsigned>(day.day()), 2);
    return text + "0000";
  }

  static Invocation asking(const std::string& program, const std::string& code, const Command& arguments) {
    Command command{"sh", "-c", code, program};
    extend(command, arguments);
    return {.command = command, .unset = {"SGE_DEBUG_*"}, .set = {"TZ=UTC0", "LC_ALL=C"}, .name = program};
  }
};

}  // namespace jobmeta::inline v0_2::detail::sge
