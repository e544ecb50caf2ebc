#include "jobs/clients/replay.hpp"

// These are shapes that the source of Flux can produce, and the transcripts lack.
namespace test {
namespace {

using namespace jobmeta;

/// Job 7, from its status, wait status, and the type, severity and note of its exception.
ProgramResult flux_row(const std::string& fields) {
  return {.output = replaced(cat({"\x02ƒ8|w|", fields, "|0.0|0.0|0.0||batch|\n"}), "|", "\x03")};
}

std::string flux_outcome(const std::string& fields) { return outcome(replayed("flux", {flux_row(fields)})); }

TEST_CASE("only a fatal exception is the reason for a Flux job's end", "[jobs]") {
  CHECK(flux_outcome("FAILED|9|node-failure|0|lost") == "failed node_failure 137");
  CHECK(flux_outcome("FAILED|768|node-failure|2|lost") == "failed exit_code 3");
  CHECK(flux_outcome("FAILED|9|exec|0|killed") == "failed signal 137");
  CHECK(flux_outcome("FAILED|0|epilog|0|bad") == "failed 0");
  CHECK(flux_outcome("TIMEOUT|0|timeout|0|expired") == "failed time_limit 0");
  CHECK(flux_outcome("CLEANUP|0|||") == "running");
}

TEST_CASE("what Flux should not say is an error that shows it", "[jobs]") {
  CHECK_FAILS(flux_outcome("PARKED||||"), SchedulerError, "PARKED");
  CHECK_FAILS(replayed("flux", {{.output = "COMPLETED"}}), SchedulerError, "cannot read the answer of flux");
  CHECK_FAILS(replayed("flux", {{.status = 1, .errors = "flux-jobs: ERROR: Unable to connect to Flux"}}),
              SchedulerError, "Unable to connect");
}

TEST_CASE("each spelling of a Flux id is the same job", "[jobs]") {
  const auto client = detail::client_of(built_in("flux"));
  for (const char* id : {"ƒ5VoQfHH", "f5VoQfHH", "0x27db000000", "0000.0027.db00.0000"}) {
    CHECK(client->address(id).job == "171177934848");
  }
  for (const char* id : {"17.server", "f0", "99999999999999999999"}) {
    CHECK_FAILS(client->address(id), ValueError, "expected a Flux job id");
  }
}

TEST_CASE("a job that this Flux instance does not know is looked for in the one around it", "[jobs]") {
  const Replay site("flux", {{.status = 1, .errors = "JobID 7 unknown\n"}, flux_row("RUN||||")});
  CHECK(site.report("7").state == JobState::running);
  CHECK(site.calls().at(1).starts_with("flux --parent jobs"));
}

TEST_CASE("the plan of a Flux job has the files that can be known", "[jobs]") {
  CHECK(plan_for("flux", "ƒ8", "").error == "flux-ƒ8.out");
  CHECK(plan_for("flux", "f8", "# flux: --output=\"a b\"").output == "a b");
  CHECK_FALSE(plan_for("flux", "f8", "").output);
  CHECK_FALSE(plan_for("flux", "ƒ8", "# flux: --output=none").output);
}

}  // namespace
}  // namespace test
