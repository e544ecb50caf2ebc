// A sweep: runs a command once for each value, watches the jobs, and submits those that fail again.
#include <chrono>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <jobmeta/jobmeta.hpp>

int main(int argc, char** argv) try {
  if (argc < 4) {
    std::cerr << "usage: sweep MACHINE PROGRAM VALUE...\n";
    return 2;
  }
  const jobmeta::Computer machine = jobmeta::load_computer(argv[1]);
  const std::string program = argv[2];
  std::vector<std::string> values(argv + 3, argv + argc);

  for (int attempt = 1; attempt <= 3 && !values.empty(); ++attempt) {
    // Each attempt gets more time, in case that was what a job lacked.
    const jobmeta::Settings request{{"jobname", "sweep"}, {"time", std::chrono::minutes(10 * attempt)}};
    std::vector<jobmeta::JobId> jobs;
    for (const std::string& value : values)
      jobs.push_back(jobmeta::submit(machine, request, {program, value}));

    const auto tell = [](const jobmeta::JobReport& report) { std::cout << summary(report) << std::endl; };
    const std::vector<jobmeta::JobReport> reports = jobmeta::wait_all(machine, jobs, tell);

    std::vector<std::string> failures;
    for (std::size_t i = 0; i < reports.size(); ++i) {
      if (reports[i].state == jobmeta::JobState::completed) continue;
      // A job that someone cancelled, or whose fate is not known, is for a person to look at.
      if (reports[i].state != jobmeta::JobState::failed) throw jobmeta::Error(summary(reports[i]));
      failures.push_back(values[i]);
    }
    std::cout << "attempt " << attempt << ": " << failures.size() << " of " << values.size() << " failed\n";
    values = failures;
  }
  return values.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "sweep: " << error.what() << '\n';
  return 1;
}
