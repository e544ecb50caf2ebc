#include <future>

#include "cluster/campaign.hpp"
#include "jobs/stand_ins.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// Leaves processes that ignore SIGTERM behind in every way that we know, with their ids in the file `pids`.
constexpr const char* scatter = R"(trap '' TERM
  setsid sleep 300 & echo $! >>part
  (setsid sleep 300 & echo $! >>part)
  (env -i sleep 300 & echo $! >>part)
  setsid env -i sleep 300 & echo $! >>part
  set -m; sleep 300 & echo $! >>part
  echo $$ >>part; mv part pids; wait)";

std::size_t survivors() {
  Strings pids = split(read("pids"));
  REQUIRE(pids.size() == 6);
  // Only a living process has a command line.
  std::erase_if(pids, [](const std::string& pid) {
    return run({"cat", "/proc/" + pid + "/cmdline"}).output.empty();
  });
  return pids.size();
}

/// Submits `count` jobs, waits for each, and returns the summaries of those whose report is wrong.
Strings wrong_reports(const Computer& local, int count) {
  Strings wrong;
  for (int i = 0; i < count; ++i) {
    const int code = i % 3;
    const JobId job = submit(local, settings("output=/dev/null"), {"sh", "-c", cat({"exit ", code})});
    const JobReport report = wait_all(local, {job}).front();
    const JobState expected = code == 0 ? JobState::completed : JobState::failed;
    if (report.state != expected || report.exit_code != code) wrong.push_back(summary(report));
  }
  return wrong;
}

void check_eight_threads(int jobs) {
  const LocalSite site;
  std::vector<std::future<Strings>> threads;
  for (int i = 0; i < 8; ++i)
    threads.push_back(std::async(std::launch::async, wrong_reports, site.computer, jobs / 8));
  for (auto& thread : threads) {
    const Strings wrong = thread.get();
    CAPTURE(wrong);
    CHECK(wrong.empty());
  }
  CHECK(list_jobs(site.computer).size() == static_cast<std::size_t>(jobs));
}

TEST_CASE("a campaign runs on local", "[local]") {
  const LocalSite site;
  check_campaign(site.computer, {.time_limit = std::chrono::seconds(1)});
}

TEST_CASE("local jobs from eight threads get no wrong report", "[local]") { check_eight_threads(200); }
TEST_CASE("5,000 local jobs from eight threads get no wrong report", "[.crowd]") {
  check_eight_threads(5000);
}

TEST_CASE("local honours the shebang and set -e, submitted or run by hand", "[local]") {
  const LocalSite site;
  for (const ComputerOptions& options :
       {ComputerOptions{.scheduler = "local", .shebang = "#!/bin/bash -e", .extra = "false"},
        ComputerOptions{.scheduler = "local", .shebang = "#!/bin/sh -e", .extra = "false"},
        ComputerOptions{.scheduler = "local", .extra = "set -e\nfalse"}}) {
    for (const char* request : {"", "array=1-2", "time=60", "array=1-2 time=60"}) {
      CAPTURE(options.shebang, request);
      const Computer local(options);
      CHECK(site.finish(submit(local, settings(request), {"touch", "ran"})).exit_code == 1);
      site.folder.write("job", local.script(settings(request), {"touch", "ran"}));
      CHECK(run({"./job"}).status == 1);
      CHECK_FALSE(std::filesystem::exists("ran"));
    }
  }
  CHECK(site.finish(submit_script(site.computer, "#!/usr/bin/env perl\nexit 2 * 3;\n")).exit_code == 6);
}

