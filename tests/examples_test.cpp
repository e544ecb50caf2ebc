#include "support/test.hpp"

namespace test {
namespace {

TEST_CASE("the example of a program's own scheduler runs a job on a stand-in", "[script]") {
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
