
#include "cluster/campaign.hpp"
#include "cluster/cluster.hpp"
#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("Grid Engine records 50 random requests as they were made", "[sge]") {
  const WorkFolder folder;
  const Computer sge = built_in("sge");
  Random random(22);
  const JobId gate =
      submit(sge, {}, {"sleep", "300"});  // Keeps the others in the queue, where qstat shows them.
  for (int i = 0; i < 50; ++i) {
    const int mpi = random.between(1, 12);
    const int omp = random.between(1, 8);
    const int seconds = random.between(1, 300000);
    const int mebibytes = random.between(1, 100000);
    const std::string name =
        "j" + random.pick({"_", ".", "-", ",", "%", "$", "=", "+", "(", ")", "[", "]", "|"}) + cat({i});
    const Settings given{{"mpi", mpi},
                         {"omp", omp},
                         {"cores_per_node", 128},
                         {"time", seconds},
                         {"memory_per_node", cat({mebibytes, "M"})},
                         {"jobname", name},
                         {"account", "0a,b"},
                         {"queue", "all.q"},
                         {"dependency", "afterany:" + gate.id}};
    CAPTURE(sge.script(given));
    const JobId job = submit(sge, given, {"true"});
    const std::string record = run({"qstat", "-j", job.id}).checked();
    CHECK(field(record, "mpi range:") == (mpi * omp == 1 ? "(absent)" : cat({mpi * omp})));
    CHECK(field(record, "h_rt=", ",\n") == cat({seconds}));
    CHECK(field(record, "h_vmem=", ",\n") == cat({(mebibytes + mpi * omp - 1) / (mpi * omp), "M"}));
    CHECK(field(record, "job_name:") == name);
    CHECK(field(record, "account:", "\n") == "0a,b");
    CHECK(status(sge, job) == JobState::pending);
    CHECK(cancel(sge, job) == JobState::cancelled);
  }
  CHECK(cancel(sge, gate) == JobState::cancelled);
}

TEST_CASE("Grid Engine gets awkward arguments, file names and layouts unchanged", "[sge]") {
  const WorkFolder folder;
  const Computer sge = built_in("sge");
  check_arguments_arrive(sge, "mpi=2 nodes=2 parallel_environment=rr launcher=mpirun.openmpi");
  CHECK(finish(sge, submit(sge, {{"output", R"(a:b c\é)"}}, {"echo", "hi"})) == JobState::completed);
  CHECK(read(R"(a:b c\é)") == "hi\n");
  for (const char* launcher : {"mpirun.openmpi", "mpiexec.mpich"}) {
    CHECK(tasks_per_host(sge, {{"mpi", 3}, {"omp", 64}, {"launcher", launcher}}) == std::multiset{1, 2});
  }
  CHECK(finish(sge, submit(sge, settings("mpi=2 nodes=2 parallel_environment=smp error=e"), {"true"})) ==
        JobState::failed);
  CHECK_HAS(read("e"), "asked for 2 node(s), but the parallel environment gave 1");
}

TEST_CASE("Grid Engine runs an array and a chain", "[sge]") {
  const WorkFolder folder;
  check_array_and_chain(built_in("sge"), "afterany:");
}

TEST_CASE("Grid Engine's failures are reported", "[sge]") {
  const WorkFolder folder;
  const Computer sge = built_in("sge");
  CHECK_FAILS(submit(sge, settings("queue=none"), {"true"}), SchedulerError, "unknown queue");
  CHECK(status(sge, {"999999"}) == JobState::unknown);
  CHECK(finish(sge, submit(sge, {}, {"sh", "-c", "exit 99"})) == JobState::failed);
  const Settings parallel = settings("mpi=2 parallel_environment=rr launcher=none");
  const Command fails_late{"sh", "-c",
                           "qrsh -inherit $(awk 'END { print $1 }' $PE_HOSTFILE) true; sleep 2; exit 3"};
  const Command copes{"sh", "-c", "qrsh -inherit $(awk 'END { print $1 }' $PE_HOSTFILE) false; exit 0"};
  CHECK(finish(sge, submit(sge, parallel, fails_late)) == JobState::failed);
  CHECK(finish(sge, submit(sge, parallel, copes)) == JobState::completed);
  const JobId stuck = submit(sge, settings("output=no/folder"), {"true"});
  const JobId behind = submit(sge, {{"dependency", "afterany:" + stuck.id}}, {"true"});
  CHECK(outcome(finish_all(sge, {stuck}).front()) == "failed launch_failure");
  CHECK(outcome(finish_all(sge, {behind}).front()) == "pending dependency");
  cancel_all(sge, {behind, stuck});
  CHECK_FALSE(contains(run({"qstat"}).output, "Eqw"));
}