TEST_CASE("a local job has the submitter's environment, and one file for all its elements", "[local]") {
  const LocalSite site;
  const Variable id("id", "mine");
  const JobReport report =
      site.finish(submit(site.computer, {{"array", "1-3:2,8"}, {"output", R"(a "b\)"}, {"error", "e"}},
                         {"sh", "-c", "echo $id$JOBMETA_ARRAY_INDEX; echo ${JOBMETA_SUPERVISED-x} >&2"}));
  CHECK(report.output == site.folder / R"(a "b\)");
  CHECK(read(report.output.value()) == "mine1\nmine3\nmine8\n");
  CHECK(read(report.error.value()) == "x\nx\nx\n");
  CHECK(site.finish(site.start("output=no/folder", "true")).reason == JobReason::launch_failure);
}

TEST_CASE("TMOUT is no time limit for a local job", "[local]") {
  const LocalSite site;
  const Variable idle_limit("TMOUT", "1");
  CHECK(site.finish(site.start("", "sleep 2; [ $TMOUT = 1 ]")).state == JobState::completed);
}

TEST_CASE("local takes every kind of dependency", "[local]") {
  const LocalSite site;
  const JobId gate = site.start("", "until [ -e go ]; do sleep 0.05; done; exit 1");
  const auto after = [&](const char* kind) {
    return site.start(cat({"dependency=", kind, gate.id}), "true");
  };
  const JobId on_success = after("afterok:");
  const JobId on_failure = after("afternotok:");
  const JobId on_end = after("afterany:");
  CHECK(site.finish(after("after:")).state == JobState::completed);
  CHECK(status(site.computer, on_end) == JobState::pending);
  site.folder.write("go", "");
  CHECK(site.finish(on_success).reason == JobReason::dependency);
  CHECK(site.finish(on_failure).state == JobState::completed);
  CHECK(site.finish(on_end).state == JobState::completed);
  CHECK_FAILS(site.start("dependency=nothing", "true"), SchedulerError,
              "there is no job nothing to depend on");
}

TEST_CASE("local accepts a real machine's request, and says what it does not enforce", "[local]") {
  const LocalSite site;
  const char* request =
      "mpi=4 nodes=2 gpus_per_node=1 memory_per_node=2G queue=q account=a exclusive=true launcher=none";
  CHECK_HAS(
      site.computer.script(settings(request)),
      "# nodes (not enforced): 2\n# gpus_per_node (not enforced): 1\n# memory_per_node (not enforced): 2G\n"
      "# queue (not enforced): q\n# account (not enforced): a\n# exclusive (not enforced)\n");
  CHECK(site.finish(site.start(request, "true")).state == JobState::completed);
}

TEST_CASE("cancelling a local job ends all its processes, and no other job's", "[local]") {
  const LocalSite site;
  const JobId job =
      site.start("array=1-2", cat({program("jobmeta"), " submit local -- sleep 300 >inner\n", scatter}));
  Campaign::await_file("pids");
  CHECK(survivors() == 6);
  const JobReport report = cancel_all(site.computer, {job}).front();
  CHECK(report.state == JobState::cancelled);
  CHECK(report.failed_elements == Indices{1, 2});
  CHECK(survivors() == 0);
  const JobId inner{split(read("inner")).front()};
  CHECK(status(site.computer, inner) == JobState::running);
  CHECK(cancel(site.computer, inner) == JobState::cancelled);
}

TEST_CASE("the time limit ends all of a local job's processes", "[local]") {
  const LocalSite site;
  CHECK(site.finish(site.start("time=2", scatter)).reason == JobReason::time_limit);
  CHECK(survivors() == 0);
}

TEST_CASE("a local job that signals its own group spares its supervisor", "[local]") {
  const LocalSite site;
  CHECK(site.finish(site.start("", "kill 0")).signal == SIGTERM);
}

TEST_CASE("a local job whose supervisor was killed is unknown", "[local]") {
  const LocalSite site;
  const JobId job = site.start(
      "", "read -r pid _ <.local/state/jobmeta/local/*/$JOBMETA_LOCAL_JOB/supervisor; kill -KILL $pid");
  CHECK_HAS(summary(site.finish(job)), "is unknown: its supervisor was killed");
}

TEST_CASE("local's state is private, the same under any TMPDIR, and one file in the end", "[local]") {
  const LocalSite site;
  const JobId job = site.start("output=out", "umask");
  const Variable elsewhere("TMPDIR", "/nowhere");
  CHECK(site.finish(job).state == JobState::completed);
  CHECK(read("out") == run({"sh", "-c", "umask"}).output);
  // The supervisor removes its folder just after its last line.
  CHECK(bash(site.folder,
             "cd .local/state/jobmeta/local; for i in {1..100}; do ls -d */*/ >&2 || break; sleep 0.1; done; "
             "find * -printf '%y\\n'; stat -c %a *")
            .output == "d\nf\n700\n");
}

}  // namespace
}  // namespace test
