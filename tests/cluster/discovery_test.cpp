#include <set>

#include "cluster/campaign.hpp"
#include "cluster/cluster.hpp"
#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

std::string in_job(const Folder& folder, const std::string& options, const std::string& code) {
  folder.write("job.sh", "#!/bin/bash\n" + code + "\n");
  const ProgramResult outcome = bash(folder, cat({"sbatch --wait -t2 -o out -e err ", options, " job.sh"}));
  INFO(read(folder / "err"));
  CHECK(outcome.ok());
  return read(folder / "out");
}

TEST_CASE("discovery agrees with MPI, and the ranks connect to the master", "[slurm]") {
  const Folder folder;
  struct Launch {
    std::string says;
    std::string command;
  };
  const std::vector<Launch> launches{
      {"slurm met", "srun --mpi=pmix probe.openmpi"},
      {"slurm met", "srun --mpi=pmi2 -m cyclic probe.mpich"},
      {"slurm met", "srun --mpi=pmi2 -m plane=2 probe.mpich"},
      {"slurm met", "srun --mpi=pmi2 -N2 -n3 -r1 probe.mpich"},
      {"slurm met-through-mpi", "srun --mpi=pmi2 -n3 -m arbitrary -w node03,node01,node02 probe.mpich"},
      {"openmpi met-through-mpi", "mpirun.openmpi --map-by node probe.openmpi"},
      {"openmpi met", "mpirun.openmpi -n 2 probe.openmpi"},
      {"mpich met-through-mpi", "mpiexec.mpich probe.mpich"},
      {"mpich met-through-mpi", "mpiexec.mpich -hosts node02:2,node01:1 -n 3 probe.mpich"},
      {"openmpi met",
       "MASTER_ADDR=node02 MASTER_PORT=29511 mpirun.openmpi -x MASTER_ADDR -x MASTER_PORT --host "
       "node02:1,node03:1 probe.openmpi"},
      {"torchrun met",
       "export RANK=0 WORLD_SIZE=9 MASTER_ADDR=node01 MASTER_PORT=29500; srun --mpi=pmi2 sh -c "
       "'RANK=$SLURM_PROCID exec probe.mpich'"},
      {"slurm met",
       "mpiexec.mpich -n 1 -launcher fork -hosts localhost srun --mpi=pmi2 --overlap -n9 probe.mpich"},
      {"slurm met",
       "mpirun.openmpi -n 1 sbatch -Q -W -N1 -n2 -w node04 -o in --wrap 'srun -n2 --mpi=pmi2 "
       "--ntasks-per-node=2 probe.mpich' && cat in"},
  };
  for (const Launch& launch : launches) {
    CAPTURE(launch.command);
    const Strings lines = split(in_job(folder, "-N3 --ntasks-per-node=3 -w node[01-03]", launch.command));
    CHECK(lines.size() >= 2);
    for (const std::string& line : lines) CHECK(line.starts_with(launch.says + " node0"));
  }
  CHECK(bash(folder, "mpiexec.mpich -n 2 probe.mpich").output == "mpich met head\nmpich met head\n");
}

TEST_CASE("a job submitted from inside a step is not taken for that step", "[slurm]") {
  const Folder folder;
  const std::string inner = "sbatch -Q -W -N2 -n2 -w node[01-02] -o in --wrap 'jobmeta env'";
  CHECK_HAS(in_job(folder, "-N2 -n2 -w node[01-02]",
                   cat({"srun bash -c \"[ \\$SLURM_PROCID = 1 ] || ", inner, "\" && cat in"})),
            "JOBMETA_SIZE=1\n");
}

