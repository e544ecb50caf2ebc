#include "support/test.hpp"

// The MPI examples also run for real, in tests/cluster.
namespace test {
namespace {

/// What shell code prints in an empty home, with `$samples` for the folder of the samples.
std::string at_home(std::string_view code) {
  const Folder folder;
  return bash(folder, cat({"export HOME=$PWD; samples='" JOBMETA_SOURCE_DIR "/examples/data'; ", code}))
      .checked();
}

TEST_CASE("the demo shows a group, its IDs and a script") {
  const std::string said = at_home(R"(demo "$samples/distributed.json")");
  for (const char* part :
       {"rank 1 of 3", "rank 2  192.0.2.12  transport PUID 258", "--ntasks=12", "--mem=10240M"})
    CHECK_HAS(said, part);
}

TEST_CASE("the MPI bootstrap leaves the launch to the master") {
  CHECK_HAS(at_home(R"(mpi_bootstrap "$samples/distributed.json" 2 true 2>&1)"),
            "leaves the launch to 192.0.2.10");
}

TEST_CASE("the example of a program's own source finds its group") {
  CHECK_HAS(
      at_home(R"(env -i PATH="$PATH" FLOCK_RUN=17 FLOCK_HOSTS=wren,finch,lark FLOCK_WORKER=1 own_source)"),
      "flock: rank 1 of 3 on finch, master at wren:");
}

TEST_CASE("the examples launch a job, and sweep until all is done") {
  CHECK_HAS(at_home("launcher local 1 true"), " completed; output in /");
  const std::string said = at_home(R"(echo '[ $1 = a ] || [ -e $1 ] || { touch $1; exit 3; }' >flaky; )"
                                   "chmod +x flaky; sweep local ./flaky a b c");
  CHECK_HAS(said, "failed: exit code 3");
  CHECK_HAS(said, "attempt 1: 2 of 3 failed\n");
  CHECK(said.ends_with("attempt 2: 0 of 2 failed\n"));
}

TEST_CASE("the example of a program's own scheduler runs a job on a stand-in") {
  const Folder folder;
  folder.write("pjsub", R"(#!/bin/bash
cat >job
touch running
(PJM_JOBID=238 bash job; rm running) </dev/null &>job.out &
echo '[INFO] PJM 0000 pjsub Job 238 submitted.')");
  folder.write("pjstat", R"(#!/bin/bash
echo 'JOB_ID  JOB_NAME  MD  ST   USER'
[ ! -e running ] || echo '238     STDIN     NM  RUN  me')");
  folder.write("mpiexec", "#!/bin/bash\nshift 2; exec \"$@\"");

  const std::string output = bash(folder, "HOME=$PWD PATH=$PWD:$PATH own_scheduler sh -c 'exit 3'").checked();
  CHECK_HAS(
      output,
      "#PJM -L node=48\n#PJM --mpi proc=576\n#PJM --mpi max-proc-per-node=12\n#PJM -L elapse=00:10:00\n");
  CHECK_HAS(output, "\nmpiexec -n 576 sh -c 'exit 3'\n");
  CHECK_HAS(output, "\njob 238 failed: exit code 3\n");
}

}  // namespace
}  // namespace test
