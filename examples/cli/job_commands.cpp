// The commands that submit jobs and ask about them.
#include <cstddef>
#include <exception>
#include <map>
#include <string>
#include <vector>

#include <jobmeta/jobs.hpp>

#include "commands.hpp"
#include "job_report.hpp"
#include "request.hpp"

namespace cli {
namespace {

using jobmeta::JobReport;
using jobmeta::JobState;

std::vector<jobmeta::JobId> jobs_of(const Arguments& arguments) {
  std::vector<jobmeta::JobId> jobs;
  for (const std::string& word : arguments.jobs) jobs.push_back(jobmeta::JobId::parse(word));
  return jobs;
}

void print_reports(const std::vector<JobReport>& reports, const Arguments& arguments) {
  if (arguments.json) {
    print(reports_json(reports));
  } else if (arguments.jobs.size() == 1) {
    print(std::string(to_string(reports.front().state)) + '\n');
  } else {
    print(reports_table(reports));
  }
}

/// Throws if there are any problems, after telling each. `what` says what is true of those jobs.
void fail_with(const std::vector<std::string>& problems, std::size_t jobs, const std::string& what) {
  if (problems.empty()) return;
  if (jobs == 1) throw jobmeta::Error(problems.front());
  for (const std::string& problem : problems) tell(problem);
  throw jobmeta::Error(std::to_string(problems.size()) + " of " + std::to_string(jobs) + " jobs " + what);
}

/// How many jobs are in each state, on one line of the terminal for as long as this lasts.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { show_progress(""); }

  void note(const JobReport& report) { states_[report.id.text()] = report.state; }

  void show() const {
    std::map<JobState, int> counts;
    for (const auto& [id, state] : states_) ++counts[state];
    std::string line;
    for (const JobState state : {JobState::pending, JobState::running, JobState::completed, JobState::failed,
                                 JobState::cancelled, JobState::unknown}) {
      if (!counts.contains(state)) continue;
      line +=
          (line.empty() ? "" : ", ") + std::to_string(counts[state]) + " " + std::string(to_string(state));
    }
    show_progress(line);
  }

 private:
  std::map<std::string, JobState> states_;
};

std::vector<JobReport> watch(const jobmeta::Computer& machine, const std::vector<jobmeta::JobId>& jobs) {
  Progress progress;
  jobmeta::WaitClock clock;
  clock.sleep_until = [&, sleep_until = clock.sleep_until](jobmeta::WaitClock::Time time) {
    progress.show();
    sleep_until(time);
  };
  return jobmeta::wait_all(
      machine, jobs, {}, [&](const JobReport& report) { progress.note(report); }, clock);
}

void demand_success(const std::vector<JobReport>& reports) {
  std::vector<std::string> problems;
  for (const JobReport& report : reports) {
    if (report.state != JobState::completed) problems.push_back(jobmeta::summary(report));
  }
  fail_with(problems, reports.size(), "did not succeed");
}

}  // namespace

void submit_job(const Arguments& arguments) {
  const jobmeta::Computer machine = machine_of(arguments);
  const jobmeta::JobId job = jobmeta::submit(machine, settings_of(machine, arguments), arguments.command);
  try {
    print(job.text() + '\n');
  } catch (const std::exception& error) {
    throw jobmeta::Error("job " + job.text() + " was submitted, but " + error.what());
  }
  if (arguments.wait) demand_success(watch(machine, {job}));
}

void show_status(const Arguments& arguments) {
  print_reports(jobmeta::inspect(machine_of(arguments), jobs_of(arguments)), arguments);
}

void show_jobs(const Arguments& arguments) {
  print_reports(jobmeta::list_jobs(machine_of(arguments)), arguments);
}

void wait_for_jobs(const Arguments& arguments) {
  const std::vector<JobReport> reports = watch(machine_of(arguments), jobs_of(arguments));
  if (arguments.json) print(reports_json(reports));
  demand_success(reports);
}

void cancel_jobs(const Arguments& arguments) {
  const std::vector<JobReport> reports = jobmeta::cancel_all(machine_of(arguments), jobs_of(arguments));
  print_reports(reports, arguments);
  std::vector<std::string> problems;
  for (const JobReport& report : reports) {
    if (report.state == JobState::unknown) {
      problems.push_back("the scheduler does not know job " + report.id.text());
    } else if (jobmeta::is_active(report.state)) {
      problems.push_back("job " + report.id.text() + " is still " + std::string(to_string(report.state)));
    }
  }
  fail_with(problems, reports.size(), "were not cancelled");
}

}  // namespace cli
