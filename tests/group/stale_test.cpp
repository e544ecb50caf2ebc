#include "group/discovery.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// Discovers in a made-up /proc, where a process called `daemon` started a task with the variables
/// `inherited` and `own`, and a child of that task, called `parent`, has added `fresh`.
Group discovered_below(const char* daemon, const std::string& inherited, const std::string& own,
                       const std::string& fresh = "", const char* parent = "bash") {
  const Folder proc;
  proc.write("self/status", "Name:\tsolver\nPPid:\t60\n");
  proc.write("60/status", "Name:\tparent\nPPid:\t50\n");
  proc.write("60/comm", cat({parent, "\n"}));
  proc.write("50/status", "Name:\tbash\nPPid:\t40\n");
  proc.write("50/environ", detail::join(split(inherited + own, " "), std::string_view("\0", 1)));
  proc.write("40/status", "Name:\tdaemon\nPPid:\t30\n");
  proc.write("40/comm", cat({daemon, "\n"}));
  proc.write("30/comm", "hydra_pmi_proxy\n");  // A scheduler may itself run under an mpirun.
  return discover(environment(cat({inherited, own, " ", fresh})).set_proc_directory(proc.path()));
}

TEST_CASE("no scheduler's job takes the rank of its submitter", "[group]") {
  struct Scheduler {
    const char* source;
    const char* daemon;
    std::string variables;
  };
  const std::vector<Scheduler> schedulers{{"pbs", "pbs_mom", "PBS_JOBID=2.head PBS_TASKNUM=1"},
                                          {"sge", "sge_shepherd", "JOB_ID=2 NSLOTS=1"},
                                          {"lsf", "res", "LSB_JOBID=2"},
                                          {"flux", "flux-shell", "FLUX_ENCLOSING_ID=f2"}};
  const Strings submitters{"OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2 PMIX_NAMESPACE=5 PMIX_RANK=1 ",
                           "PMI_RANK=1 PMI_SIZE=2 MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2 ",
                           "MV2_COMM_WORLD_RANK=1 MV2_COMM_WORLD_SIZE=2 PMI_ID=1 ",
                           "RANK=1 WORLD_SIZE=2 LOCAL_RANK=1 TORCHELASTIC_RUN_ID=x ",
                           "RANK=1 WORLD_SIZE=2 LOCAL_RANK=1 JOBMETA_EXPORTED=1/2 ",
                           "JSM_NAMESPACE_RANK=1 JSM_NAMESPACE_SIZE=2 ",
                           "ALPS_APP_PE=1 ",
                           "LWS_WORKER_INDEX=1 LWS_GROUP_SIZE=2 JOB_COMPLETION_INDEX=1 ",
                           step};
  for (const auto& [source, daemon, variables] : schedulers) {
    for (const std::string& submitter : submitters) {
      CAPTURE(submitter);
      CHECK(summary(discovered_below(daemon, submitter, variables)) ==
            cat({source, " 0/1 local 0/1 master ?"}));
    }
    CHECK(discovered_below(daemon, submitters[0], variables, "PMIX_NAMESPACE=6").source() == "openmpi");
    CHECK(discovered_below(daemon, submitters[1], variables, "", "hydra_pmi_proxy").source() == "mpich");
    CHECK(discovered_below("sshd", submitters[0], variables).source() == "openmpi");
  }
}

TEST_CASE("a job does not take the allocation of its submitter", "[group]") {
  const Group job = discovered_below("slurmstepd", "FLUX_ENCLOSING_ID=f2 LSB_JOBID=1 LSB_HOSTS=old ",
                                     "SLURM_JOB_ID=3 SLURM_JOB_NODELIST=new SLURM_TASK_PID=50");
  CHECK(job.name() == "slurm-3");
  CHECK(listed(job.hosts()) == "new");
  const Folder folder;
  const std::string file = "JOB_ID=8 NSLOTS=1 NHOSTS=1 HOSTNAME=new PE_HOSTFILE=";
  CHECK(listed(discovered(file + folder.write("active_jobs/7.1/pe_hostfile", "old 2\n")).hosts()) == "new:1");
  CHECK(listed(discovered(file + folder.write("active_jobs/8.1/pe_hostfile", "new 2\n")).hosts()) == "new:2");
}

TEST_CASE("a step's components are found by its daemon's socket where the title leaves them out", "[group]") {
  const Folder proc;
  const auto master = [&](std::string_view socket) {
    proc.write("self/net/unix",
               cat({"0000: 00000002 00000000 00010000 0001 01 9 /var/spool/slurmd/", socket, "\n"}));
    return discover(environment(step + "SLURM_JOB_SLUID=s5K1").set_proc_directory(proc.path()))
        .master_address();
  };
  CHECK(master("n2_7.0") == "n1");
  CHECK_FALSE(master("n2_7.0.1"));
}

TEST_CASE("variables that a Slurm task was started with are not an inner launcher's", "[group]") {
  const Folder proc;
  const auto with_proc = [&](const std::string& assignments) {
    return summary(discover(environment(assignments + " SLURM_TASK_PID=50").set_proc_directory(proc.path())));
  };
  proc.write("50/environ",
             std::string("A=1\0OMPI_COMM_WORLD_RANK=0\0OMPI_COMM_WORLD_SIZE=9\0PMIX_NAMESPACE=11\0", 68));
  CHECK(with_proc(step + "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=9 PMIX_NAMESPACE=11") == found(step));
  CHECK(with_proc(step + "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=9 PMIX_NAMESPACE=12")
            .starts_with("openmpi 0/9"));

  const std::string first =
      "SLURM_JOB_ID=8 SLURM_STEP_NODELIST=n[1-2] SLURM_STEP_TASKS_PER_NODE=1(x2) SLURM_PROCID=0 "
      "SLURM_GTIDS=0 SLURMD_NODENAME=n1";
  proc.write("50/status", "Name:\tbash\nPPid:\t40\n");
  proc.write("40/cmdline", "slurmstepd: [8.0]");
  CHECK(with_proc(first) == "slurm 0/2 local 0/1 master n1");
  proc.write("40/cmdline", "slurmstepd: [8.0+1]");
  CHECK(with_proc(first) == "slurm 0/2 local ?/? master ?");
  proc.write("40/cmdline", "slurmstepd: [8.batch]" + std::string(99, '\0'));
  CHECK(with_proc(first) == "slurm 0/1 local 0/1 master n1");
}

TEST_CASE("Hydra's variables are fresh below its proxy, even if the Slurm task had the same", "[group]") {
  const Folder proc;
  const auto source = [&] {
    const std::string hydra = "PMI_RANK=3 PMI_SIZE=4 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1 SLURM_TASK_PID=50";
    return discover(environment(step + hydra).set_proc_directory(proc.path())).source();
  };
  proc.write("50/environ",
             cat({"MPI_LOCALRANKID=0", std::string(1, '\0'), "MPI_LOCALNRANKS=1", std::string(1, '\0')}));
  proc.write("self/status", "Name:\tsolver\nPPid:\t70\n");
  proc.write("70/comm", "bash\n");
  proc.write("70/status", "Name:\tbash\nPPid:\t60\n");
  proc.write("60/comm", "bash\n");
  CHECK(source() == "slurm");
  proc.write("60/status", "Name:\tbash\nPPid:\t70\n");  // A circle must not hang the search.
  CHECK(source() == "slurm");
  proc.write("60/comm", "hydra_pmi_proxy\n");
  CHECK(source() == "mpich");
}

}  // namespace
}  // namespace test
