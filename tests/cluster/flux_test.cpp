#include "cluster/campaign.hpp"
#include "cluster/cluster.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("Flux runs the campaign, whatever the user's variables", "[flux]") {
  const Variable format("FLUX_JOBS_FORMAT_DEFAULT", "{name}");
  const Variable quiet("FLUX_PYCLI_LOGLEVEL", "50");
  check_campaign(built_in("flux"), {.has_arrays = false});
}

TEST_CASE("Flux's failures to launch are reported", "[flux]") {
  const WorkFolder folder;
  const Computer flux = built_in("flux");
  CHECK_FAILS(submit(flux, settings("queue=none"), {"true"}), SchedulerError, "none");
  const auto reports = finish_all(flux, {submit(flux, settings("mpi=900"), {"true"}),
                                         submit(flux, settings("output=no/folder"), {"true"})});
  CHECK(outcome(reports[0]) == "failed launch_failure");
  CHECK_HAS(reports[0].words, "unsatisfiable");
  CHECK(outcome(reports[1]) == "failed launch_failure 1");
}

TEST_CASE("a Flux job is found by each spelling of its id", "[flux]") {
  const WorkFolder folder;
  const Computer flux = built_in("flux");
  const JobId job = submit(flux, settings("mpi=2 nodes=2 time=10m output=log error=errors"), {"true"});
  std::vector<JobId> spellings{{"f22222"}};
  for (const char* form : {"dec", "hex", "dothex", "words", "f58plain"}) {
    spellings.push_back({split(run({"flux", "job", "id", "--to", form, job.id}).checked()).at(0)});
  }
  const JobReport report = finish_all(flux, {job}).front();
  CHECK(report.output == folder / "log");
  CHECK(report.error == folder / "errors");
  CHECK(report.time_limit == std::chrono::minutes(10));
  CHECK(is_recent(report.ended));
  CHECK(report.hosts.value_or("").starts_with("node[0"));
  for (const JobReport& other : inspect(flux, spellings)) {
    CAPTURE(other.id);
    CHECK(outcome(other) == (other.id == spellings[0] ? "unknown" : "completed 0"));
  }
}

TEST_CASE("a Flux job can ask about itself, its own jobs and those beside it", "[flux]") {
  const WorkFolder folder;
  const Computer flux = built_in("flux");
  const JobId beside = submit(flux, {}, {"sleep", "600"});
  const char* code = R"sh("$0" status flux "$(flux getattr jobid)"
"$0" status flux "$(flux submit --urgency=0 true)"
"$0" cancel flux "$1")sh";
  const std::string output =
      output_of(flux, settings("launcher=none"), {"sh", "-c", code, program("jobmeta"), beside.id});
  CHECK(output == "running\npending\ncancelled\n");
  CHECK(status(flux, beside) == JobState::cancelled);
}

TEST_CASE("a job that a Flux job submits to the parent instance outlives it", "[flux]") {
  const WorkFolder folder;
  const Computer flux = built_in("flux");
  folder.write("outer.yaml", "scheduler: flux\nsubmitter: flux --parent batch\n");
  const std::string id = output_of(flux, settings("launcher=none"),
                                   {program("jobmeta"), "submit", "./outer.yaml", "--", "sleep", "600"});
  const JobId job{split(id).at(0)};
  CHECK(is_active(status(flux, job)));
  CHECK(cancel(flux, job) == JobState::cancelled);
}

}  // namespace
}  // namespace test