/// Runs `code` as the job that the shell code `submission` makes of job.sh. Returns what each process that
/// ran
/// `./show` in it discovered, in sorted lines.
std::string shown_in_job(const std::string& submission, const std::string& code) {
  const Folder folder;
  folder.write("show", cat({"#!/bin/bash\neval \"$(", program("jobmeta"), R"sh( env)"
seen=$(mktemp -p "${0%/*}" seen.XXXXXX)
echo "$JOBMETA_SOURCE ${JOBMETA_RANK-?}/${JOBMETA_SIZE-?} ${JOBMETA_LOCAL_RANK-?}" >"$seen"
)sh"}));
  folder.write("job.sh",
               cat({"#!/bin/bash\ncd ", folder.path(), "\n", code, "\nsort seen.* >all && mv all shown\n"}));
  bash(folder, submission).checked();
  Campaign::await_file(folder / "shown");
  return read(folder / "shown");
}

/// The same for a job that rank 1 of `mpirun` submits.
std::string job_from_rank(const std::string& mpirun, const std::string& submitter, const std::string& code) {
  return shown_in_job(
      cat({mpirun, " -n 2 sh -c '[ ${OMPI_COMM_WORLD_RANK-$PMI_RANK} = 0 ] || ", submitter, " job.sh'"}),
      code);
}

const std::string local_openmpi =
    "mpirun.openmpi --oversubscribe --mca ras ^gridengine,tm --mca plm isolated";
const std::string local_mpich = "mpiexec.mpich -launcher fork -hosts localhost";

/// Checks that a job's script is alone, and that a launch just like its submitter's is believed all the same.
void check_rank_is_not_inherited(const std::string& source, const std::string& submitter) {
  CHECK(job_from_rank(local_openmpi, submitter, "./show") == source + " 0/1 0\n");
  CHECK(tally(job_from_rank(local_mpich, submitter, "./show; " + local_mpich + " -n 2 ./show")) ==
        tally(source + " 0/1 0\nmpich 0/2 0\nmpich 1/2 1\n"));
}

TEST_CASE("a Grid Engine job does not take its submitter's rank", "[sge]") {
  check_rank_is_not_inherited("sge", "qsub -V -S /bin/bash -o /dev/null -j y");
}

TEST_CASE("a PBS job does not take its submitter's rank", "[pbs]") {
  check_rank_is_not_inherited("pbs", "qsub -V -o /dev/null -j oe");
}

TEST_CASE("pbsdsh's tasks are not groups of one", "[pbs]") {
  const bool has_slots = !run({"qstat", "--version"}).says("pbs_version");
  const std::string nodes = has_slots ? "nodes=2:ppn=1" : "select=2 -l place=scatter";
  CHECK(shown_in_job("qsub -o /dev/null -j oe -l " + nodes + " job.sh", "pbsdsh \"$PWD/show\"") ==
        (has_slots ? "pbs 0/? ?\npbs 1/? ?\n" : "pbs ?/? ?\npbs ?/? ?\n"));
}

TEST_CASE("neither a Flux job nor its tasks take its submitter's rank", "[flux]") {
  check_rank_is_not_inherited("flux", "flux batch -n2 --output=/dev/null");
  for (const std::string& mpirun : {local_openmpi, local_mpich}) {
    CHECK(job_from_rank(mpirun, "flux batch -N2 -n2 --output=/dev/null", "flux run -N2 -n2 ./show") ==
          "flux 0/2 0\nflux 1/2 0\n");
  }
}

TEST_CASE("a task of an array knows its element and its cores", "[slurm]") {
  const Folder folder;
  const nlohmann::json report =
      nlohmann::json::parse(in_job(folder, "--array=7 -c2", "srun -c2 jobmeta group --json"));
  CHECK(report.at("array_index") == 7);
  CHECK(report.at("array_size") == 1);
  CHECK(report.at("cores") == 2);
}

TEST_CASE("a heterogeneous step has the right master or none", "[slurm]") {
  const Folder folder;
  folder.write("show", "#!/bin/sh\neval \"$(jobmeta env)\"; echo ${JOBMETA_MASTER_ADDR:-unknown}");
  CHECK(bash(folder, "salloc -Q -w node04 -n2 : -w node0[1-2] -n3 srun --het-group=0,1 ./show").output ==
        repeated("node04\n", 5));
  for (const char* launch : {"srun -Q -w node02 ./show : -w node01 ./show : -w node03 ./show",
                             "salloc -Q -N3 -w node0[1-3] srun -N1 -n1 -w node02 ./show : -N1 -n1 -w node01 "
                             "./show : -N1 -n1 -w node03 ./show"}) {
    CHECK(bash(folder, launch).output == repeated("unknown\n", 3));
  }
}

TEST_CASE("a failure in group_from reaches every rank", "[slurm]") {
  const Folder folder;
  const ProgramResult alone = bash(folder, "srun -N2 mpi_ranks.mpich");
  CHECK(tally(alone.errors)["mpi_ranks: rank 0: slurm started 2 tasks, but MPI made each a world of one: "
                            "this MPI does not speak the launcher's "
                            "protocol. With srun, pass --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH"] ==
        2);
  const ProgramResult bad = bash(
      folder, "mpiexec.mpich -n 2 mpi_ranks.mpich : -n 1 -env JOBMETA_USE_MASTER_PORT x mpi_ranks.mpich");
  CHECK(bad.status == 1);
  CHECK(tally(bad.errors)
            ["mpi_ranks: rank 2: JOBMETA_USE_MASTER_PORT: expected a port from 1 to 65535, found \"x\""] ==
        3);
}

TEST_CASE("the whole loop: script, submission, discovery on four nodes, distinct Dragon IDs", "[slurm]") {
  const WorkFolder folder;
  std::map<std::string, std::set<std::string>> hosts_by_id;
  const Strings lines = split(output_of(built_in("slurm"), settings("nodes=4 mpi_per_node=2 mpi_plugin=pmix"),
                                        {program("mpi_ranks.openmpi")}));
  CHECK(lines.size() == 8);
  for (const std::string& line : lines) hosts_by_id[field(line, " cuid=")].insert(field(line, " host="));
  CHECK(hosts_by_id.size() == 4);
  for (const auto& [id, hosts] : hosts_by_id) CHECK(hosts.size() == 1);

  const std::string without_mpi = cat(
      {"eval \"$(", program("jobmeta"), " env)\"; ", program("jobmeta"), " ids --node $JOBMETA_NODE_INDEX"});
  CHECK(tally(output_of(built_in("slurm"), settings("nodes=4"), {"sh", "-c", without_mpi})).size() == 40);
}

TEST_CASE("the bootstrap example turns a group file into a running mpirun", "[slurm]") {
  const Folder folder;
  folder.write("distributed.json", replaced(group_text({"0", "2", "1"}), "192.0.2.", "10.77.0.1"));
  const std::string text = read(folder / "distributed.json");
  folder.write("distributed.json", replaced(text, "10.77.0.10", "10.77.0.14"));
  // Stands in for ssh: enters the node's network namespace.
  folder.write("agent",
               "#!/bin/sh\nnode=node0${1#10.77.0.1}; shift\nexec ip netns exec $node unshare --uts sh -c "
               "\"hostname $node; $*\"");
  const ProgramResult outcome =
      bash(folder,
           "mkdir bin; ln -s $(command -v mpirun.openmpi) bin/mpirun; PATH=$PWD/bin:$PATH "
           "./agent 10.77.0.14 mpi_bootstrap distributed.json 2 --mca plm_rsh_agent $PWD/agent --mca btl "
           "tcp,self "
           "$(command -v mpi_ranks.openmpi) | sort | cut -d' ' -f1,3");
  INFO(outcome.errors);
  CHECK(outcome.output ==
        "rank=0 host=node04\nrank=1 host=node04\nrank=2 host=node02\nrank=3 host=node02\nrank=4 "
        "host=node01\nrank=5 host=node01\n");
}

TEST_CASE("a real torchrun wins over the step, and over the exports that set it up", "[torch]") {
  const Folder folder;
  // Debian's torchrun fails under Python 3.11 unless -r and -t are given.
  folder.write("agent", R"sh(#!/bin/bash
eval "$(jobmeta env --for torch)"
/usr/bin/python3 -m torch.distributed.run -r 1 -t 1 --nnodes "$WORLD_SIZE" --node_rank "$RANK" --nproc_per_node 2 \
  --master_addr "$MASTER_ADDR" --master_port "$MASTER_PORT" --no_python sh -c 'jobmeta env >env.$RANK')sh");
  in_job(folder, "-N2 -n2 -w node[01-02]", "srun ./agent");
  for (int rank = 0; rank < 4; ++rank) {
    CHECK_HAS(replaced(read(folder / cat({"env.", rank})), "\nexport JOBMETA_", " "),
              cat({"SOURCE=torchrun RANK=", rank, " SIZE=4 LOCAL_RANK=", rank % 2,
                   " LOCAL_SIZE=2 NODE_INDEX=", rank / 2, " NODE_COUNT=2 MASTER_ADDR=node01"}));
  }
}

TEST_CASE("PyTorch completes an all-reduce set up only by jobmeta env", "[torch]") {
  const Folder folder;
  folder.write("reduce.py", R"(
import socket, torch, torch.distributed as dist
dist.init_process_group("gloo")
total = torch.tensor([dist.get_rank() + 1])
dist.all_reduce(total)
print(f"{socket.gethostname()} {int(total)}\n", end="")
)");
  const std::string output =
      in_job(folder, "-N3 --ntasks-per-node=2",
             R"sh(srun bash -c 'eval "$(jobmeta env --for torch)"; /usr/bin/python3 reduce.py')sh");
  CHECK(tally(output) == std::map<std::string, int>{{"node01 21", 2}, {"node02 21", 2}, {"node03 21", 2}});
}

}  // namespace
}  // namespace test
