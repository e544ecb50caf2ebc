#include <algorithm>

#include "cluster/cluster.hpp"
#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

struct SlurmRequest {
  Settings given;
  int mpi;
  int omp;
  std::optional<int> nodes;
  int seconds;
  int kibibytes;
  std::string name;
  JobId job;
};

SlurmRequest random_slurm_request(Random& random, int serial) {
  const int nodes = random.between(1, 4);
  const int per_node = random.between(1, 3);
  SlurmRequest request{{},
                       nodes * per_node,
                       random.between(1, 40),
                       nodes,
                       random.between(300, 300000),
                       random.between(1, 40000000),
                       "j",
                       {}};
  switch (random.between(0, 5)) {
    case 0: request.given = {{"nodes", nodes}, {"mpi_per_node", per_node}}; break;
    case 1: request.given = {{"mpi", request.mpi}, {"mpi_per_node", per_node}}; break;
    case 2:
      request.given = {{"mpi", request.mpi = random.between(nodes, 3 * nodes)}, {"nodes", nodes}};
      break;
    case 3:
      request.omp = random.between(33, 128);
      request.mpi = random.between(1, 4 * (128 / request.omp));
      request.nodes = (request.mpi + 128 / request.omp - 1) / (128 / request.omp);
      request.given = {{"mpi", request.mpi}, {"cores_per_node", 128}};
      break;
    case 4: request.given = {{"mpi", request.mpi}, {"nodes", nodes}, {"mpi_per_node", per_node}}; break;
    default:
      // With memory, several cores a task and no layout, a busy Slurm 22.05 grants too few CPUs.
      request.omp = 1;
      request.nodes.reset();
      request.given = {{"mpi", request.mpi}};
  }
  request.name += random.awkward_text() + "z";
  std::erase_if(request.name, [](char c) { return c == '\n' || c == '\r'; });
  request.given.insert(request.given.end(), {{"omp", request.omp},
                                             {"time", request.seconds},
                                             {"memory_per_node", cat({request.kibibytes, "K"})},
                                             {"jobname", request.name},
                                             {"output", cat({serial, ".out"})},
                                             {"queue", "batch"}});
  return request;
}

TEST_CASE("Slurm records and runs 200 random requests as they were made", "[slurm]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  Random random(21);
  std::vector<SlurmRequest> requests;
  for (int i = 0; i < 200; ++i) {
    SlurmRequest& request = requests.emplace_back(random_slurm_request(random, i));
    request.job =
        submit(slurm, request.given,
               {"sh", "-c", R"(printf '%s\n' "$SLURM_JOB_NAME/$OMP_NUM_THREADS/$SLURM_CPUS_PER_TASK")"});
  }
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const SlurmRequest& request = requests[i];
    CAPTURE(slurm.script(request.given));
    REQUIRE(finish(slurm, request.job) == JobState::completed);
    const std::string record = run({"scontrol", "show", "job", request.job.id}).checked();
    CHECK(field(record, " NumTasks=") == cat({request.mpi}));
    CHECK(field(record, " CPUs/Task=") == cat({request.omp}));
    // Where the tasks do not divide evenly, every node gets the CPUs of a full one.
    const int nodes = request.nodes.value_or(1);
    CHECK(field(record, " NumCPUs=") == cat({(request.mpi + nodes - 1) / nodes * nodes * request.omp}));
    if (request.nodes) CHECK(field(record, " NumNodes=") == cat({*request.nodes}));
    CHECK(detail::parse_time(field(record, " TimeLimit=")) == Rational((request.seconds + 59) / 60 * 60));
    CHECK(detail::parse_size(field(record, " MinMemoryNode=")) ==
          Rational((request.kibibytes + 1023) / 1024) * (1 << 20));
    CHECK(field(record, " JobName=", "\n") == request.name);
    CHECK(read(cat({i, ".out"})) == repeated(cat({request.name, "/", request.omp, "/", request.omp, "\n"}),
                                             static_cast<std::size_t>(request.mpi)));
  }
}

