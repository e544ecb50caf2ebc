// jobmeta_bench [WORD]: prints, as Markdown, the rows whose names contain WORD.
// jobmeta_bench --cluster: prints those that need the test cluster's Slurm.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <random>
#include <sstream>

#include <jobmeta/jobs/detail/shell.hpp>

#include "bench.hpp"

namespace bench {
namespace {

using jobmeta::detail::cat;

std::string_view filter;

std::filesystem::path scratch_folder() {
  return std::filesystem::temp_directory_path() / cat({"jobmeta-bench-", getpid()});
}

double seconds_of(const Work& work, std::size_t repeats) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < repeats; ++i) work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
         static_cast<double>(repeats);
}

}  // namespace

std::vector<double> medians(const std::vector<Work>& works) {
  constexpr double sample_seconds = 0.01;
  std::vector<std::size_t> repeats;
  double slowest = 0;
  for (const Work& work : works) {
    const double once = seconds_of(work, 1);
    repeats.push_back(
        once > sample_seconds ? 1 : 1 + static_cast<std::size_t>(sample_seconds / seconds_of(work, 3)));
    slowest = std::max(slowest, once);
  }
  std::vector<std::vector<double>> samples(works.size());
  for (int round = 0; round < (slowest > 2 ? 3 : slowest > 0.2 ? 5 : 21); ++round) {
    for (std::size_t i = 0; i < works.size(); ++i) samples[i].push_back(seconds_of(works[i], repeats[i]));
  }
  std::vector<double> middles;
  for (std::vector<double>& times : samples) {
    std::sort(times.begin(), times.end());
    middles.push_back(times[times.size() / 2]);
  }
  return middles;
}

bool wanted(std::string_view name) { return jobmeta::detail::contains(name, filter); }

std::string time_text(double seconds) {
  const char* unit = "s";
  for (const char* smaller : {"ms", "µs", "ns"}) {
    if (seconds >= 0.9995) break;
    seconds *= 1000;
    unit = smaller;
  }
  std::ostringstream text;
  text << std::setprecision(3) << seconds << ' ' << unit;
  return text.str();
}

void print_row(const std::vector<std::string>& cells) {
  std::cout << "| " << jobmeta::detail::join(cells, " | ") << " |" << std::endl;
}

std::string ratio_text(double ratio) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << ratio;
  return text.str();
}

void print_comparison(const std::string& name, double ours, const std::string& peer_name,
                      std::optional<double> peer, const char* target) {
  if (!peer) return print_row({name, time_text(ours), peer_name + " is not installed", "-", "-", target});
  print_row({name, time_text(ours), peer_name, time_text(*peer), ratio_text(*peer / ours), target});
}

void compare(const std::string& name, const Work& ours, const std::string& peer_name, const Work& peer,
             const char* target) {
  if (!wanted(name)) return;
  const std::vector<double> times = peer ? medians({ours, peer}) : medians({ours});
  print_comparison(name, times[0], peer_name, peer ? std::optional(times[1]) : std::nullopt, target);
}

std::string output_of(const Command& command) { return jobmeta::detail::Shell({}).run({command}).checked(); }

std::string scratch_file(const std::string& name, std::string_view content) {
  std::ofstream(scratch_folder() / name, std::ios::binary) << content;
  return scratch_folder() / name;
}

void run(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (status == 0) waitpid(child, &status, 0);
  if (status != 0) throw jobmeta::Error(command[0] + " failed");
}

std::string group_json(std::size_t members) {
  std::vector<std::size_t> ids(members);
  std::iota(ids.begin(), ids.end(), 0);
  std::mt19937 random(1);
  std::shuffle(ids.begin(), ids.end(), random);
  std::string list;
  for (const std::size_t id : ids) {
    const std::string address = cat({id >> 16, ".", id >> 8 & 255, ".", id & 255});
    jobmeta::detail::append_item(
        list, ",\n",
        cat({R"(    {"announce_time": "2027-01-02T09:15:)", 10 + random() % 50,
             R"(", "identity": "worker-eu-west-)", random(), R"(", "job_id": "exec-0194f5a9-a002-45a0-f0e6-)",
             random(), R"(", "member_id": ")", id,
             "\",\n     \"network\": {\n       \"exposed_ports\": {\"1234\": \"1234\"},\n       "
             "\"local_ips\": [\"10.",
             address, R"(", "fe80::4001:aff:fe00:)", 1000 + id % 9000, "\"],\n       \"public_ips\": [\"198.",
             address, "\"]\n     }\n    }"}));
  }
  return cat({R"({"config": {"group_name": "task-bench", "member_id": "0", "required_count": )", members,
              "},\n  \"members\": [\n", list, "\n]}\n"});
}

}  // namespace bench

int main(int argc, char** argv) {
  int status = 0;
  try {
    if (argc == 4) {
      bench::print_peak_memory(argv[2], argv[3]);
      return 0;
    }
    if (argc == 2) bench::filter = argv[1];
    std::filesystem::create_directory(bench::scratch_folder());
    if (bench::filter == "--cluster") {
      bench::compare_with_slurm();
    } else {
      std::cout
          << "| Work | jobmeta | Peer | Its time | Times faster | Target |\n|---|---|---|---|---|---|\n";
      bench::compare_with_peers();
      bench::compare_with_python();
      bench::compare_compiling();
      bench::print_counts();
      bench::measure_scaling();
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    status = 1;
  }
  std::error_code ignored;
  std::filesystem::remove_all(bench::scratch_folder(), ignored);
  return status;
}
