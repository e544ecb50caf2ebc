#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

Step shell_step(const std::string& code, bool beside_previous = false) {
  return {.command = {"sh", "-c", code}, .mpi = 1, .beside_previous = beside_previous};
}

TEST_CASE("steps run in order or side by side, and the job fails if one does", "[script]") {
  const Folder folder;
  const auto outcome = [&](const Steps& steps) {
    folder.write("job",
                 built_in("local").script({{"mpi", 2}, {"nodes", 1}, {"after", raw("echo after")}}, steps));
    return bash(folder, "./job");
  };
  // Each end of the pipe waits for the other, so these two can only run side by side.
  const ProgramResult good = outcome(
      {shell_step("mkfifo pipe"),
       shell_step("cat pipe"),
       shell_step("echo through >pipe", true),
       {.command = {"sh", "-c", "echo $OMP_NUM_THREADS >&2"}, .mpi = 1, .omp = 2, .output = "a log"}});
  CHECK(good.checked() == "through\nafter\n");
  CHECK(read(folder / "a log") == "2\n");

  const ProgramResult bad =
      outcome({shell_step("exit 4"), shell_step("echo beside", true), shell_step("echo later")});
  CHECK(bad.output == "beside\nafter\n");
  CHECK(bad.status == 4);
}

TEST_CASE("no step starts after the warning, which it would never get", "[script]") {
  const Folder folder;
  const Settings given{{"time", "1h"}, {"warning", "1m"}, {"before", raw("kill -USR1 $$")}};
  folder.write("job", built_in("local").script(given, {"echo", "ran"}));
  const ProgramResult result = bash(folder, "./job");
  CHECK(result.output.empty());
  CHECK_HAS(result.errors, "came before a command could start");
  CHECK(result.status == 1);
  CHECK_FAILS(built_in("slurm").script({{"warning", "1m"}, {"launcher", "time srun"}}, {"./a"}), ValueError,
              "pass the signal on");
}

TEST_CASE("steps are checked against the allocation", "[script]") {
  const auto script = [](const char* job, const Steps& steps) {
    return built_in("slurm").script(settings(job), steps);
  };
  const Command a{"./a"};
  const char* job = "mpi=8 nodes=2";
  CHECK_FAILS(script(job, {{.command = a, .mpi = 9}}), ValueError, "the step \"./a\" does not fit");
  CHECK_FAILS(script(job, {{a, 5}, {.command = a, .mpi = 4, .beside_previous = true}}), ValueError,
              "beside the steps before it");
  CHECK_FAILS(script(job, {{a, 1, 5}}), ValueError, "one of its 2 node(s) of 4 core(s)");
  CHECK_FAILS(script("mpi=10 nodes=2", {{a, 3, 3}}), ValueError, "does not fit");
  CHECK_FAILS(script("mpi=8", {{a, 1, 2}}), ValueError, "one of its 8 task(s) of 1 core(s)");
  CHECK_FAILS(script(job, {{.command = a, .gpus_per_task = 1}}), ValueError, "does not fit");
  CHECK_FAILS(script("mpi=4 nodes=2 memory_per_node=4G",
                     {{.command = a, .mpi = 1, .omp = 2, .memory_per_core = Bytes{std::int64_t{4} << 30}}}),
              ValueError, "does not fit");
  CHECK_HAS(script("mpi=8 nodes=2 gpus_per_node=1",
                   {{.command = a, .mpi = 2, .gpus_per_task = 1},
                    {.command = a, .mpi = 6, .gpus_per_task = 0, .beside_previous = true}}),
            "NR > 0 && NR <= 8 { for (i = 0; i < 1; i++)");
  CHECK_FAILS(
      script("mpi=2 memory_per_core=1G", {{.command = a, .memory_per_core = Bytes{std::int64_t{2} << 30}}}),
      ValueError, "does not fit");
  CHECK_FAILS(script(job, {{.command = a, .output = "x"}, {.command = a, .error = "./x"}}), ValueError,
              "another step's file");
  CHECK_FAILS(script("array=1-2", {{.command = a, .output = "x"}}), ValueError, "every element");
  CHECK_FAILS(script(job, {{a, 0}}), ValueError, "counts from 1");
  CHECK_FAILS(script(job, Steps(1)), ValueError, "needs a command");
  CHECK_FAILS(script("mpi=2 launcher=ibrun", {{a, 1}}), ValueError, "cannot be told the counts of a step");
  CHECK_FAILS(Computer().script({}, Steps{{a}}), NoAnswerError, "starts from a scheduler");
  CHECK(built_in("slurm")
            .request(settings(job), {{.command = a, .mpi = 2, .omp = 4}})
            .steps[0]
            .cores_per_task == 4);
}

TEST_CASE("steps side by side get different cores of the job's hosts", "[script]") {
  const Folder folder;
  folder.write("mpirun", "#!/bin/sh\necho $5 $(cat \"$4\")");  // mpirun -n T -machinefile FILE NAME
  folder.write("nodes", repeated("a\n", 5) + repeated("b\n", 5) + repeated("c\n", 5));
  const Steps steps{{.command = {"one"}, .mpi = 2, .omp = 3},
                    {.command = {"two"}, .mpi = 2, .omp = 2, .beside_previous = true},
                    {.command = {"three"}, .mpi = 1, .omp = 3, .beside_previous = true},
                    {.command = {"then"}, .mpi = 6}};
  folder.write("job", built_in("pbspro").script(settings("mpi=15 nodes=3"), steps));
  CHECK(bash(folder, "PATH=.:$PATH PBS_O_WORKDIR=. PBS_NODEFILE=nodes ./job | sort").checked() ==
        "one a b\nthen a a a a a b\nthree c\ntwo a b\n");
}

}  // namespace
}  // namespace test
