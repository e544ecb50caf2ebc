#include "jobs/stand_ins.hpp"

namespace test {
namespace {

using namespace jobmeta;
using namespace std::chrono_literals;

constexpr std::string_view fails_while_down = R"([ ! -e down ] || { echo 'Unable to contact' >&2; exit 1; }
)";

TEST_CASE("waiting tells each change, and asks ever more rarely over one connection", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", Queued{"7", "PENDING"}.row() + Queued{"8", "COMPLETED"}.row());
  FakeTime time;
  time.on_pause = [&] {
    if (time.passed() >= 10s) site.folder.write("queue", Queued{"7", "RUNNING"}.row());
    if (time.passed() >= 2min) site.folder.write("queue", Queued{"7", "FAILED", "768"}.row());
  };
  Strings told;
  const auto tell = [&](const JobReport& report) {
    told.push_back(cat({report.id.id, " ", to_string(report.state)}));
  };
  const auto reports =
      wait_all(site.computer, {{"7"}, {"8"}}, std::chrono::seconds::max(), tell, time.clock());
  CHECK(told == Strings{"7 pending", "8 completed", "7 running", "7 failed"});
  CHECK(reports[0].exit_code == 3);
  CHECK(reports[1].state == JobState::completed);
  CHECK(time.passed() < 140s);
  CHECK(tally(detail::join(site.programs(), "\n")) == std::map<std::string, int>{{"ssh", 1}, {"squeue", 44}});
}

TEST_CASE("waiting ends at its limit", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", Queued{"7", "RUNNING"}.row());
  FakeTime time;
  CHECK(wait_all(site.computer, {{"7"}}, 7s, {}, time.clock()).front().state == JobState::running);
  CHECK(time.passed() == 7s);
  CHECK(wait(site.computer, {"7"}, std::chrono::seconds::min()) == JobState::running);
  CHECK(wait_all(site.computer, {}).empty());
}

TEST_CASE("waiting keeps its limit while a program hangs", "[jobs]") {
  const FakeSite site("sleep 20; cat queue");
  site.folder.write("queue", Queued{"7", "COMPLETED"}.row());
  const JobReport report = wait_all(site.computer, {{"7"}}, 1s).front();
  CHECK(report.state == JobState::unknown);
  CHECK_HAS(report.words, "did not finish within the time limit");
}

TEST_CASE("waiting rides out ten minutes of errors, and no more", "[jobs]") {
  const FakeSite site(cat({fails_while_down, slurm_from_files}));
  site.folder.write("queue", Queued{"7", "COMPLETED"}.row());
  site.folder.write("down", "");
  FakeTime time;
  SECTION("the scheduler comes back") {
    time.on_pause = [&] {
      if (time.passed() >= 10min) std::filesystem::remove(site.folder / "down");
    };
    CHECK(wait_all(site.computer, {{"7"}}, {}, {}, time.clock()).front().state == JobState::completed);
  }
  SECTION("it stays away") {
    CHECK_FAILS(wait_all(site.computer, {{"7"}}, {}, {}, time.clock()), SchedulerError, "Unable to contact");
    CHECK(time.passed() >= 10min);
    CHECK(time.passed() <= 11min);
  }
  SECTION("what will not mend is not waited for") {
    std::filesystem::remove(site.folder / "down");
    site.folder.write("queue", Queued{"7", "DOZING"}.row());
    CHECK_FAILS(wait_all(site.computer, {{"7"}}, {}, {}, time.clock()), SchedulerError, "DOZING");
    CHECK(time.pauses == 0);
  }
}

TEST_CASE("waiting connects again when ssh has ended", "[jobs]") {
  const FakeSite site("[ -e cut ] || { touch cut; kill -KILL $(<shell); }; cat queue");
  site.folder.write("profile", "echo $$ >shell; set -- \"exec $1\"");
  site.folder.write("queue", Queued{"7", "COMPLETED"}.row());
  FakeTime time;
  CHECK(wait_all(site.computer, {{"7"}}, {}, {}, time.clock()).front().state == JobState::completed);
  CHECK(site.programs() == Strings{"ssh", "squeue", "ssh", "squeue"});
}

TEST_CASE("waiting remembers the elements that the queue forgets", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write(
      "queue", Queued{"8", "FAILED", "256", "7", "1"}.row() + Queued{"7", "RUNNING", "0", "7", "2"}.row());
  FakeTime time;
  time.on_pause = [&] { site.folder.write("queue", Queued{"7", "COMPLETED", "0", "7", "2"}.row()); };
  CHECK(wait_all(site.computer, {{"7"}}, {}, {}, time.clock()).front().failed_elements == Indices{1});
}

TEST_CASE("waiting gives a late record some time", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("records", "");
  FakeTime time;
  SECTION("it comes") {
    time.on_pause = [&] {
      if (time.passed() >= 3s) site.folder.write("records", recorded("7|7|COMPLETED|None|0:0|1|2|1:00|a|n"));
    };
    CHECK(wait_all(site.computer, {{"7"}}, {}, {}, time.clock()).front().state == JobState::completed);
  }
  SECTION("it does not") {
    CHECK(wait_all(site.computer, {{"7"}}, {}, {}, time.clock()).front().state == JobState::unknown);
    CHECK(time.passed() == 5s);
  }
}

TEST_CASE("a dead dependency ends the wait, however far up the chain", "[jobs]") {
  const FakeSite site(slurm_from_files);
  const auto waiting = [](const char* job, const char* reason, const char* dependency) {
    return Queued{.job = job, .state = "PENDING", .reason = reason, .dependency = dependency}.row();
  };
  site.folder.write("queue",
                    waiting("7", "DependencyNeverSatisfied", "afterok:6(failed)") +
                        waiting("8", "Dependency", "afterok:7_*(unfulfilled)") +
                        waiting("9", "Dependency", "afterok:8(unfulfilled)") +
                        waiting("10", "Dependency", "afterok:8(unfulfilled)?afterok:5(unfulfilled)") +
                        waiting("11", "Dependency", "afterok:8(unfulfilled)?afterok:6(failed)") +
                        waiting("12", "Dependency", "afterany:8(unfulfilled)") +
                        waiting("13", "Dependency", "afterok:12(unfulfilled)"));
  const auto after_waiting = [&](const char* job) {
    FakeTime time;
    const JobReport report = wait_all(site.computer, {{job}}, 60s, {}, time.clock()).front();
    return time.passed() < 60s ? summary(report) : "still waiting";
  };
  CHECK(after_waiting("9") == "job 9 failed: its dependency can never be met (it depends on job 8)");
  CHECK(after_waiting("10") == "still waiting");
  CHECK(after_waiting("11") == "job 11 failed: its dependency can never be met (it depends on job 8)");
  // These would run if job 8 were cancelled.
  CHECK_HAS(after_waiting("12"), "job 12 is pending: it waits for job 8, which is stuck");
  CHECK_HAS(after_waiting("13"), "job 13 is pending: it waits for job 12, which is stuck");
}

TEST_CASE("cancelling is one command, and reports what came of it", "[jobs]") {
  const FakeSite site(cat({"[ $program != scancel ] || cp later queue\n", slurm_from_files}));
  site.folder.write("queue", Queued{"7", "RUNNING"}.row() + Queued{"8", "FAILED", "256"}.row() +
                                 Queued{"9", "RUNNING"}.row() + Queued{"10", "RUNNING"}.row());
  site.folder.write("later", Queued{"7", "CANCELLED"}.row() + Queued{"9", "RUNNING"}.row() +
                                 Queued{"10", "COMPLETED"}.row());
  FakeTime time;
  std::vector<JobState> states;
  for (const JobReport& report :
       cancel_all(site.computer, {{"7"}, {"8"}, {"9"}, {"10"}, {"11"}}, time.clock())) {
    states.push_back(report.state);
  }
  using enum JobState;
  CHECK(states == std::vector{cancelled, failed, running, completed, unknown});
  CHECK_HAS(site.file("calls"), "\nscancel 7 9 10\n");
  CHECK(time.passed() == 10s);
}

TEST_CASE("a refused cancellation is an error, and leaves no mark on the job", "[jobs]") {
  const FakeSite site(
      cat({"[ $program != scancel ] || { echo 'Access denied' >&2; exit 1; }\n", slurm_from_files}));
  const JobId job = submit(site.computer, {}, {"date"});
  site.folder.write("queue", Queued{"7", "RUNNING"}.row());
  CHECK_FAILS(cancel(site.computer, job), SchedulerError, "Access denied");
  site.folder.write("queue", "");
  CHECK(status(site.computer, job) == JobState::unknown);
}

}  // namespace
}  // namespace test
