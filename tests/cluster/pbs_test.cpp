#include "cluster/campaign.hpp"
#include "cluster/cluster.hpp"

// These run on OpenPBS and on Torque, each with and without a memory of finished jobs.
namespace test {
namespace {

using namespace jobmeta;

bool is_torque() { return !run({"qstat", "--version"}).says("pbs_version"); }
Computer pbs_site() { return built_in(is_torque() ? "torque" : "pbspro"); }

/// A script as a user writes it, for an array of three.
std::string pbs_array_script(std::string_view code) {
  return cat({"#!/bin/bash\n#PBS ", is_torque() ? "-t" : "-J", " 1-3\ncd \"$PBS_O_WORKDIR\"\n",
              "index=${PBS_ARRAYID:-$PBS_ARRAY_INDEX}\n", code, "\n"});
}

TEST_CASE("PBS runs the campaign, whatever the user's variables", "[pbs]") {
  const Variable prefix("PBS_DPREFIX", "#OTHER");
  const Variable filter("PBS_QSTAT_NO_COMPLETE", "1");
  const Variable zone("TZ", "XXX-9");
  check_campaign(pbs_site());
}

TEST_CASE("a template's #PBS lines get right answers at either kind of site", "[pbs]") {
  const WorkFolder folder;
  const std::string script = pbs_array_script("echo element $index; exit $((index == 2 ? 4 : 0))");
  const Computer site = parse_template("#!/bin/bash\n#PBS -N sweep\ntrue\n");
  std::vector<JobId> jobs{submit_script(site, script), submit_script(site, pbs_array_script("true")),
                          submit(site)};
  for (int i = 0; i < 20; ++i) jobs.push_back({cat({90000 + i})});  // More than Torque's qstat can miss.
  const auto reports = finish_all(site, jobs);
  CHECK(outcome(reports[0]) == "failed exit_code 4 [2]");
  Campaign::await_file(reports[0].output.value_or("none"));
  CHECK_HAS(read(*reports[0].output), "element 2\n");
  CHECK(outcome(reports[1]) == "completed 0");
  CHECK(outcome(reports[2]) == "completed 0");
  CHECK(outcome(reports.back()) == "unknown");
}

TEST_CASE("a time limit on PBS is recognised after a slow login", "[pbs]") {
  const WorkFolder folder;
  const std::string profile = cat({std::getenv("HOME"), "/.bash_profile"});
  std::ofstream(profile) << "sleep 5\n";
  const Computer site = pbs_site();
  const JobId job = submit(site, settings("time=12s launcher=none"), {"sleep", "600"});
  CHECK(finish_all(site, {job}).front().reason == JobReason::time_limit);
  std::filesystem::remove(profile);
}

TEST_CASE("PBS tells where and when a job runs", "[pbs]") {
  const WorkFolder folder;
  const Variable zone("TZ", "XXX-9");
  const std::string name = repeated("long", 30);  // So that qstat breaks the lines.
  const Computer site = pbs_site();
  const JobId job = submit(site, settings(cat({"mpi=2 nodes=2 launcher=none time=10m jobname=", name})),
                           {"sh", "-c", "hostname >host; mv host started; sleep 600"});
  Campaign::await_file("started");
  const JobReport report = inspect(site, {{job.id.substr(0, job.id.find('.'))}, job}).front();
  CHECK(report.name == name);
  CHECK(report.output == folder / cat({name, ".o", report.id.id}));
  CHECK(report.time_limit == std::chrono::minutes(10));
  CHECK(is_recent(report.started));
  CHECK(report.hosts.value_or("").starts_with(split(read("started")).at(0)));
  CHECK(cancel(site, job) == JobState::cancelled);
}

TEST_CASE("an array on PBS is not completed if an element was deleted", "[pbs]") {
  const WorkFolder folder;
  const Computer site = pbs_site();
  const JobId array = submit(site, settings("array=1-3%1 launcher=none"),
                             {"sh", "-c", "touch started; until [ -e go ]; do sleep 0.2; done"});
  Campaign::await_file("started");
  CHECK(cancel(site, {replaced(array.id, "[]", "[3]")}) == JobState::cancelled);
  folder.write("go", "");
  CHECK(outcome(finish_all(site, {array}).front()) == "cancelled cancelled [3]");
}

// Torque starts such a job.
TEST_CASE("the wait for a job on OpenPBS ends when the one before it is deleted in the queue", "[openpbs]") {
  const WorkFolder folder;
  const Computer site = pbs_site();
  const JobId first = submit_script(site, "#!/bin/bash\n#PBS -h\ntrue\n");
  const JobId second = submit(site, {{"dependency", "afterok:" + first.id}}, {"true"});
  const JobId third = submit(site, {{"dependency", "afterok:" + second.id}}, {"true"});
  CHECK(cancel(site, first) == JobState::cancelled);
  CHECK(finish_all(site, {third}).front().reason == JobReason::dependency);
  cancel_all(site, {third, second});
  CHECK_FALSE(run({"qstat"}).says(" H "));
}

TEST_CASE("PBS's own records tell of jobs that were submitted by hand", "[pbs-history]") {
  const WorkFolder folder;
  const auto by_hand = [](const std::string& script) {
    return JobId{split(run({"qsub"}, script).checked()).at(0)};
  };
  const auto reports = finish_all(
      pbs_site(),
      {by_hand(pbs_array_script("true")), by_hand(pbs_array_script("exit $((index == 1))")),
       by_hand("#!/bin/bash\n#PBS -l walltime=3\nsleep 600\n"), by_hand("#!/bin/bash\nkill -KILL 0\n")});
  CHECK(outcome(reports[0]) == "completed 0");
  CHECK(outcome(reports[1]) == "failed exit_code 1 [1]");
  CHECK(outcome(reports[2]) == "failed time_limit");
  CHECK(outcome(reports[3]) == "failed signal 137");
}

}  // namespace
}  // namespace test
