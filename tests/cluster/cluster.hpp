#pragma once

#include <map>
#include <set>
#include <string>

#include "support/reports.hpp"
#include "support/scripts.hpp"
#include "support/variable.hpp"

namespace test {

/// A folder that is the current one while it lasts, so that jobs are submitted from it.
class WorkFolder : public Folder {
 public:
  WorkFolder() { std::filesystem::current_path(path()); }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code ignored;
    std::filesystem::current_path("/", ignored);
  }
};

inline std::string program(std::string_view name) { return cat({JOBMETA_PROGRAM_DIR "/", name}); }

inline jobmeta::JobState finish(const jobmeta::Computer& computer, const jobmeta::JobId& job) {
  return jobmeta::wait(computer, job, std::chrono::minutes(4));
}

inline std::vector<jobmeta::JobReport> finish_all(const jobmeta::Computer& computer,
                                                  const std::vector<jobmeta::JobId>& jobs) {
  return jobmeta::wait_all(computer, jobs, std::chrono::minutes(4));
}

/// Whether a time is nearer to now than one in a wrong zone would be.
inline bool is_recent(std::optional<std::chrono::sys_seconds> time) {
  return time && std::chrono::abs(std::chrono::system_clock::now() - *time) < std::chrono::minutes(20);
}

/// Runs a job to its end, and returns its output.
inline std::string output_of(const jobmeta::Computer& computer, jobmeta::Settings given,
                             const jobmeta::Command& command) {
  std::filesystem::remove("job.out");
  given.push_back({"output", "job.out"});
  given.push_back({"error", "job.err"});
  const jobmeta::JobState state = finish(computer, jobmeta::submit(computer, given, command));
  INFO(read("job.err"));
  CHECK(state == jobmeta::JobState::completed);
  return read("job.out");
}

/// How often each line occurs.
inline std::map<std::string, int> tally(std::string_view text) {
  std::map<std::string, int> counts;
  for (const std::string& line : split(text)) ++counts[line];
  return counts;
}

inline std::multiset<int> tasks_per_host(const jobmeta::Computer& computer, const jobmeta::Settings& given) {
  std::multiset<int> tasks;
  for (const auto& [host, count] : tally(output_of(computer, given, {"hostname"}))) tasks.insert(count);
  return tasks;
}

/// What follows `key`, up to one of `ends`.
inline std::string field(const std::string& text, const std::string& key, const char* ends = " \n") {
  const std::size_t start = text.find(key);
  if (start == std::string::npos) return "(absent)";
  const std::string rest(jobmeta::detail::trim(std::string_view(text).substr(start + key.size())));
  return rest.substr(0, rest.find_first_of(ends));
}

/// Checks that awkward arguments reach every task of a job as they were given.
inline void check_arguments_arrive(const jobmeta::Computer& computer, const std::string& request) {
  Random random(20);
  jobmeta::Command command{"sh", "-c",   R"sh(printf '<%s>' "$@" >"$(mktemp args.XXXXXX)")sh", "sh", "", ":",
                           "-n", "--mca"};
  std::string expected = "<><:><-n><--mca>";
  for (int i = 0; i < 40; ++i) expected += cat({"<", command.emplace_back(random.awkward_text()), ">"});
  for (const bool has_colon : {true, false}) {
    if (!has_colon) {
      std::erase(command, ":");
      expected = replaced(expected, "<:>", "");
    }
    output_of(computer, settings(request), command);
    int tasks = 0;
    for (const auto& file : std::filesystem::directory_iterator(".")) {
      if (!file.path().filename().string().starts_with("args.")) continue;
      CHECK(read(file.path()) == expected);
      std::filesystem::remove(file);
      ++tasks;
    }
    CHECK(tasks == computer.evaluate(jobmeta::named("mpi"), settings(request)));
  }
}

/// Checks that an array runs, and then a chain of jobs that waits for it.
inline void check_array_and_chain(const jobmeta::Computer& computer, const std::string& condition) {
  jobmeta::JobId job = jobmeta::submit(computer, settings("array=1-5:2%2"),
                                       {"sh", "-c", "sleep 1; echo element $JOBMETA_ARRAY_INDEX >>log"});
  const jobmeta::JobId array = job;
  for (const char* link : {"echo first >>log", "echo second >>log"}) {
    job = jobmeta::submit(computer, {{"dependency", condition + job.id}}, {"sh", "-c", link});
  }
  CHECK(jobmeta::status(computer, job) == jobmeta::JobState::pending);
  CHECK(finish(computer, job) == jobmeta::JobState::completed);
  CHECK(finish(computer, array) == jobmeta::JobState::completed);
  CHECK(tally(read("log")) ==
        std::map<std::string, int>{
            {"element 1", 1}, {"element 3", 1}, {"element 5", 1}, {"first", 1}, {"second", 1}});
  CHECK(read("log").ends_with("first\nsecond\n"));
}

}  // namespace test
