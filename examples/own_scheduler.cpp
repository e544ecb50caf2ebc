// Teaches jobmeta a scheduler that it does not know: Fujitsu's PJM, as on Fugaku. It follows the manual, and
// is tested only against a stand-in.
//   own_scheduler COMMAND...
#include <exception>
#include <iostream>
#include <memory>
#include <optional>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include <jobmeta/script.hpp>

namespace {

using jobmeta::Option;
using jobmeta::Request;

// PJM books whole nodes.
Option::Values nodes(const Request& request) {
  if (!request.nodes) throw jobmeta::Refusal("mpi", "it needs the layout; set nodes or mpi_per_node");
  return {std::to_string(*request.nodes)};
}

Option::Values elapse(const Request& request) {
  if (!request.time) return {};
  return {jobmeta::Value(*request.time).text()};
}

// What has no row here, such as an array, is refused with a message that says so.
jobmeta::Dialect pjm_dialect() {
  return {.name = "pjm",
          .submitter = "pjsub",
          .pragma = "#PJM",
          .tag = "-",
          .separator = " ",
          .options = {{"nodes", "-L node=", nodes},
                      {"mpi", "--mpi proc=", &Request::mpi},
                      {"mpi_per_node", "--mpi max-proc-per-node=", &Request::mpi_per_node},
                      {"omp"},  // The nodes are whole, so OMP_NUM_THREADS is all that it takes.

                      {"time", "-L elapse=", elapse},
                      {"queue", "-L rscgrp=", &Request::queue},
                      {"account", "-g ", &Request::account},
                      {"jobname", "-N ", &Request::jobname}},
          .quote = [](std::string_view text) { return jobmeta::plain_quoted(text, "\"\\,", "PJM"); },
          .launcher = "mpiexec"};
}

class PjmClient : public jobmeta::JobClient {
 public:
  std::optional<jobmeta::SeenId> read_id(std::string_view line) const override {
    std::match_results<std::string_view::const_iterator> match;
    if (!std::regex_search(line.begin(), line.end(), match, std::regex("pjsub Job ([0-9]+) submitted")))
      return {};
    return jobmeta::SeenId{{match.str(1)}};
  }

  // It lists all of the user's jobs. jobmeta picks those that were asked for.
  jobmeta::Invocation queue_command(const jobmeta::JobQuery& /*query*/) const override {
    return {{"pjstat"}};
  }

  std::vector<jobmeta::JobRecord> read_queue(const jobmeta::JobQuery& /*query*/,
                                             const jobmeta::ProgramResult& result) const override {
    std::vector<jobmeta::JobRecord> records;
    std::istringstream lines(result.checked());
    const std::regex row(R"(^([0-9]+) +(\S+) +\S+ +(\S+) .*)");  // JOB_ID JOB_NAME MD ST ...
    std::smatch match;
    for (std::string line; std::getline(lines, line);) {
      if (!std::regex_match(line, match, row)) continue;
      const std::string state = match.str(3);
      const bool is_running = state == "RNA" || state == "RUN" || state == "RNO";
      const bool is_pending = state == "ACC" || state == "QUE" || state == "HLD";
      records.push_back(
          {.report = {.id = {match.str(1)},
                      .state = is_running ? jobmeta::JobState::running : jobmeta::JobState::pending,
                      .name = match.str(2),
                      .words = state},
           .is_understood = is_running || is_pending});
    }
    return records;
  }

  jobmeta::Invocation cancel_command(const jobmeta::JobQuery& query) const override {
    jobmeta::Command command{"pjdel"};
    command.insert(command.end(), query.ids.begin(), query.ids.end());
    return {command};
  }

  // With a journal, each job leaves its exit status for when pjstat has forgotten it.
  jobmeta::ClientTraits traits() const override { return {.journal = "pjm", .id_variables = {"PJM_JOBID"}}; }
};

}  // namespace

int main(int argc, char** argv) try {
  const jobmeta::Computer fugaku({.dialect = pjm_dialect(), .client = std::make_shared<PjmClient>()});
  const jobmeta::Settings settings{{"nodes", 48}, {"mpi_per_node", 12}, {"omp", 4}, {"time", "10m"}};
  const jobmeta::Command command(argv + 1, argv + argc);
  std::cout << fugaku.script(settings, command);
  const jobmeta::JobId job = jobmeta::submit(fugaku, settings, command);
  std::cout << jobmeta::summary(jobmeta::wait_all(fugaku, {job}).front()) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
