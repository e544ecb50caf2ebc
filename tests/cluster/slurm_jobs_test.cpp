#include "cluster/campaign.hpp"
#include "support/variable.hpp"

// [slurm-history] runs with CLUSTER_HISTORY both on and off, and [slurm-accounting] with it on.
namespace test {
namespace {

using namespace jobmeta;

void await_purge(const JobId& job) {
  run({"bash", "-c", "while squeue -h -t all -j $0 | grep .; do sleep 0.5; done", job.id}).check();
}

void forget_journal() { std::filesystem::remove_all(cat({std::getenv("HOME"), "/.local/state/jobmeta"})); }

JobReport last_report(const Computer& slurm, const JobId& job) {
  return wait_all(slurm, {job}, std::chrono::minutes(4)).front();
}

TEST_CASE("a campaign runs on Slurm, whatever the user's variables", "[slurm-history]") {
  const WorkFolder folder;
  const Variable partition("SQUEUE_PARTITION", "debug");
  const Variable users("SQUEUE_USERS", "nobody");
  const Variable cancel_filter("SCANCEL_PARTITION", "debug");
  const Variable format("SACCT_FORMAT", "JobID");
  const Variable times("SLURM_TIME_FORMAT", "relative");
  const Variable name("SBATCH_JOB_NAME", "other");
  const Computer slurm = built_in("slurm");
  Campaign campaign(slurm, {.time_limit = std::chrono::minutes(1)});
  campaign.run();
  std::this_thread::sleep_for(std::chrono::seconds(4));  // The last to end is forgotten too.
  campaign.check_again();
  campaign.clear();
}

TEST_CASE("an array whose failed element Slurm has forgotten has failed", "[slurm-history]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  const JobId job =
      submit(slurm, settings("array=1-2"),
             {"sh", "-c",
              "[ $JOBMETA_ARRAY_INDEX = 2 ] || { touch one; exit 4; }; until [ -e go ]; do sleep 0.2; done"});
  Campaign::await_file("one");
  await_purge({job.id + "_1"});
  folder.write("go", "");
  const JobReport report = last_report(slurm, job);
  CHECK(report.exit_code == 4);
  CHECK(report.failed_elements == Indices{1});
  CHECK(report.output == folder / cat({"slurm-", job.id, "_1.out"}));
}

TEST_CASE("an array with an element that was cancelled unseen has not completed", "[slurm-history]") {
  const WorkFolder folder;
  const Computer held({.scheduler = "slurm", .submitter = "sbatch --hold"});
  const JobId job = submit(held, settings("array=1-4"), {"true"});
  CHECK(cancel(held, {job.id + "_2"}) == JobState::cancelled);
  bash(folder, cat({"scancel ", job.id, "_3 && scontrol release ", job.id})).check();
  const JobReport report = last_report(held, job);
  CHECK(report.state == JobState::cancelled);
  CHECK(report.failed_elements.contains(2));
  CHECK(report.failed_elements.size() + report.unknown_elements.size() == 2);
}

TEST_CASE("Slurm's accounting alone gives the outcome", "[slurm-accounting]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  const JobId array =
      submit(slurm, settings("array=1-3"), {"sh", "-c", "exit $((JOBMETA_ARRAY_INDEX / 3 * 7))"});
  const JobId good = submit(slurm, settings("array=1-2"), {"true"});
  const JobId unborn = submit(slurm, settings("output=no/folder"), {"true"});
  const JobId dropped = submit(Computer({.scheduler = "slurm", .submitter = "sbatch --hold"}),
                               settings("array=1-9%2"), {"true"});
  run({"scancel", dropped.id}).check();
  for (const JobId& job : {array, good, unborn, dropped}) await_purge(job);
  forget_journal();
  const auto reports = wait_all(slurm, {array, good, unborn, dropped}, std::chrono::minutes(1));
  CHECK(reports[0].failed_elements == Indices{3});
  CHECK(reports[0].exit_code == 7);
  CHECK(reports[1].state == JobState::completed);
  CHECK(reports[1].hosts.value_or("").starts_with("node0"));
  CHECK(reports[2].reason == JobReason::launch_failure);
  CHECK(reports[3].state == JobState::cancelled);
  CHECK(reports[3].failed_elements.text() == "1-9");
}

TEST_CASE("the id that submit prints reaches the job on its own cluster", "[slurm-accounting]") {
  const WorkFolder folder;
  const Computer slurm({.scheduler = "slurm", .submitter = "sbatch --hold"});
  folder.write("west.yaml", "scheduler: slurm\nsubmitter: sbatch --clusters=west\n");
  const JobId here = submit(slurm, {}, {"true"});
  JobId there;
  while (there.id != here.id) {
    there = JobId::parse(split(bash(folder, "jobmeta submit west.yaml -- true").checked()).front());
    REQUIRE(std::stoi(there.id) <= std::stoi(here.id));
  }
  CHECK(there.text() == here.id + ";west");
  CHECK(bash(folder, "jobmeta cancel west.yaml " + shell_quote(there.text())).checked() == "cancelled\n");
  const Variable default_cluster("SLURM_CLUSTERS", "west");
  CHECK(status(slurm, here) == JobState::pending);
  CHECK(cancel(slurm, here) == JobState::cancelled);
}

TEST_CASE("Slurm's reports name the files that it really wrote", "[slurm]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  for (const char* request : {"", "array=3-4", "array=3-4 output=%j", "jobname=n output=%x.%u.%N error=%4j%%",
                              "array=5 jobname=n output=%A_%3a.%x", R"(output=a\b)"}) {
    CAPTURE(request);
    const JobReport report =
        last_report(slurm, submit(slurm, settings(request), {"sh", "-c", "echo out; echo err >&2"}));
    CHECK_HAS(read(report.output.value()), "out\n");
    CHECK_HAS(read(report.error.value()), "err\n");
  }
}

TEST_CASE("a signal for the batch shell reaches the script's trap", "[slurm]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  const JobId job =
      submit_script(slurm, "#!/bin/bash\ntrap 'exit 9' USR1\nsleep 0.5; touch ready; sleep 100 & wait\n");
  Campaign::await_file("ready");
  run({"scancel", "--batch", "--signal=USR1", job.id}).check();
  CHECK(last_report(slurm, job).exit_code == 9);
}

}  // namespace
}  // namespace test
