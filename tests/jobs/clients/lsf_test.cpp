#include "jobs/clients/replay.hpp"

// These answers follow IBM's manuals. None comes from a real LSF.
namespace test {
namespace {

using namespace jobmeta;

/// A row for job 7, from its index, state, exit code, exit reason, hosts and pending reason.
std::string lsf_row(std::string_view fields, std::string_view rest = "-^-^-^run") {
  return cat({"7^", fields, "^", rest, "\n"});
}

JobReport lsf_report(const std::string& rows) { return replayed("lsf", {{.output = rows}}); }
std::string lsf_outcome(std::string_view fields) { return outcome(lsf_report(lsf_row(fields))); }

TEST_CASE("LSF's states and reasons are understood", "[jobs]") {
  CHECK(lsf_outcome("0^DONE^-^-^a^-") == "completed 0");
  CHECK(lsf_outcome("0^EXIT^3^-^a^-") == "failed exit_code 3");
  CHECK(lsf_outcome("0^EXIT^140^TERM_RUNLIMIT: job killed after reaching LSF run time limit^a^-") ==
        "failed time_limit 140");
  CHECK(lsf_outcome("0^EXIT^130^TERM_MEMLIMIT: job killed^a^-") == "failed out_of_memory 130");
  CHECK(lsf_outcome("0^EXIT^-^TERM_OWNER: job killed by owner^-^-") == "cancelled cancelled");
  CHECK(lsf_outcome("0^EXIT^-^TERM_BUCKET_KILL: job killed with bkill -b^-^-") == "cancelled cancelled");
  CHECK(lsf_outcome("0^EXIT^-^TERM_REQUEUE_OWNER: job killed and requeued by owner^-^-") == "failed");
  CHECK(lsf_outcome("0^ZOMBI^-^-^a^-") == "failed node_failure");
  CHECK(lsf_outcome("0^UNKWN^-^-^a^-") == "running");
  CHECK(lsf_outcome("0^PEND^-^-^-^Job dependency condition not satisfied;") == "pending");
  CHECK(lsf_outcome("0^PEND^-^-^-^Dependency condition invalid or never satisfied;") == "failed dependency");
}

TEST_CASE("an array on LSF is judged by its elements", "[jobs]") {
  const std::string rows = lsf_row("1^DONE^-^-^a^-", "/w^o.%J.%I^-^run[1]") +
                           lsf_row("2^EXIT^3^-^4*a:2*b^-", "/w^o.%J.%I^-^run[2]");
  const JobReport report = lsf_report(rows);
  CHECK(outcome(report) == "failed exit_code 3 [2]");
  CHECK(report.name == "run");
  CHECK(report.output == "/w/o.7.2");
  CHECK(report.hosts == "a,b");
  CHECK(outcome(Replay("lsf", {{.output = rows}}).report("7[1]")) == "completed 0");
}

TEST_CASE("a delimiter in a user's text leaves LSF's state right and the paths unknown", "[jobs]") {
  const JobReport report = lsf_report(lsf_row("0^RUN^-^-^a^-", "/w^/o^1^-^run"));
  CHECK(report.state == JobState::running);
  CHECK_FALSE(report.output);
}

TEST_CASE("a job that LSF does not find hides no other", "[jobs]") {
  const Replay site(
      "lsf", {{.status = 255, .output = lsf_row("0^RUN^-^-^a^-"), .errors = "Job <6> is not found\n"}});
  const auto reports = inspect(site.computer, {{"6"}, {"7"}});
  CHECK(reports[0].state == JobState::unknown);
  CHECK(reports[1].state == JobState::running);
  CHECK(list_jobs(Replay("lsf", {{.status = 255, .errors = "No job found\n"}}).computer).empty());
}

TEST_CASE("what LSF should not say is an error that shows it", "[jobs]") {
  CHECK_FAILS(lsf_outcome("0^PARKED^-^-^a^-"), SchedulerError, "PARKED");
  CHECK_FAILS(lsf_report("DONE\n"), SchedulerError, "cannot read the answer of bjobs: DONE");
  CHECK_FAILS(replayed("lsf", {{.status = 255, .errors = "LSF is down"}}), SchedulerError, "LSF is down");
}

TEST_CASE("LSF never gets an id that means several jobs", "[jobs]") {
  const Replay site("lsf", {});
  CHECK_FAILS(cancel(site.computer, {"00"}), ValueError, "all of your jobs");
  for (const char* id : {"run", "7[0]", "7[1-3]"}) {
    CHECK_FAILS(cancel(site.computer, {id}), ValueError, "expected an LSF job number");
  }
  CHECK(site.calls().empty());
}

TEST_CASE("bsub is not told to keep the id to itself", "[jobs]") {
  const Variable quiet("BSUB_QUIET", "1");
  const Replay site("lsf", {{.output = "Job <7> is submitted to default queue <normal>.\n"}});
  CHECK(submit(site.computer, {}, {"true"}).id == "7");
  CHECK_FALSE(contains(site.variables(), "BSUB_QUIET"));
}

}  // namespace
}  // namespace test
