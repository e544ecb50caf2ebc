// Job control beside Slurm's own programs, on the test cluster.

#include <cstdlib>
#include <iostream>

#include <jobmeta/jobs.hpp>

#include "bench.hpp"

namespace bench {
namespace {

using jobmeta::detail::cat;

void print_slowdown(const std::string& work, double ours, const std::string& peer, double theirs,
                    const std::string& target) {
  print_row({work, time_text(ours), peer, time_text(theirs), ratio_text(ours / theirs), target});
}

void compare_queries(const jobmeta::Computer& slurm, const std::vector<jobmeta::JobId>& jobs) {
  Command status{JOBMETA_PROGRAM_DIR "/jobmeta", "status", "slurm"};
  std::string ids;
  for (const jobmeta::JobId& job : jobs) {
    status.push_back(job.text());
    jobmeta::detail::append_item(ids, ",", job.id);
  }
  Command json = status;
  json.emplace_back("--json");
  const auto inspect = [&] {
    if (jobmeta::inspect(slurm, jobs).back().state != jobmeta::JobState::pending) {
      throw jobmeta::Error("a held job is not pending");
    }
  };
  const std::vector<double> times =
      medians({[] { run({"squeue"}); }, inspect, [&] { run(status); }, [&] { run(json); },
               [&] {
                 run({"squeue", "--jobs=" + ids});
               }});
  const std::string count = cat({", ", jobs.size(), " jobs"});
  print_slowdown("`inspect()`" + count, times[1], "`squeue`", times[0], "1.5");
  print_slowdown("`jobmeta status`" + count, times[2], "`squeue`", times[0], "1.5");
  print_slowdown("`jobmeta status --json`" + count, times[3], "`squeue`", times[0], "1.5");
  print_slowdown("`inspect()`" + count, times[1], "`squeue --jobs=...`", times[4], "");
}

void compare_submissions(const jobmeta::Computer& slurm) {
  constexpr int count = 300;
  const std::string file = scratch_file("job.sh", slurm.script({}, {"true"}));
  const auto ours = [&] {
    for (int i = 0; i < count; ++i) keep(jobmeta::submit(slurm, {}, {"true"}));
  };
  const auto theirs = [&] {
    for (int i = 0; i < count; ++i) run({"sbatch", "--hold", file});
  };
  const std::vector<double> times = medians({ours, theirs});
  print_slowdown(cat({"`submit()`, ", count, " times"}), times[0], "`sbatch`", times[1], "1.15");
}

}  // namespace

void compare_with_slurm() {
  if (std::getenv("CLUSTER_DIR") == nullptr) {
    throw jobmeta::Error(
        "this submits thousands of jobs, so it runs only in the test cluster: ./run bench cluster");
  }
  const jobmeta::Computer slurm({.scheduler = "slurm", .submitter = "sbatch --hold"});
  std::cout << "| Work | jobmeta | Peer | Its time | Times as long | Target |\n|---|---|---|---|---|---|\n";
  std::vector<jobmeta::JobId> jobs;
  for (const std::size_t count : {300U, 5000U}) {
    while (jobs.size() < count) jobs.push_back(jobmeta::submit(slurm, {}, {"true"}));
    compare_queries(slurm, jobs);
  }
  compare_submissions(slurm);
}

}  // namespace bench
