#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "cluster/cluster.hpp"

// One campaign for every scheduler: jobs that end in each way, and the report that each must get.
namespace test {

/// What differs between schedulers.
struct CampaignOptions {
  jobmeta::Settings settings{};        ///< For every job.
  std::chrono::seconds time_limit{5};  ///< The shortest that the scheduler enforces.
  bool has_arrays = true;
  bool has_afterok = true;
};

class Campaign {
 public:
  /// Submits the jobs from the current folder.
  Campaign(const jobmeta::Computer& computer, CampaignOptions options)
      : computer_(computer), options_(std::move(options)) {
    add("late", {{"time", options_.time_limit}}, "sleep 600");
    add("good", {}, "echo hello");
    add("bad", {}, "until [ -e go ]; do sleep 0.2; done; exit 3");
    add("killed", {}, "kill -KILL $$");
    add("stopped", {}, "trap 'exit 0' TERM; touch started; sleep 600 & wait");
    add("held", {{"dependency", "afterany:" + jobs_.at("stopped").text()}}, "touch ran");
    if (options_.has_afterok) {
      add("orphan", {{"dependency", "afterok:" + jobs_.at("bad").text()}}, "touch ran");
      add("heir", {{"dependency", "afterok:" + jobs_.at("orphan").text()}}, "touch ran");
    }
    if (options_.has_arrays) {
      add("whole", {{"array", "1-3"}}, "true");
      add("partial", {{"array", "1-4"}}, "exit $((JOBMETA_ARRAY_INDEX % 2 * 5))");
    }
  }

  /// Cancels two of them, waits for all, and checks every report.
  void run() {
    await_file("started");
    check_listing();
    for (const char* name : {"held", "stopped"}) {
      CHECK(jobmeta::cancel(computer_, jobs_.at(name)) == jobmeta::JobState::cancelled);
    }
    std::ofstream("go") << "now\n";
    std::map<std::string, jobmeta::JobState> last_told;
    const auto reports =
        jobmeta::wait_all(computer_, ids(), std::chrono::minutes(4),
                          [&](const auto& report) { last_told[report.id.text()] = report.state; });
    check(reports);
    for (const jobmeta::JobReport& report : reports) CHECK(last_told[report.id.text()] == report.state);
    check_again();
    if (options_.has_arrays) resubmit_failures();
  }

  /// The same reports must be had without having watched the jobs.
  void check_again() const { check(jobmeta::inspect(computer_, ids())); }

  /// Takes away those that a scheduler keeps queued for ever.
  void clear() const { jobmeta::cancel_all(computer_, ids()); }

  static void await_file(const std::string& path) {
    for (int tries = 0; tries < 1200 && !std::filesystem::exists(path); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    REQUIRE(std::filesystem::exists(path));
  }

 private:
  using Reason = jobmeta::JobReason;
  using State = jobmeta::JobState;

  void add(const std::string& name, jobmeta::Settings given, const std::string& code) {
    given.insert(given.end(), options_.settings.begin(), options_.settings.end());
    given.insert(given.end(), {{"jobname", name}, {"launcher", "none"}});
    jobs_[name] = jobmeta::submit(computer_, given, {"bash", "-c", code});
  }

  void resubmit_failures() const {
    const jobmeta::Indices failed =
        jobmeta::inspect(computer_, {jobs_.at("partial")}).front().failed_elements;
    jobmeta::Settings given = options_.settings;
    given.insert(given.end(), {{"array", failed}, {"launcher", "none"}});
    const jobmeta::JobId again =
        jobmeta::submit(computer_, given, {"bash", "-c", "touch again.$JOBMETA_ARRAY_INDEX"});
    CHECK(jobmeta::wait(computer_, again, std::chrono::minutes(2)) == State::completed);
    for (const int index : {1, 2, 3, 4})
      CHECK(std::filesystem::exists(cat({"again.", index})) == failed.contains(index));
  }

  std::vector<jobmeta::JobId> ids() const {
    std::vector<jobmeta::JobId> all;
    for (const auto& [name, job] : jobs_) all.push_back(job);
    return all;
  }

  void check_listing() const {
    std::map<std::string, jobmeta::JobReport> by_name;
    for (const jobmeta::JobReport& report : jobmeta::list_jobs(computer_))
      by_name[report.name.value_or("")] = report;
    CHECK(by_name["stopped"].id == jobs_.at("stopped"));
    CHECK(by_name["stopped"].state == State::running);
    CHECK(by_name["held"].id == jobs_.at("held"));
    CHECK(by_name["held"].state == State::pending);
  }

  void check(const std::vector<jobmeta::JobReport>& reports) const {
    REQUIRE(reports.size() == jobs_.size());
    auto report = reports.begin();
    for (const auto& [name, job] : jobs_) {
      INFO(name << ": " << jobmeta::summary(*report));
      CHECK(report->id == job);
      check(name, *report++);
    }
    CHECK_FALSE(std::filesystem::exists("ran"));
  }

  static void check(const std::string& name, const jobmeta::JobReport& report) {
    struct Expected {
      std::vector<State> states;
      std::optional<Reason> reason{};
      std::optional<int> exit_code{};
      jobmeta::Indices failed_elements{};
    };
    // Schedulers differ in what they call a job whose dependency has failed.
    const std::map<std::string, Expected> expectations{
        {"good", {{State::completed}, {}, 0}},
        {"bad", {{State::failed}, Reason::exit_code, 3}},
        {"killed", {{State::failed}, Reason::signal, 137}},
        {"late", {{State::failed}, Reason::time_limit}},
        {"stopped", {{State::cancelled}, Reason::cancelled}},
        {"held", {{State::cancelled}, Reason::cancelled}},
        {"orphan", {{State::failed, State::cancelled}, Reason::dependency}},
        {"heir", {{State::failed, State::cancelled}, Reason::dependency}},
        {"whole", {{State::completed}, {}, 0}},
        {"partial", {{State::failed}, Reason::exit_code, 5, {1, 3}}}};
    const Expected& expected = expectations.at(name);
    CHECK(std::count(expected.states.begin(), expected.states.end(), report.state) == 1);
    CHECK(report.reason == expected.reason);
    if (expected.exit_code) CHECK(report.exit_code == expected.exit_code);
    CHECK(report.failed_elements == expected.failed_elements);
    if (name == "killed") CHECK(report.signal == 9);
    if (name == "good") {
      REQUIRE(report.output);
      await_file(*report.output);  // Some schedulers copy it back after the job has ended.
      CHECK_HAS(read(*report.output), "hello\n");
    }
  }

  const jobmeta::Computer& computer_;
  CampaignOptions options_;
  std::map<std::string, jobmeta::JobId> jobs_;  // By name.
};

inline void check_campaign(const jobmeta::Computer& computer, const CampaignOptions& options = {}) {
  const WorkFolder folder;
  Campaign campaign(computer, options);
  campaign.run();
  campaign.clear();
}

}  // namespace test
