#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/pbs/plan.hpp"
#include "jobmeta/jobs/clients/detail/pbs/record.hpp"
#include "jobmeta/jobs/clients/detail/pbs/status.hpp"
#include "jobmeta/script/dialects/detail/pbs.hpp"
#include "jobmeta/script/formula/detail/unit_text.hpp"

namespace jobmeta::inline v0_2::detail::pbs {

/// PBS Pro and OpenPBS. A script with `#PBS` lines does not tell them from Torque, so it serves that too.
class Client : public JobClient {
 public:
  std::optional<SeenId> read_id(std::string_view line) const override {
    const std::optional<Id> id = Id::parse(line);
    if (!id || id->element || !is_job_id(line)) return std::nullopt;
    return SeenId{{std::string(line)}, contains_any(id->server, letters)};
  }

  JobAddress address(std::string_view text) const override {
    const std::optional<Id> id = Id::parse(text);
    // qstat would take anything else for a queue, and Torque's qdel knows the word `all`.
    if (!id) throw ValueError(cat({"expected a PBS job id, such as 17.server, found ", excerpt(text)}));
    return id->address();
  }

  Invocation submit_command(const Command& submitter, std::string_view /*script*/) const override {
    return {.command = submitter, .unset = {"PBS_DPREFIX"}};
  }

  bool may_have_gone_through(const ProgramResult& result) const override {
    return says_any(result, {"time out", "timed out", "end of file", "premature end", "protocol"});
  }

  JobPlan plan(const Submission& submission) const override {
    const std::optional<Id> id = Id::parse(submission.job.id);
    return id ? Planner(submission, *id).plan() : JobPlan{};
  }

  Invocation queue_command(const JobQuery& query) const override {
    // qstat's own -u changes PBS Pro's format.
    constexpr const char* of_user = R"bash(ids=$(qselect -u "$(id -un)") || exit
[ -z "$ids" ] || printf '%s\n' "$ids" | xargs qstat -f -t -E -t)bash";
    if (query.ids.empty()) return asking({"sh", "-c", of_user});
    const Command by_id = full_status({"qstat"}, query);
    return asking(is_too_many_for_torque(query) ? for_kind_of_site(by_id, {"qstat", "-f", "-t"}) : by_id);
  }

  std::vector<JobRecord> read_queue(const JobQuery& query, const ProgramResult& result) const override {
    std::vector<JobRecord> records = read_records(query, result);
    const bool must_answer = !query.ids.empty() && !is_too_many_for_torque(query);
    if (must_answer && records.empty() && !contains(result.errors, "qstat:")) throw unreadable(result);
    return records;
  }

  /// Torque has no records beside its queue, but its summary of the queue tells which elements an array has.
  std::optional<Invocation> records_command(const JobQuery& query) const override {
    const auto is_array = [](const std::string& id) { return contains(id, "[]"); };
    const bool has_array = std::any_of(query.ids.begin(), query.ids.end(), is_array);
    return asking(for_kind_of_site(full_status({"qstat", "-x"}, query),
                                   has_array ? Command{"qstat", "-f"} : Command{"true"}));
  }

  std::vector<JobRecord> read_records(const JobQuery& query, const ProgramResult& result) const override {
    check_answer(result, {"Unknown Job Id", "Job has finished", "not configured to maintain job history"},
                 "qstat:");
    return records_of(query, read_statuses(result));
  }

  Invocation cancel_command(const JobQuery& query) const override { return {with_ids({"qdel"}, query)}; }

  ClientTraits traits() const override {
    // Torque's queue forgets an array's elements one by one.
    return {.journal = "pbs",
            .index_variables = {"PBS_ARRAY_INDEX", "PBS_ARRAYID"},
            .id_variables = {"PBS_JOBID"},
            .records_have_every_element = true,
            .cancel_delay = std::chrono::seconds(30)};
  }

 private:
  /// A site is Torque's if it has a program that PBS Pro lacks.
  virtual Command for_kind_of_site(const Command& pro, const Command& torque) const {
    Command command{"sh", "-c",
                    cat({"command -v qchkpt >/dev/null && exec ", join(torque, " "), R"(; exec "$@")"}),
                    "qstat"};
    extend(command, pro);
    return command;
  }

  /// Torque's qstat leaves a connection open for each job that it does not find, and has only ten. So past
  /// that it is asked for the whole queue, unless a job is on another server.
  static bool is_too_many_for_torque(const JobQuery& query) {
    constexpr std::size_t most = 8;
    const auto is_elsewhere = [](const std::string& id) { return contains(id, '@'); };
    return query.ids.size() > most && std::none_of(query.ids.begin(), query.ids.end(), is_elsewhere);
  }

  static Command full_status(Command command, const JobQuery& query) {
    extend(command, {"-f", "-t"});
    // With -E, PBS Pro makes one request for all the jobs, and not one for each. Torque's -E takes a value,
    // for which the second -t stands, and which its server ignores.
    if (query.ids.size() > 1) extend(command, {"-E", "-t"});
    return with_ids(command, query);
  }

  static Invocation asking(const Command& command) {
    return {.command = command, .unset = {"PBS_QSTAT_*"}, .set = {"TZ=UTC0"}, .name = "qstat"};
  }
};

/// The same where the site is known to be Torque's.
class TorqueClient : public Client {
 public:
  void check_directory(std::string_view path) const override {
    const std::size_t bad = path.find_first_of(" \t,$&();<>{}|`'\"\\");
    if (bad == npos) return;
    throw SchedulerError(
        cat({"Torque would lose the job's output because of the ", excerpt(path.substr(bad, 1)), " in ",
             excerpt(path), "; submit from another folder, and set directory"}));
  }

  std::string advice(const ProgramResult& result) const override {
    if (!says_any(result, {"cannot locate feasible nodes"})) return {};
    return "\nWithout a layout, Torque takes each task for a node: set nodes, mpi_per_node or "
           "cores_per_node.";
  }

 private:
  Command for_kind_of_site(const Command& /*pro*/, const Command& torque) const override { return torque; }
};

}  // namespace jobmeta::inline v0_2::detail::pbs
