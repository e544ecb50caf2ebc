#include "jobs/stand_ins.hpp"

namespace test {
namespace {

using namespace jobmeta;

JobReport report_from(const std::string& queue, const std::optional<std::string>& records = {},
                      const JobId& job = {"7"}) {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", queue);
  if (records) site.folder.write("records", *records);
  return inspect(site.computer, {job}).front();
}

Queued element(int index, const std::string& state, const std::string& exit_code = "0") {
  return {cat({100 + index}), state, exit_code, "7", cat({index})};
}

TEST_CASE("indices are written so that an array takes them back", "[jobs]") {
  CHECK(Indices{7, 2, 5, 6, 5}.text() == "2,5-7");
  CHECK(Indices{1, 4, 7}.text() == "1-7:3");
  CHECK(Indices{7, 2, 5, 6}.ranges() == std::vector<Indices>{{2}, {5, 6, 7}});
  CHECK(Indices{3}.text() == "3");
  CHECK(Indices().text().empty());
  CHECK(Indices::parse("9,1-5:2%2") == Indices{1, 3, 5, 9});
  CHECK_FAILS(Indices::parse("0-2000000000"), ValueError, "past the limit");
  CHECK_HAS(built_in("slurm").script({{"array", Indices{2, 5, 6}}}), "--array=2,5-6\n");
}

TEST_CASE("a report has all that Slurm's queue says", "[jobs]") {
  using std::chrono::seconds;
  const JobReport report = report_from("Welcome\nCOMPLETED\n" + Queued{"7", "TIMEOUT"}.row());
  CHECK(report == JobReport{.id = {"7"},
                            .state = JobState::failed,
                            .reason = JobReason::time_limit,
                            .name = "a|b",
                            .output = "/x/slurm-7.out",
                            .error = "/x/slurm-7.out",
                            .words = "TIMEOUT",
                            .time_limit = seconds(600),
                            .started = std::chrono::sys_seconds(seconds(1798890000)),
                            .ended = std::chrono::sys_seconds(seconds(1798890060)),
                            .hosts = "node[01-02]"});
  CHECK(summary(report) == "job 7 failed: time limit of 10m reached; output in /x/slurm-7.out");
}

TEST_CASE("each way in which a Slurm job ends has its reason", "[jobs]") {
  struct Case {
    Queued job;
    std::optional<JobReason> reason;
    std::optional<int> exit_code;
  };
  for (const auto& [job, reason, exit_code] :
       std::vector<Case>{{{"7", "COMPLETED"}, {}, 0},
                         {{"7", "FAILED", "768"}, JobReason::exit_code, 3},
                         {{"7", "FAILED", "3:0"}, JobReason::exit_code, 3},
                         {{"7", "FAILED", "9"}, JobReason::signal, 137},
                         {{"7", "FAILED", "0:9"}, JobReason::signal, 137},
                         {{"7", "FAILED", "4021"}, JobReason::launch_failure, {}},
                         {{"7", "FAILED", "0:53"}, JobReason::launch_failure, {}},
                         {{"7", "OUT_OF_MEMORY", "0:125"}, JobReason::out_of_memory, {}},
                         {{"7", "NODE_FAIL"}, JobReason::node_failure, {}},
                         {{"7", "CANCELLED", "15"}, JobReason::cancelled, {}},
                         {{.job = "7", .state = "CANCELLED", .reason = "DependencyNeverSatisfied"},
                          JobReason::dependency,
                          {}},
                         {{.job = "7", .state = "PENDING", .reason = "DependencyNeverSatisfied"},
                          JobReason::dependency,
                          {}}}) {
    CAPTURE(job.state, job.exit_code);
    const JobReport report = report_from(job.row());
    CHECK(report.reason == reason);
    CHECK(report.exit_code == exit_code);
    CHECK((report.state == JobState::completed) == !reason);
    CHECK_FALSE(is_active(report.state));
  }
  CHECK(report_from(Queued{"7", "EXPEDITING"}.row()).state == JobState::pending);
}

TEST_CASE("the output's path has Slurm's patterns filled in, or is unknown", "[jobs]") {
  const auto path = [](Queued job, const char* pattern) {
    job.output = pattern;
    return report_from(job.row()).output;
  };
  const Queued plain{"7", "RUNNING"};
  CHECK(path(plain, "o%3j_%A_%a_%N_%n_%t_%s_%J_%%_%z_%u_%2x%") ==
        "/x/o007_7_4294967294_node01_0_0_batch_7_%_%z_me_a|b%");
  CHECK(path(plain, R"(/y\\%j\z)") == R"(/y\%jz)");
  CHECK(path(element(3, "RUNNING"), "/x/slurm-103.out") == "/x/slurm-7_3.out");
  CHECK(path(element(3, "RUNNING"), "%j") == "/x/103");
  CHECK(path({"7", "PENDING", "0", "7", "1-9"}, "%a") == std::nullopt);
}

TEST_CASE("a word that we do not know is an error that shows it", "[jobs]") {
  CHECK_FAILS(report_from(Queued{"7", "DOZING"}.row()), SchedulerError, "does not know: \"DOZING\"");
  CHECK(report_from(Queued{"8", "DOZING"}.row() + Queued{"7", "RUNNING"}.row()).state == JobState::running);
  CHECK_FAILS(report_from(Queued{"7", "RUNNING"}.row().substr(0, 30)), SchedulerError, "cannot read");
  CHECK_FAILS(status(FakeSite("echo 'Unable to contact slurm controller' >&2; exit 1").computer, {"7"}),
              SchedulerError, "Unable to contact");
}

TEST_CASE("a record belongs to its id, and the reports keep the order given", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", Queued{"70", "FAILED", "256"}.row() + Queued{"8", "RUNNING"}.row() +
                                 element(2, "COMPLETED").row() + element(3, "PENDING").row());
  site.folder.write("records",
                    recorded("9|9|CANCELLED by 5|None|0:0|None|1798890000|01:00:00|None assigned|n"));
  std::vector<JobState> states;
  for (const JobReport& report :
       inspect(site.computer, {{"9"}, {"7"}, {"6"}, {"8"}, {"7_2"}, {"102"}, {"8"}})) {
    states.push_back(report.state);
  }
  using enum JobState;
  CHECK(states == std::vector{cancelled, pending, unknown, running, completed, completed, running});
  CHECK(site.programs() == Strings{"ssh", "squeue", "sacct"});
  CHECK_HAS(site.file("calls"), "--jobs=9,6\n");
}

TEST_CASE("thousands of jobs take one call to the queue and one to the records", "[jobs]") {
  const FakeSite site(slurm_from_files);
  std::vector<JobId> jobs;
  std::string queue;
  for (int i = 10'000'001; i <= 10'005'000; ++i) {
    jobs.push_back({cat({i})});
    if (i % 2 == 0) queue += Queued{cat({i}), "RUNNING"}.row();
  }
  site.folder.write("queue", queue);
  const auto reports = inspect(site.computer, jobs);
  const auto is_running = [](const JobReport& report) { return report.state == JobState::running; };
  CHECK(std::count_if(reports.begin(), reports.end(), is_running) == 2500);
  CHECK(site.programs() == Strings{"ssh", "squeue", "sacct"});
  CHECK(detail::queries_for(std::vector<JobId>(20000, {"10000001"})).size() == 2);
}

TEST_CASE("a job on another cluster is not this cluster's job of that number", "[jobs]") {
  const FakeSite site(R"(case $1 in --clusters=west) echo 'CLUSTER: west'; cat west ;; *) cat home ;; esac)");
  site.folder.write("west", Queued{"7", "PENDING"}.row());
  site.folder.write("home", Queued{"7", "COMPLETED"}.row());
  const auto reports = inspect(site.computer, {{"7", "west"}, {"7"}});
  CHECK(reports[0].state == JobState::pending);
  CHECK(reports[1].state == JobState::completed);
}

TEST_CASE("an array is completed only if all its elements are known to be", "[jobs]") {
  const std::string last = element(2, "COMPLETED").row();
  const std::string rest = "|None|0:0|1798890000|1798890001|01:00:00|node01|n";
  CHECK(report_from(last).state == JobState::unknown);
  CHECK(report_from(last, recorded("101|7_1|COMPLETED" + rest)).state == JobState::completed);
  CHECK(report_from(last, recorded("101|7_1|RUNNING" + rest)).state == JobState::running);
  const JobReport mixed =
      report_from(last, recorded("101|7_1|TIMEOUT" + rest) + recorded("7|7_[4-5%2]|CANCELLED" + rest));
  CHECK(mixed.state == JobState::failed);
  CHECK(mixed.reason == JobReason::time_limit);
  CHECK(mixed.failed_elements == Indices{1, 4, 5});

  const FakeSite broken("[ $program = squeue ] && cat queue || { echo 'database is down' >&2; exit 1; }");
  broken.folder.write("queue", last);
  CHECK_FAILS(status(broken.computer, {"7"}), SchedulerError, "database is down");
}

TEST_CASE("a user's jobs are listed with their names", "[jobs]") {
  const FakeSite site(slurm_from_files);
  site.folder.write("queue", element(1, "FAILED", "256").row() + element(2, "RUNNING").row() +
                                 Queued{"8", "PENDING"}.row());
  const auto reports = list_jobs(site.computer);
  REQUIRE(reports.size() == 2);
  CHECK(reports[0].id == JobId{"7"});
  CHECK(reports[0].failed_elements == Indices{1});
  CHECK(reports[1].name == "a|b");
}

/// The least that a client needs, for a scheduler whose `squeue` prints `ID WORD`.
class SmallClient : public JobClient {
  std::optional<SeenId> read_id(std::string_view line) const override {
    return line.starts_with("job ") ? std::optional(SeenId{{std::string(line.substr(4))}}) : std::nullopt;
  }
  Invocation queue_command(const JobQuery& /*query*/) const override { return {{"squeue"}}; }
  Invocation cancel_command(const JobQuery& query) const override { return {{"scancel", query.ids.front()}}; }
  std::vector<JobRecord> read_queue(const JobQuery& /*query*/, const ProgramResult& result) const override {
    return result.says("x1 RUN") ? std::vector<JobRecord>{{{.id = {"x1"}, .state = JobState::running}}}
                                 : std::vector<JobRecord>{};
  }
};

TEST_CASE("a program can bring its own client", "[jobs]") {
  const FakeSite site(
      "case $program in sbatch) cat >script; echo job x1 ;; scancel) touch gone ;; "
      "squeue) [ -e gone ] || echo x1 RUN ;; esac",
      {.client = std::make_shared<SmallClient>()});
  const JobId job = submit(site.computer, {}, {"date"});
  CHECK(site.file("script") == site.computer.script({}, {"date"}));
  CHECK(status(site.computer, job) == JobState::running);
  CHECK(cancel(site.computer, job) == JobState::cancelled);
  CHECK_FALSE(std::filesystem::exists(site.folder / ".local"));
}

}  // namespace
}  // namespace test