TEST_CASE("Grid Engine runs the campaign, whatever qstat's defaults", "[sge]") {
  const std::string defaults = cat({std::getenv("SGE_ROOT"), "/default/common/sge_qstat"});
  std::ofstream(defaults) << "-s z -u nobody -q none.q -l arch=none -f\n";
  check_campaign(built_in("sge"), {.has_afterok = false});
  std::filesystem::remove(defaults);
}

TEST_CASE("an array on Grid Engine is not completed if an element was deleted", "[sge]") {
  const WorkFolder folder;
  const Computer sge = built_in("sge");
  const JobId array = submit(sge, settings("array=1-5:2%1 launcher=none"),
                             {"sh", "-c", "touch started; until [ -e go ]; do sleep 0.2; done"});
  Campaign::await_file("started");
  CHECK(cancel(sge, {array.id + ".3"}) == JobState::cancelled);
  run({"qdel", array.id + ".5"}).check();  // This leaves no trace.
  folder.write("go", "");
  const auto first = finish_all(sge, {{array.id + ".1"}}).front();
  CHECK(outcome(first) == "completed 0");
  CHECK(first.output == folder / cat({"STDIN.o", array.id, ".1"}));
  const JobReport report = inspect(sge, {array}).front();
  CHECK(outcome(report) == "cancelled cancelled [3]");
  CHECK(report.unknown_elements == Indices{5});
}

TEST_CASE("Grid Engine's own records tell of jobs that were submitted by hand", "[sge]") {
  const WorkFolder folder;
  const Variable zone("TZ", "XXX-9");
  const auto by_hand = [](std::string_view options, std::string_view code) {
    const std::string script = cat({"#$ -S /bin/bash -cwd -terse ", options, "\n", code, "\n"});
    return JobId{split(run({"qsub"}, script).checked()).at(0)};
  };
  const auto reports = finish_all(
      built_in("sge"),
      {by_hand("", "[ -e again ] || { touch again; exit 99; }"), by_hand("-l h_rt=2", "sleep 600"),
       by_hand("-pe rr 2", "qrsh -inherit $(awk 'END { print $1 }' $PE_HOSTFILE) true; sleep 2; exit 3")});
  CHECK(outcome(reports[0]) == "completed 0");
  CHECK(is_recent(reports[0].ended));
  CHECK(reports[0].hosts.value_or("").starts_with("node0"));
  CHECK(outcome(reports[1]) == "failed time_limit 137");
  CHECK(outcome(reports[2]) == "failed exit_code 3");
}

TEST_CASE("discovery agrees with both MPIs inside Grid Engine", "[sge]") {
  const WorkFolder folder;
  const Computer sge = built_in("sge");
  CHECK(tally(output_of(sge, settings("mpi=6 parallel_environment=rr launcher=mpirun.openmpi"),
                        {program("probe.openmpi")}))
            .size() == 4);
  CHECK(tally(output_of(sge, settings("mpi=6 parallel_environment=rr launcher=mpiexec.mpich"),
                        {program("probe.mpich")}))
            .size() == 4);
  CHECK(split(output_of(sge, settings("mpi=3 parallel_environment=rr launcher=none"),
                        {program("jobmeta"), "hosts"}))
            .size() == 3);
}

}  // namespace
}  // namespace test
