#include <nlohmann/json.hpp>

#include "jobs/stand_ins.hpp"

namespace test {
namespace {

using namespace jobmeta;

ProgramResult at_home(const std::string& code) {
  const Folder folder;
  return bash(folder, "export HOME=$PWD; " + code);
}

/// Runs the command with the stand-ins first on its path.
ProgramResult with_stand_ins(const FakeSite& site, const std::string& code) {
  return bash(site.folder, "export HOME=$PWD PATH=$PWD:$PATH; " + code);
}

TEST_CASE("one job's state is one word", "[jobs]") {
  CHECK(at_home("id=$(jobmeta submit local --wait -- true) && jobmeta status local $id").output ==
        "completed\n");
  CHECK(at_home("jobmeta cancel local $(jobmeta submit local -- sleep 60)").checked() == "cancelled\n");
  CHECK(at_home("jobmeta status local nothing").checked() == "unknown\n");
}

TEST_CASE("submit prints the whole address, or says that it could not", "[jobs]") {
  const FakeSite site("echo Submitted batch job 7 on cluster west");
  CHECK(with_stand_ins(site, "jobmeta submit slurm -- true").checked() == "7;west\n");
  const ProgramResult full = with_stand_ins(site, "jobmeta submit slurm -- true >/dev/full");
  CHECK(full.status == 1);
  CHECK_HAS(full.errors, "job 7;west was submitted, but");
}

TEST_CASE("wait names each failure, and exits 0 only without any", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", Queued{"7", "TIMEOUT"}.row() + Queued{"8", "COMPLETED"}.row());
  const std::string cause = "jobmeta: job 7 failed: time limit of 10m reached; output in /x/slurm-7.out\n";
  const ProgramResult both = with_stand_ins(site, "jobmeta wait slurm 8 7");
  CHECK(both.status == 1);
  CHECK(both.errors == cause + "jobmeta: 1 of 2 jobs did not succeed\n");
  const ProgramResult submitted = with_stand_ins(site, "jobmeta submit slurm --wait -- true");
  CHECK(submitted.status == 1);
  CHECK(submitted.output == "7\n");
  CHECK(submitted.errors == cause);
  const ProgramResult good = with_stand_ins(site, "jobmeta wait slurm 8");
  CHECK(good.ok());
  CHECK(good.words() == "(no message)");
}

TEST_CASE("a job that could not start is not said to have output", "[jobs]") {
  const JobReport report{
      .id = {"7"}, .state = JobState::failed, .reason = JobReason::launch_failure, .output = "/x/logs/a"};
  CHECK(summary(report) == "job 7 failed: it could not be started; check that its node can write /x/logs/a");
}

TEST_CASE("wait shows its progress on a terminal", "[jobs]") {
  const FakeSite site("cat queue; cp later queue");
  site.folder.write("queue", Queued{"7", "RUNNING"}.row() + Queued{"8", "COMPLETED"}.row());
  site.folder.write("later", Queued{"7", "COMPLETED"}.row());
  CHECK(with_stand_ins(site, "script -qec 'jobmeta wait slurm 7 8' /dev/null").checked() ==
        "\r\x1b[K1 running, 1 completed\r\x1b[K");
}

TEST_CASE("several jobs are a table or JSON", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", Queued{"8", "FAILED", "768", "7", "2"}.row() + Queued{"9", "RUNNING"}.row());
  CHECK(with_stand_ins(site, "jobmeta status slurm 9 7").checked() ==
        "ID  NAME  STATE    EXIT  FAILED  WHY          OUTPUT\n"
        "9   a|b   running  -     -       RUNNING      /x/slurm-9.out\n"
        "7   a|b   failed   3     2       exit code 3  /x/slurm-7_2.out\n");
  const auto reports =
      nlohmann::json::parse(with_stand_ins(site, "jobmeta status slurm 6 7 --json").checked());
  REQUIRE(reports.size() == 2);
  CHECK(reports[0]["state"] == "unknown");
  for (const char* key : {"exit_code", "reason", "output", "error"}) CHECK(reports[0].at(key).is_null());
  CHECK(reports[1]["id"] == "7");
  CHECK(reports[1]["exit_code"] == 3);
  CHECK(reports[1]["reason"] == "exit_code");
  CHECK(reports[1]["failed_elements"] == nlohmann::json::array({2}));
  CHECK(nlohmann::json::parse(with_stand_ins(site, "jobmeta jobs slurm --json").checked())[1]["name"] ==
        "a|b");
  site.folder.write("queue", Queued{.job = "9", .state = "RUNNING", .output = "/\"é\t\xff"}.row());
  CHECK(nlohmann::json::parse(with_stand_ins(site, "jobmeta jobs slurm --json").checked())[0]["output"] ==
        "/\"é\t\uFFFD");
  CHECK(at_home("jobmeta jobs local --json").checked() == "[]\n");
}

TEST_CASE("cancel exits 1 if the job is unknown or still there", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", Queued{"7", "RUNNING"}.row());
  const ProgramResult result = with_stand_ins(site, "jobmeta cancel slurm 7 8");
  CHECK(result.status == 1);
  CHECK_HAS(result.errors, "job 7 is still running\n");
  CHECK_HAS(result.errors, "the scheduler does not know job 8\n");
}

}  // namespace
}  // namespace test
