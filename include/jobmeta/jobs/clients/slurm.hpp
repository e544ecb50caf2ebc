#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/clients/detail/answers.hpp"
#include "jobmeta/jobs/clients/detail/slurm/record.hpp"
#include "jobmeta/jobs/clients/detail/slurm/submission.hpp"
#include "jobmeta/script/dialects/overruling.hpp"
#include "jobmeta/script/dialects/slurm.hpp"

namespace jobmeta::inline v0_2::detail::slurm {

inline constexpr auto queue_columns = std::to_array<Column>({
    {"JobID", &Row::job},
    {"ArrayJobID", &Row::array},
    {"ArrayTaskID", &Row::index},
    {"State", &Row::state},
    {"Reason", &Row::reason},
    {"exit_code", &Row::exit_code},
    {"StartTime", &Row::start},
    {"EndTime", &Row::end},
    {"TimeLimit", &Row::time_limit},
    {"NodeList", &Row::hosts},
    {"BatchHost", &Row::batch_host},
    {"Dependency", &Row::dependency},
    {"UserName", &Row::user},
    {"Name", &Row::name},
    {"WorkDir", &Row::directory},
    {"STDOUT", &Row::output},
    {"STDERR", &Row::error},
});

inline constexpr auto record_columns = std::to_array<Column>({
    {"JobIDRaw", &Row::job},
    {"JobID", &Row::array},
    {"State", &Row::state},
    {"Reason", &Row::reason},
    {"ExitCode", &Row::exit_code},
    {"Start", &Row::start},
    {"End", &Row::end},
    {"Timelimit", &Row::time_limit},
    {"NodeList", &Row::hosts},
    {"JobName", &Row::name},
});

/// Slurm 20.02 and later. An id is `42`, `42_3` for an element, or `42+1` for a heterogeneous job's
/// component.
class Client : public JobClient {
 public:
  std::optional<SeenId> read_id(std::string_view line) const override {
    const bool is_sure = skip(line, "Submitted batch job ");
    JobId job{std::string(take_while(line, decimal_digits))};
    if (skip(line, is_sure ? " on cluster " : ";") && detail::is_job_id(line)) job.cluster = line;
    if (job.id.empty() || (!is_sure && !line.empty() && !job.cluster)) return std::nullopt;
    return SeenId{job, is_sure};
  }

  JobAddress address(std::string_view id) const override {
    std::string_view rest = id;
    const auto number = parse_integer<std::uint32_t>(take_while(rest, decimal_digits)).value_or(0);
    const auto suffix =
        rest.size() > 1 && is_digit(rest[1]) ? parse_integer<int>(rest.substr(1)) : std::nullopt;
    if (number > 0 && rest.empty()) return {.job = cat({number})};
    if (number > 0 && suffix && rest.front() == '_') return {.job = cat({number}), .element = suffix};
    if (number > 0 && suffix && rest.front() == '+') return {.job = cat({std::int64_t{number} + *suffix})};
    throw ValueError(cat({"expected a Slurm job id, such as 42 or 42_3, found ", excerpt(id)}));
  }

  Invocation submit_command(const Command& submitter, std::string_view script) const override {
    // SBATCH_WAIT would hold back the id. The others describe a job in which we may be running.
    Invocation invocation{
        .command = submitter,
        .unset = {"SBATCH_WAIT", "SLURM_ARRAY_*", "SLURM_MEM_PER_*", "SLURM_NTASKS_PER_*", "SLURM_CPUS_PER_*",
                  "SLURM_GPUS_PER_*", "SLURM_GPUS", "SLURM_TRES_PER_TASK", "SLURM_DISTRIBUTION"}};
    extend(invocation.unset, overruling_variables(dialects::slurm(), script));
    return invocation;
  }

  bool may_have_gone_through(const ProgramResult& result) const override {
    return says_any(result, {"timed out on send/recv", "timed out reading", "timed out writing",
                             "zero bytes were transmitted", "receive failure", "send failure",
                             "shutdown failure", "unexpected message received", "connection reset"});
  }

