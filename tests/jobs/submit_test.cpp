#include "jobs/stand_ins.hpp"

namespace test {
namespace {

using namespace jobmeta;

std::string id_announced(std::string_view output, const std::string& pattern = "") {
  const FakeSite site("cat >/dev/null; cat said", {.id_pattern = pattern});
  site.folder.write("said", output);
  return submit(site.computer, {}, {"date"}).text();
}

SchedulerError submission_error(std::string_view answer, const ComputerOptions& options = {}) {
  const FakeSite site(answer, options);
  const auto error = error_of<SchedulerError>([&] { submit(site.computer, {}, {"date"}); });
  REQUIRE(error);
  CHECK(site.programs() == Strings{"ssh", "sbatch"});
  return *error;
}

TEST_CASE("a job's id is found among banners", "[jobs]") {
  CHECK(id_announced("sbatch: 900 hours left\n2027\nSubmitted batch job 4242 on cluster east\r\n7\n") ==
        "4242;east");
  CHECK(id_announced("4242") == "4242");
  CHECK(id_announced("900 hours\n4242;east\n") == "4242;east");
  CHECK_FAILS(id_announced("1\n2\n1"), SchedulerError, "did not print one job id");
  CHECK_FAILS(id_announced("Submitted batch job"), SchedulerError, "did not print one job id");
}

TEST_CASE("a machine can give the sentence that announces the id", "[jobs]") {
  const std::string pattern = "Submitted Batch Session {id}";
  CHECK(id_announced("2027\nccc: Submitted Batch Session 18.\n", pattern) == "18");
  CHECK(id_announced("Submitted Batch Session 18 to milan\n", pattern) == "18");
  CHECK(id_announced("Submitted batch job 19\n", pattern) == "19");
  CHECK(id_announced("queued <20> now\n", "queued <{id}>") == "20");
  CHECK_FAILS(id_announced("2027\n", pattern), SchedulerError, "did not print one job id");
  CHECK_FAILS(id_announced("Submitted Batch Session failed\n", pattern), SchedulerError, "did not print one");
  CHECK_FAILS(id_announced("18", "Submitted"), jobmeta::Error, "id_pattern");
}

TEST_CASE("an id is never an option or a second word", "[jobs]") {
  CHECK(JobId::parse("4242;east") == JobId{"4242", "east"});
  for (const char* text : {"", "-u", "1 2", "1;", "*", "$(id)"}) {
    CHECK_FAILS(JobId::parse(text), InputError, "expected a job id");
  }
  const FakeSite site("");
  CHECK_FAILS(cancel(site.computer, {"--me"}), ValueError, "expected a job id");
  for (const char* id : {"batch", "0", "4_", "4_-1", "4.0"}) {
    CHECK_FAILS(cancel(site.computer, {id}), ValueError, "expected a Slurm job id");
  }
  CHECK(site.programs().empty());
}

TEST_CASE("the script goes on standard input, or as a file where a site wants one", "[jobs]") {
  const std::string script =
      "#!/usr/bin/env python3\nprint('é $HOME \\n')\n" + repeated("# padding\n", 100000);
  const FakeSite piped(slurm_from_files);
  CHECK(submit_script(piped.computer, script).id == "7");
  CHECK(piped.file("script") == script);
  CHECK(piped.file("calls") == "ssh\nsbatch \n");
  const FakeSite filed("cp \"$2\" script; echo 6", {.submitter = "sbatch -v", .script_as_argument = true});
  CHECK(submit_script(filed.computer, script).id == "6");
  CHECK(filed.file("script") == script);
}

TEST_CASE("only the variables that would overrule a directive are taken away", "[jobs]") {
  const FakeSite site("env | grep ^SBATCH_ | sort >seen; echo 7");
  site.folder.write("profile", "export SBATCH_PARTITION=a SBATCH_TIMELIMIT=1 SBATCH_ACCOUNT=b SBATCH_WAIT=1");
  submit_script(site.computer, "#!/bin/sh\n#SBATCH -pbatch --time 10\nrun -A x\n");
  CHECK(site.file("seen") == "SBATCH_ACCOUNT=b\n");
}

TEST_CASE("a job that would run nothing is refused", "[jobs]") {
  const FakeSite site(slurm_from_files);
  for (const char* scheduler : {"slurm", "pbspro", "torque", "lsf", "sge", "flux", "local"}) {
    CAPTURE(scheduler);
    const Computer computer({.scheduler = scheduler,
                             .submitter = "sbatch",
                             .extra = "module load gcc",
                             .connection = site.computer.options().connection});
    CHECK_FAILS(submit(computer, settings("time=1m")), ValueError, "would run nothing");
  }
  CHECK(site.programs().empty());
  CHECK(submit(FakeSite(slurm_from_files, {.extra = "./solver"}).computer).id == "7");
}

TEST_CASE("a refused submission carries the scheduler's words and is not repeated", "[jobs]") {
  const SchedulerError refusal = submission_error("echo 'invalid partition' >&2; exit 255");
  CHECK(refusal.what() == std::string("sbatch on site failed with status 255: invalid partition"));
  CHECK_FALSE(refusal.may_have_gone_through());
  CHECK_FAILS(submit(FakeSite("", {.submitter = "/no/sbatch"}).computer, {}, {"date"}), SchedulerError,
              "cannot run /no/sbatch on site: No such file");
  CHECK_FAILS(submit(parse_template("date")), ValueError, "nothing tells which scheduler");
}

TEST_CASE("a submission whose fate is not known says so", "[jobs]") {
  for (const char* answer : {"echo thanks", "echo Submitted batch job 7; exit 1", "kill -KILL $$",
                             "echo 'sbatch: error: Socket timed out on send/recv operation' >&2; exit 1"}) {
    CAPTURE(answer);
    const SchedulerError error = submission_error(answer);
    CHECK(error.may_have_gone_through());
    CHECK_HAS(error.what(), "\nThe job may have been submitted");
  }
  const SchedulerError late =
      submission_error("exec sleep 9", {.connection = {.timeout = std::chrono::seconds(3)}});
  CHECK(late.may_have_gone_through());
  CHECK_HAS(late.what(), "sbatch on site did not finish within the time limit of 3000 ms");
}

TEST_CASE("a submission that ssh never delivered has not gone through", "[jobs]") {
  const FakeSite site("");
  site.folder.write("profile", "echo 'Connection refused' >&2; exit 255");
  const auto error = error_of<SchedulerError>([&] { submit(site.computer, {}, {"date"}); });
  REQUIRE(error);
  CHECK_HAS(error->what(), "Connection refused");
  CHECK_FALSE(error->may_have_gone_through());
}

}  // namespace
}  // namespace test
