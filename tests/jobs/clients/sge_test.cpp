#include "jobs/clients/replay.hpp"

// These are shapes from sge_status(5) and from other Grid Engines, which the transcripts lack.
namespace test {
namespace {

using namespace jobmeta;

/// A queue with job 7 in this state, or with no job.
ProgramResult sge_queue(std::optional<std::string_view> state = {}) {
  const std::string job = cat({"<job_list state=\"x\"><JB_job_number>7</JB_job_number><state>",
                               state.value_or(""), "</state></job_list>"});
  return {.output = cat({"<job_info><queue_info>", state ? job : "", "</queue_info></job_info>"})};
}

/// A record of job 7, from lines with bars between them.
std::string sge_run(const std::string& lines) {
  return cat({"==============\njobnumber    7\n", replaced(lines, "|", "\n"), "\n"});
}

JobReport sge_report(const std::string& records) {
  return replayed("sge", {sge_queue(), {.output = records}});
}

TEST_CASE("each of Grid Engine's states is understood", "[jobs]") {
  const auto outcome_in = [](std::string_view state) { return outcome(replayed("sge", {sge_queue(state)})); };
  for (const char* state : {"qw", "hqw", "hRwq", "Rq"}) CHECK(outcome_in(state) == "pending");
  for (const char* state : {"t", "hr", "Rr", "RtS", "T", "dr"}) CHECK(outcome_in(state) == "running");
  for (const char* state : {"Eqw", "EhRqw"}) CHECK(outcome_in(state) == "failed launch_failure");
  CHECK_FAILS(outcome_in("new"), SchedulerError, "\"new\"");
}

TEST_CASE("an answer of Grid Engine that is not whole is an error", "[jobs]") {
  CHECK_FAILS(replayed("sge", {{.output = "Down until noon"}}), SchedulerError, "Down until noon");
  CHECK_FAILS(replayed("sge", {sge_queue(), {.status = 127, .errors = "sh: qacct: not found"}}),
              SchedulerError, "qacct: not found");
  CHECK_FAILS(sge_report(sge_run("failed 0|exit_status good")), SchedulerError, "exit_status good");
}

TEST_CASE("a job that Grid Engine has no record of is unknown", "[jobs]") {
  for (const char* words : {"error: job id 7 not found", "no jobs running since startup"}) {
    CHECK(outcome(replayed("sge", {sge_queue(), {.status = 1, .errors = words}})) == "unknown");
  }
}

TEST_CASE("a rescheduled job is judged by its last run", "[jobs]") {
  const std::string first = sge_run("failed 25 : rescheduling|exit_status 99");
  CHECK(outcome(sge_report(first)) == "unknown");
  CHECK(outcome(sge_report(first + sge_run("failed 0|exit_status 0"))) == "completed 0");
}

TEST_CASE("a job is not completed if Grid Engine says that it failed", "[jobs]") {
  CHECK(outcome(sge_report(sge_run("failed 15 : in epilog|exit_status 0"))) == "failed");
  CHECK(outcome(sge_report(sge_run("failed 28 : changing into working directory|exit_status 0"))) ==
        "failed launch_failure");
  // The limit was its queue's, of which the record says nothing.
  CHECK(outcome(sge_report(sge_run("failed 37|exit_status 137|slots 1|maxvmem 9MB|category -l h_vmem=1G"))) ==
        "failed signal 137");
}

TEST_CASE("where qacct has no -m, the records of a parallel job's tasks are told apart", "[jobs]") {
  const std::string task = sge_run("pe_taskid 1.node02|failed 0|exit_status 0");
  const ProgramResult refusal{.status = 1, .errors = "usage: qacct [options]"};
  CHECK(outcome(replayed("sge", {sge_queue(), refusal, {.output = task}})) == "unknown");
  const std::string script =
      sge_run("pe_taskid NONE|failed 0|exit_status 3|end_time 2027-01-02 00:00:01.250000");
  const JobReport report = replayed("sge", {sge_queue(), refusal, {.output = script + task}});
  CHECK(outcome(report) == "failed exit_code 3");
  CHECK(report.ended == std::chrono::sys_days(std::chrono::year(2027) / 1 / 2) + std::chrono::seconds(1));
}

TEST_CASE("a name or a pattern is no Grid Engine job id", "[jobs]") {
  const Replay site("sge", {});
  for (const char* id : {"all", "7.", "7.1-3", "7.0"}) {
    CHECK_FAILS(cancel(site.computer, {id}), ValueError, "expected a Grid Engine job number");
  }
  CHECK(site.calls().empty());
}

TEST_CASE("the plan of a Grid Engine job has its indices and files", "[jobs]") {
  const JobPlan array =
      plan_for("sge", "7", "#$ -cwd -l h_rt=1::", "Your job-array 7.1-5:2 (\"run\") has been submitted");
  CHECK(array.elements == Indices{1, 3, 5});
  CHECK(array.time_limit == std::chrono::hours(1));
  CHECK(array.error == "run.e7.{index}");
  CHECK(plan_for("sge", "7", "#$ -N a -j y -o :/x:y/$JOB_NAME.$JOB_ID", "7").error == "/x:y/a.7");
  CHECK_FALSE(plan_for("sge", "7", "#$ -o log").output);
  CHECK_FALSE(plan_for("sge", "7", "#$ -o /x/$HOSTNAME").output);
}

}  // namespace
}  // namespace test
