// A launcher: asks any machine for some tasks, runs a command on them and waits for the end.
#include <chrono>
#include <exception>
#include <iostream>

#include <jobmeta/jobmeta.hpp>

int main(int argc, char** argv) try {
  if (argc < 4) {
    std::cerr << "usage: launcher MACHINE TASKS COMMAND...\n";
    return 2;
  }
  jobmeta::Computer machine = jobmeta::load_computer(argv[1]);
  machine["mpi"] = argv[2];
  machine["time"] = std::chrono::minutes(10);
  machine["jobname"] = jobmeta::concat_basic("launch_", machine["mpi"]);

  const jobmeta::JobId job = jobmeta::submit(machine, {}, {argv + 3, argv + argc});
  std::cout << "submitted " << job << std::endl;
  const jobmeta::JobReport report = jobmeta::wait_all(machine, {job}).front();
  std::cout << jobmeta::summary(report) << '\n';
  return report.state == jobmeta::JobState::completed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "launcher: " << error.what() << '\n';
  return 1;
}