TEST_CASE("Slurm gets awkward arguments, file names and layouts unchanged", "[slurm]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  check_arguments_arrive(slurm, "mpi=2 nodes=2");
  for (const char* name : {"a b#c", R"(a\b)", R"(it's "$x")", "é;,="}) {
    CHECK(finish(slurm, submit(slurm, {{"output", name}}, {"echo", "hi"})) == JobState::completed);
    CHECK(read(name) == "hi\n");
  }
  for (const char* request : {"mpi=5 mpi_per_node=2", "mpi=5 nodes=3"}) {
    CHECK(tasks_per_host(slurm, settings(request)) == std::multiset{1, 2, 2});
  }
}

TEST_CASE("Slurm runs an array and a chain", "[slurm]") {
  const WorkFolder folder;
  check_array_and_chain(built_in("slurm"), "afterok:");
}

TEST_CASE("Slurm's failures and cancellations are reported", "[slurm]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  CHECK_FAILS(submit(slurm, settings("queue=none"), {"true"}), SchedulerError, "invalid partition");
  CHECK(status(slurm, {"999999"}) == JobState::unknown);
  const JobId slow = submit(slurm, {}, {"sleep", "300"});
  CHECK(cancel(slurm, slow) == JobState::cancelled);
  CHECK(status(slurm, slow) == JobState::cancelled);
  CHECK_HAS(bash(folder, "jobmeta submit slurm --wait -- false").errors, " failed: exit code 1; output in /");
  CHECK(bash(folder,
             "SBATCH_PARTITION=none jobmeta submit slurm queue=debug output=o --wait -- printenv "
             "SLURM_JOB_PARTITION >/dev/null && cat o")
            .output == "debug\n");
  folder.write("job.sh",
               "#!/bin/bash\n#SBATCH --job-name=#name:format=shell#\n#SBATCH -o t.out\n#SBATCH -n #mpi#\n");
  CHECK(
      bash(
          folder,
          "jobmeta submit job.sh 'name=a #b' mpi=2 --wait -- printenv SLURM_JOB_NAME >/dev/null && cat t.out")
          .output == "a #b\na #b\n");
}

TEST_CASE("jobs go through a real sshd", "[slurm]") {
  const WorkFolder folder;
  folder.write("sshd_config", cat({"ListenAddress 127.0.0.1:2222\nStrictModes no\nUsePAM no\nPidFile ",
                                   folder / "pid", "\nHostKey ", folder / "host", "\nAuthorizedKeysFile ",
                                   folder / "user.pub", "\nForceCommand echo 'Welcome, 900 hours left'; cd ",
                                   folder.path(), "; export HOME=$PWD; eval \"$SSH_ORIGINAL_COMMAND\"\n"}));
  bash(folder,
       "mkdir -p /run/sshd; for key in host user; do ssh-keygen -q -t ed25519 -N '' -f $key; done; "
       "/usr/sbin/sshd -f \"$PWD/sshd_config\"; "
       "for i in {1..100}; do [ -s pid ] || sleep 0.1; done")
      .checked();
  Computer remote = built_in("slurm");
  Connection connection{
      .host = "127.0.0.1",
      .user = "root",
      .port = 2222,
      .ssh = cat({"ssh -F none -i ", folder / "user",
                  " -o StrictHostKeyChecking=no -o UserKnownHostsFile=", folder / "known"})};
  remote.set_connection(connection);
  CHECK(output_of(remote, {{"jobname", "it's $x"}},
                  {"sh", "-c", R"(echo "$SLURM_JOB_NAME ${SSH_CONNECTION##* }")"}) == "it's $x 2222\n");
  CHECK(cancel(remote, submit(remote, {}, {"sleep", "300"})) == JobState::cancelled);
  CHECK_FAILS(submit(remote, settings("queue=none"), {"true"}), SchedulerError, "invalid partition");
  run({"bash", "-c", "kill $(<pid)"}).checked();
  connection.port = 2223;
  remote.set_connection(connection);
  CHECK_FAILS(submit(remote, {}, {"true"}), SchedulerError, "Connection refused");
}

}  // namespace
}  // namespace test
