#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/pbs_plan.hpp"
#include "jobmeta/jobs/clients/detail/pbs_record.hpp"
#include "jobmeta/jobs/clients/detail/pbs_status.hpp"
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
    constexpr const char* of_user = R"sh(ids=$(qselect -u "$(id -un)") || exit
[ -z "$ids" ] || printf '%s\n' "$ids" | xargs qstat -f -t -E -t)sh";
    return query.ids.empty() ? asking({"sh", "-c", of_user}) : full_status({"qstat"}, query);
  }

  /// To Torque, -x means XML, in which no record is found.
  std::optional<Invocation> records_command(const JobQuery& query) const override {
    return full_status({"qstat", "-x"}, query);
  }

  std::vector<JobRecord> read_queue(const JobQuery& query, const ProgramResult& result) const override {
    const std::vector<Status> statuses = read_statuses(result);
    const Phrases absences{"Unknown Job Id", "Job has finished", "not configured to maintain job history"};
    check_answer(result, absences, "qstat:");
    // The exit status is the low byte of an error's number, which can be 0.
    const bool is_explained = query.ids.empty() || has_any(result.errors, absences) || result.says("<Data>");
    if (statuses.empty() && !is_explained) throw unreadable(result);
    const std::set<std::string> gone = gone_jobs(query, statuses);
    std::vector<JobRecord> records;
    for (const Status& status : statuses) {
      if (status.id.is_array()) continue;  // Its exit status is only that of the last element to end.
      JobRecord& record = records.emplace_back(record_of(status));
      const auto is_gone = [&](const std::string& job) {
        const Id parent = *Id::parse(job);
        return parent.server == status.id.server && gone.contains(std::string(parent.number));
      };
      // PBS Pro goes on holding a job for one that was deleted before it started.
      if (status.is_pro() && std::any_of(record.waits_for.begin(), record.waits_for.end(), is_gone)) {
        mark_stuck(record, JobReason::dependency);
      }
    }
    return records;
  }

  Invocation cancel_command(const JobQuery& query) const override { return {with_ids({"qdel"}, query)}; }

  ClientTraits traits() const override {
    // Torque forgets an array's elements one by one.
    return {.journal = "pbs",
            .index_variables = {"PBS_ARRAY_INDEX", "PBS_ARRAYID"},
            .id_variables = {"PBS_JOBID"},
            .records_have_every_element = true};
  }

 protected:
  static Invocation asking(const Command& command) {
    return {.command = command, .unset = {"PBS_QSTAT_*"}, .set = {"TZ=UTC0"}, .name = "qstat"};
  }

 private:
  static Invocation full_status(Command command, const JobQuery& query) {
    extend(command, {"-f", "-t"});
    // With -E, PBS Pro makes one request for all the jobs, and not one for each. Torque's -E takes a value,
    // for which the second -t stands, and which its server ignores.
    if (query.ids.size() > 1) extend(command, {"-E", "-t"});
    return asking(with_ids(command, query));
  }

  /// The numbers of the jobs that were asked for and have left the queue.
  static std::set<std::string> gone_jobs(const JobQuery& query, const std::vector<Status>& statuses) {
    std::set<std::string> gone;
    for (const std::string& text : query.ids) {
      if (const auto id = Id::parse(text); id && !id->element) gone.emplace(id->number);
    }
    for (const Status& status : statuses) {
      if (status["job_state"] != "F") gone.erase(std::string(status.id.number));
    }
    return gone;
  }
};

/// Torque has no records beside its queue, but its summary of the queue tells which elements an array has.
class TorqueClient : public Client {
 public:
  std::optional<Invocation> records_command(const JobQuery& query) const override {
    const auto is_array = [](const std::string& id) { return contains(id, "[]"); };
    if (std::none_of(query.ids.begin(), query.ids.end(), is_array)) return std::nullopt;
    return asking({"qstat", "-f"});
  }

  std::vector<JobRecord> read_records(const JobQuery& /*query*/, const ProgramResult& result) const override {
    result.check();
    std::vector<JobRecord> records;
    for (const Status& status : read_statuses(result)) {
      if (!status.id.is_array() || !status.attributes.has("job_array_request")) continue;
      records.push_back(
          {.report = {.id = {status.id.whole()}}, .elements = Indices::parse(status["job_array_request"])});
    }
    return records;
  }
};

}  // namespace jobmeta::inline v0_2::detail::pbs