  JobPlan plan(const Submission& submission) const override { return plan_of(submission); }

  Invocation queue_command(const JobQuery& query) const override {
    // squeue compares each job with each id, so many are found sooner among all of the user's.
    constexpr std::size_t most_ids = 500;
    const bool by_id = !query.ids.empty() && query.ids.size() <= most_ids;
    std::string format;
    for (const Column& column : queue_columns) append_item(format, ",", cat({column.name, ":", separator()}));
    return asking({"squeue", "--noheader", "--all", "--states=all", "--sort=i", "--Format=" + format,
                   by_id ? "--jobs=" + join(query.ids, ",") : "--me"},
                  "SQUEUE_*", query);
  }

  std::vector<JobRecord> read_queue(const JobQuery& query, const ProgramResult& result) const override {
    if (!result.says("Invalid job id specified")) result.check();
    std::vector<JobRecord> records;
    records.reserve(query.ids.size());
    std::string_view text = result.output;
    while (const std::optional<Row> row = take_row(text, queue_columns)) {
      JobRecord record = record_of(*row);
      read_paths(record.report, *row);
      add(records, std::move(record), *row, query);
    }
    return records;
  }

  std::optional<Invocation> records_command(const JobQuery& query) const override {
    std::string format;
    for (const Column& column : record_columns) append_item(format, ",", column.name);
    return asking({"sacct", "--noheader", "--allocations", "--parsable", cat({"--delimiter=", separator()}),
                   "--format=" + format, "--jobs=" + join(query.ids, ",")},
                  "SACCT_*", query);
  }

  std::vector<JobRecord> read_records(const JobQuery& query, const ProgramResult& result) const override {
    if (!result.says("accounting storage is disabled")) result.check();
    std::vector<JobRecord> records;
    std::string_view text = result.output;
    while (std::optional<Row> row = take_row(text, record_columns)) {
      // The id is `42`, `42+1`, `42_3` or `42_[4-9%2]`.
      std::string_view rest = row->array;
      const std::string_view array = take_until(rest, '_');
      if (skip(rest, "[")) rest = take_until(rest, ']');
      row->index = rest;
      row->array = rest.empty() ? row->job : array;
      // The reason is the last for which it had to wait.
      if (row->reason != "DependencyNeverSatisfied") row->reason = {};
      add(records, record_of(*row), *row, query);
    }
    return records;
  }

  Invocation cancel_command(const JobQuery& query) const override {
    return asking(with_ids({"scancel"}, query), "SCANCEL_*", query);
  }

  ClientTraits traits() const override {
    return {.journal = "slurm",
            .index_variables = {"SLURM_ARRAY_TASK_ID"},
            .id_variables = {"SLURM_ARRAY_JOB_ID", "SLURM_JOB_ID"},
            .site_code = R"(sed -n 's/^ClusterName=//Ip' "${SLURM_CONF:-/etc/slurm/slurm.conf}")",
            .records_have_every_element = true};
  }

 private:
  static constexpr std::string_view separator() { return {&field_end, 1}; }

  /// Without SLURM_BITSTR_LEN, long lists of indices are cut short.
  static Invocation asking(Command command, const std::string& own_variables, const JobQuery& query) {
    if (query.cluster) command.insert(command.begin() + 1, "--clusters=" + *query.cluster);
    return {.command = std::move(command),
            .unset = {own_variables, "SLURM_CLUSTERS", "SLURM_JSON", "SLURM_YAML"},
            .set = {"SLURM_TIME_FORMAT=%s", "SLURM_BITSTR_LEN=0"}};
  }

  /// An element has a number of its own too, by which it may have been asked for.
  static void add(std::vector<JobRecord>& records, JobRecord record, const Row& row, const JobQuery& query) {
    if (row.job != row.array && !query.ids.empty()) {
      JobRecord& alias = records.emplace_back(record);
      alias.report.id = {std::string(row.job)};
      alias.elements = {};
    }
    records.push_back(std::move(record));
  }
};

}  // namespace jobmeta::inline v0_2::detail::slurm
