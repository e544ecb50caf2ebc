#include <set>

#include "group/discovery.hpp"

namespace test {
namespace {

using namespace jobmeta;

TEST_CASE("outside every launcher a process is a group of one", "[group]") {
  const Group group = discover(Environment().set_host_name("laptop"));
  CHECK(summary(group) == "single 0/1 local 0/1 master localhost");
  CHECK(listed(group.hosts()) == "laptop:1");
  CHECK(group.is_master());
  CHECK_FALSE(group.is_distributed());
  CHECK_FALSE(group.has_allocation());
  CHECK(found("MASTER_ADDR=elsewhere JOB_ID=5 JOBMETA_RANK=3") == "single 0/1 local 0/1 master localhost");
}

TEST_CASE("each launcher is read", "[group]") {
  CHECK(found(step) == "slurm 3/4 local 1/2 master n1");
  CHECK(
      found("FLUX_TASK_RANK=2 FLUX_JOB_SIZE=4 FLUX_TASK_LOCAL_ID=0 FLUX_JOB_ID=ƒ3W PMI_RANK=2 PMI_SIZE=4") ==
      "flux 2/4 local 0/? master ?");
  CHECK(found("PALS_RANKID=7 PALS_LOCAL_RANKID=3") == "pals 7/? local 3/? master ?");
  CHECK(found("PALS_RANKID=7 PMI_RANK=7 PMI_SIZE=8") == "pals 7/8 local ?/? master ?");
  CHECK(found("PMI_ID=1 PMI_PORT=h:1 MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2") == "mpich 1/? local 1/2 master ?");
  CHECK(found("PMI_RANK=1 PMI_SIZE=2") == "pmi 1/2 local ?/? master ?");
  CHECK(found("JSM_NAMESPACE_RANK=5 JSM_NAMESPACE_SIZE=6 JSM_NAMESPACE_LOCAL_RANK=2 LSB_JOBID=9") ==
        "lsf 5/6 local 2/? master ?");
  const Group torch = discovered(
      "RANK=5 WORLD_SIZE=8 LOCAL_RANK=1 LOCAL_WORLD_SIZE=4 GROUP_RANK=1 MASTER_ADDR=[2001:db8::5] "
      "MASTER_PORT=29500");
  CHECK(torch.master_endpoint().url() == "tcp://[2001:db8::5]:29500");
  CHECK(torch.node_index() == 1);
  CHECK(torch.origins().front() == Origin{"rank", "RANK"});
  CHECK_FAILS(discovered("PALS_RANKID=7").size(), NoAnswerError, "\"pals\" does not tell the size");
  CHECK(discovered("PALS_RANKID=7").self().rank == 7);
}

TEST_CASE("each scheduler's allocation is read", "[group]") {
  const Folder folder;
  const std::string nodes = folder.write("nodes", "\xEF\xBB\xBFw2.a\r\nw2.a\r\n\r\nw10.a \nw9.a\nw2.a");
  const Group pbs =
      discover(Environment{{"PBS_JOBID", "3.server"}, {"PBS_NODEFILE", nodes}}.set_host_name("w10.b"));
  CHECK(listed(pbs.hosts()) == "w2.a:3 w10.a:1 w9.a:1");
  CHECK(summary(pbs) == "pbs 0/1 local 0/1 master w10.a");
  CHECK(pbs.node_index() == 1);
  CHECK(pbs.name() == "pbs-3.server");
  CHECK_HAS(discovered("PBS_NODEFILE=" + folder / "none").notes().at(0), "not on this host");
  CHECK_FAILS(discovered("PBS_NODEFILE=" + folder.write("bad", "a\nb c\n")), InputError,
              "bad:2: expected a host name, found \"b c\"");
  CHECK(listed(discovered("PE_HOSTFILE=" +
                          folder.write("pe", "b 2 q@b UNDEFINED\na 1 q@a 0,0\nb 1 r@b UNDEFINED\n"))
                   .hosts()) == "b:3 a:1");
  CHECK_FAILS(discovered("PE_HOSTFILE=" + folder.write("mac", "a 1\rb 1\r")), InputError, "CR alone");
  CHECK_FAILS(discovered("PE_HOSTFILE=" + folder.write("empty", "")), InputError, "lists no hosts");
  CHECK(listed(discover(environment("LSB_MCPU_HOSTS=a 4 b 3 ", ";")).hosts()) == "a:4 b:3");
  CHECK(listed(discover(environment("LSB_HOSTS=a a b", ";")).hosts()) == "a:2 b:1");
  CHECK(listed(discovered("LSB_JOBID=1 LSB_DJOB_HOSTFILE=" + nodes).hosts()) == "w2.a:3 w10.a:1 w9.a:1");
  CHECK_FAILS(discover(environment("LSB_MCPU_HOSTS=a 4 b", ";")), InputError,
              "LSB_MCPU_HOSTS: expected pairs");
  CHECK(discovered("LSB_JOBID=1").allocation().slots == std::nullopt);
  CHECK(discovered("FLUX_ENCLOSING_ID=ƒ3W").allocation().job_id == "ƒ3W");
  const Group unsure = discover(
      Environment{{"SLURM_JOB_ID", "1"}, {"SLURM_JOB_NODELIST", "w.[1-2].example"}}.set_host_name("w"));
  CHECK_FALSE(unsure.node_index());
  CHECK_HAS(unsure.notes().at(0), "ambiguous");
}

TEST_CASE("the launchers that number no nodes are read", "[group]") {
  CHECK(found("ALPS_APP_PE=5 PBS_JOBID=1.sdb PBS_TASKNUM=1") == "aprun 5/? local ?/? master ?");
  CHECK(found("PMI_ID=3 MV2_COMM_WORLD_RANK=3 MV2_COMM_WORLD_SIZE=4 MV2_COMM_WORLD_LOCAL_RANK=1 "
              "MV2_COMM_WORLD_LOCAL_SIZE=2") == "mvapich 3/4 local 1/2 master ?");
  CHECK(found("HOROVOD_RANK=3 HOROVOD_SIZE=4 HOROVOD_LOCAL_RANK=1 HOROVOD_LOCAL_SIZE=2") ==
        "horovod 3/4 local 1/2 master ?");
  CHECK(found("_CONDOR_PROCNO=2 _CONDOR_NPROCS=4") == "htcondor 2/4 local ?/? master ?");
  CHECK(found("FLUX_TASK_RANK=1 FLUX_JOB_SIZE=2 FLUX_JOB_NNODES=2") == "flux 1/2 local 0/1 master ?");
  const std::string hydra = "PMI_RANK=1 PMI_SIZE=2 MPI_LOCALRANKID=0 ";
  CHECK(discovered(hydra + "PMI_HOSTNAME=n2").self().host == "n2");
  CHECK(discover(environment(hydra + "PMI_HOSTNAME=n2 SLURM_JOB_ID=1").set_host_name("n1")).self().host ==
        "n1");
  CHECK(discovered(hydra + "I_MPI_HYDRA_UUID=53-a").master_port().value() !=
        discovered(hydra + "I_MPI_HYDRA_UUID=54-a").master_port().value());
}

TEST_CASE("the node files of OAR, Cobalt and an MPIJob are read", "[group]") {
  const Folder folder;
  const auto hosts = [&](const std::string& variables, std::string_view text) {
    return listed(discovered(variables + folder.write("nodes", text)).hosts());
  };
  CHECK(hosts("OAR_JOB_ID=4 OAR_NODEFILE=", "b\nb\na\n") == "b:2 a:1");
  CHECK(hosts("COBALT_JOBID=4 COBALT_NODEFILE=", "b\na,c\n") == "b a c");
  CHECK(hosts("K_MPI_JOB_ROLE=launcher OMPI_MCA_orte_default_hostfile=", "b slots=2\na slots=4\n") ==
        "b:2 a:4");
  CHECK(hosts("K_MPI_JOB_ROLE=launcher HYDRA_HOST_FILE=", "b:2\na\n") == "b:2 a:1");
  CHECK_FAILS(hosts("K_MPI_JOB_ROLE=launcher HYDRA_HOST_FILE=", "b:2\na:x\n"), InputError,
              "nodes:2: expected a host name and its slots");
  CHECK(discovered("OAR_JOB_ID=4").name() == "oar-4");
}

TEST_CASE("a character that cannot be seen is never part of a host's name", "[group]") {
  const Folder folder;
  CHECK(listed(discovered("PBS_NODEFILE=" + folder.write("pbs", "a\u00a0\n\u202fa\n\u00a0\nb\n")).hosts()) ==
        "a:2 b:1");
  CHECK(listed(discovered("PE_HOSTFILE=" + folder.write("sge", "a\u00a02\u00a0q\n")).hosts()) == "a:2");
  CHECK(Hostlist("a\u00a0b[1-2]\u3000").text() == "a,b[1-2]");
  CHECK(Hostlist("caf\u00e9")[0] == "caf\u00e9");
  CHECK_FAILS(discovered("PBS_NODEFILE=" + folder.write("joined", "a\n\ufeffb\n")), InputError,
              "joined:2: expected a host name, found \"\\xef\\xbb\\xbfb\"");
  CHECK_FAILS(Hostlist("a\u200b"), InputError, "expected a letter");
  CHECK_FAILS(discovered("SLURM_JOB_ID=1 SLURMD_NODENAME=a\u00a0"), InputError, "expected a host name");
}

TEST_CASE("an mpirun's master may be passed as for torch", "[group]") {
  const std::string rank =
      "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_SIZE=2 PMIX_HOSTNAME=n1 "
      "PMIX_NAMESPACE=9 MASTER_PORT=1234 ";
  CHECK(discovered(rank + "MASTER_ADDR=n2").master_endpoint() == Endpoint{"n2", 1234});
  CHECK_FALSE(discovered(rank + "MASTER_ADDR=localhost").master_address());
  CHECK_HAS(discovered(rank + "MASTER_ADDR=127.0.0.1").notes().at(0), "cannot reach");
  CHECK(discovered(rank + "MASTER_ADDR=n2 OMPI_COMM_WORLD_SIZE=2").master_endpoint() == Endpoint{"n1", 1234});
  CHECK_FALSE(discovered(rank + "MASTER_ADDR=n2 RANK=0 WORLD_SIZE=1 JOBMETA_EXPORTED=0/1").master_address());
  CHECK(discovered(step + "MASTER_ADDR=other MASTER_PORT=1234").master_endpoint() ==
        discovered(step).master_endpoint());
}

TEST_CASE("the job's details are read, and are otherwise unknown", "[group]") {
  const auto details = [](const std::string& assignments) {
    const nlohmann::json report = nlohmann::json::parse(Json::write(group_report(discovered(assignments))));
    std::string text;
    for (const char* key : {"array_index", "array_size", "restart_count", "end_time", "cores"}) {
      if (!report.at(key).is_null()) detail::append_item(text, " ", cat({key, "=", report.at(key).dump()}));
    }
    return text;
  };
  CHECK(details(step).empty());
  CHECK(details(step + "SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_COUNT=5 SLURM_RESTART_COUNT=2 "
                       "SLURM_JOB_END_TIME=4102444800 SLURM_CPUS_PER_TASK=3") ==
        "array_index=0 array_size=5 restart_count=2 end_time=4102444800 cores=3");
  CHECK(details(step + "SLURM_CPUS_ON_NODE=2") == "cores=1");
  CHECK(details(step + "SLURM_CPUS_ON_NODE=4 SLURM_CPUS_PER_TASK=8").empty());
  CHECK(details("SLURM_JOB_ID=1 SLURM_CPUS_ON_NODE=4") == "cores=4");
  CHECK(details(step + "SLURM_CPUS_PER_TASK=8 SLURM_RESTART_COUNT=1 RANK=0 WORLD_SIZE=8 "
                       "TORCHELASTIC_RUN_ID=x TORCHELASTIC_RESTART_COUNT=2") == "restart_count=3");
  CHECK(details("JOB_ID=2 NSLOTS=4 NHOSTS=1 RESTARTED=0 SGE_TASK_ID=5 SGE_TASK_FIRST=3 SGE_TASK_LAST=8 "
                "SGE_TASK_STEPSIZE=2") == "array_index=5 array_size=3 restart_count=0 cores=4");
  CHECK(details("JOB_ID=2 NSLOTS=4 NHOSTS=2 RESTARTED=1 SGE_TASK_ID=undefined").empty());
  CHECK(details("PBS_JOBID=4[2].s PBS_ARRAY_ID=4[].s PBS_ARRAY_INDEX=2 NCPUS=3") == "array_index=2 cores=3");
  CHECK(details("PBS_JOBID=5.s PBS_ARRAY_ID=4[].s PBS_ARRAY_INDEX=2").empty());
  CHECK(details("LSB_JOBID=1 LSB_JOBINDEX=3") == "array_index=3");
  CHECK(details("LSB_JOBID=1 LSB_JOBINDEX=0").empty());
  CHECK(details("COBALT_JOBID=1 COBALT_ENDTIME=1700000000 ALPS_APP_PE=1 ALPS_APP_DEPTH=8") ==
        "end_time=1700000000 cores=8");
  CHECK(details("AWS_BATCH_JOB_ID=a:7 AWS_BATCH_JOB_ARRAY_INDEX=7 AWS_BATCH_JOB_ATTEMPT=2") ==
        "array_index=7 restart_count=1");
  CHECK(details("JOBMETA_ARRAY_INDEX=4") == "array_index=4");

  for (const char* malformed :
       {"SLURM_JOB_END_TIME=soon SLURM_JOB_ID=1", "SLURM_CPUS_PER_TASK=0 SLURM_CPUS_ON_NODE=4 SLURM_JOB_ID=1",
        "SLURM_ARRAY_TASK_COUNT=x SLURM_JOB_ID=1", "JOBMETA_ARRAY_INDEX=x", "PBS_ARRAY_INDEX=x PBS_JOBID=1",
        "LSB_JOBINDEX=x LSB_JOBID=1", "PALS_DEPTH=0 PALS_RANKID=0",
        "AWS_BATCH_JOB_ATTEMPT=0 AWS_BATCH_JOB_ID=a", "TORCHELASTIC_RESTART_COUNT=x RANK=0 WORLD_SIZE=1"}) {
    CAPTURE(malformed);
    CHECK(details(malformed).empty());
    CHECK_HAS(discovered(malformed).notes().at(0), split(malformed, "=").front() + ": expected");
  }
  CHECK(discovered(step + "SLURM_CPUS_PER_TASK=0").notes().size() == 1);
}

TEST_CASE("Slurm cases that other tools get wrong", "[group]") {
  CHECK(discovered("SLURM_STEP_NODELIST=cn[3,5] SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2").master().address() ==
        "cn3");
  CHECK(discovered("SLURM_STEP_NODELIST=oak,elm,fir").master_address() == "oak");
  CHECK(listed(discovered("SLURM_NODELIST=w2,w9,w10").hosts()) == "w2 w9 w10");
  CHECK(hostfile(discovered("SLURM_JOB_NODELIST=k1-[11-12]")) == "k1-11\nk1-12\n");
  CHECK_FAILS(discovered("SLURM_JOB_NODELIST=blade-[001-"), InputError, "SLURM_JOB_NODELIST: host list");
  CHECK(found("SLURM_STEP_TASKS_PER_NODE=3(x2),1 SLURM_NODEID=2") == "slurm ?/7 local ?/1 master ?");
  const Group batch = discovered("SLURM_NTASKS=2 SLURM_PROCID=0");
  CHECK(batch.size() == 1);
  CHECK(batch.allocation().slots == 2);
  CHECK_HAS(batch.notes().at(0), "2 slots, but this is one process: srun");
  const std::string job = "SLURM_NNODES=2 SLURM_NODEID=0 SLURM_JOB_NODELIST=n[1-2] ";
  CHECK_FALSE(discovered(job).is_distributed());
  CHECK(found(job + "SLURM_STEP_NODELIST=n2 SLURM_STEP_NUM_NODES=1 SLURM_STEP_NUM_TASKS=1") ==
        "slurm 0/1 local 0/1 master n2");
  CHECK(found("SLURM_PROCID=0 SLURM_NTASKS=1 RANK=3 LOCAL_RANK=3 WORLD_SIZE=4") ==
        "torchrun 3/4 local 3/? master ?");
  for (const char* interactive : {"SLURM_STEP_ID=4294967290", "SLURM_STEP_ID=-6"}) {
    CHECK(discovered(step + interactive).size() == 1);
  }
}

TEST_CASE("a step over several components numbers its nodes by component", "[group]") {
  const std::string mixed =
      "SLURM_HET_SIZE=2 SLURM_STEP_NODELIST=n[1-2,4] SLURM_STEP_TASKS_PER_NODE=2,1,2 "
      "SLURM_DISTRIBUTION=block "
      "SLURM_PROCID=2 SLURM_NODEID=1 SLURM_LOCALID=0 SLURMD_NODENAME=n1 ";
  const Group group =
      discovered(mixed + "SLURM_JOB_NODELIST_HET_GROUP_0=n4 SLURM_JOB_NODELIST_HET_GROUP_1=n[1-2]");
  CHECK(listed(group.hosts()) == "n4:2 n1:2 n2:1");
  CHECK(group.master_address() == "n4");
  CHECK(found(mixed) == "slurm 2/5 local 0/2 master ?");
}

TEST_CASE("a million ranks are stored as ranges", "[group]") {
  const Group group = discovered(
      "SLURM_STEP_NODELIST=nid[00001-08192] SLURM_STEP_TASKS_PER_NODE=128(x8192) SLURM_PROCID=8193 "
      "SLURM_DISTRIBUTION=cyclic");
  CHECK(summary(group) == "slurm 8193/1048576 local 1/128 master nid00001");
  CHECK(group.member(1048575).address() == "nid08192");
  CHECK(group.member("8192").local_rank == 1);
  CHECK_FALSE(group.find_member("08192"));
}

TEST_CASE("the innermost launcher wins, and a contradiction names both sides", "[group]") {
  CHECK(found(step + "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=9") == "openmpi 0/9 local ?/? master ?");
  CHECK(found(step + "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=9 PMIX_NAMESPACE=slurm.pmix.7.0") ==
        found(step));
  CHECK(found(step + "RANK=1 WORLD_SIZE=4 TORCHELASTIC_RUN_ID=x") == "torchrun 1/4 local ?/? master ?");
  CHECK(found(step + "RANK=13 LOCAL_RANK=1 WORLD_SIZE=16") == "torchrun 13/16 local 1/? master ?");
  CHECK_FAILS(found("RANK=0 WORLD_SIZE=8 OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=4"), InputError,
              "contradict");
  CHECK_FAILS(found("RANK=0 WORLD_SIZE=1 TORCHELASTIC_RUN_ID=x PMI_RANK=1 PMI_SIZE=2 MPI_LOCALRANKID=1"),
              InputError, "contradict");
  CHECK(found(step + "PMI_RANK=3 PMI_SIZE=4 PMI_ID=0 PMI_PORT=h:1 MPI_LOCALRANKID=0") ==
        "mpich 0/? local 0/? master ?");
  CHECK(found(step + "PALS_RANKID=3 PMI_RANK=3 PMI_SIZE=4") == found(step));
  CHECK_FAILS(found(step + "RANK=0 WORLD_SIZE=4"), InputError,
              "torchrun says rank 0 (RANK) of 4 (WORLD_SIZE), but slurm says rank 3 (SLURM_PROCID)");
  CHECK_FAILS(found(step + "PMI_RANK=0 PMI_SIZE=2"), InputError, "but pmi says rank 0 (PMI_RANK)");
  CHECK_FAILS(found("OMPI_COMM_WORLD_RANK=0 PMI_RANK=1 MPI_LOCALRANKID=0"), InputError, "JOBMETA_USE_SOURCE");
  CHECK_FAILS(found("SLURM_NODELIST=a LSB_HOSTS=b"), InputError,
              "slurm gives the hosts \"a\" (SLURM_NODELIST), but lsf gives \"b\"");
  CHECK(found(step + "RANK=0 WORLD_SIZE=4 JOBMETA_USE_SOURCE=slurm") == found(step));
  CHECK(discovered(step + "JOBMETA_USE_SOURCE=single").size() == 1);
  CHECK_FAILS(found(step + "JOBMETA_USE_SOURCE=flux"), InputError, "its variables are not set");
  CHECK_FAILS(found("JOBMETA_USE_SOURCE=slrum"), InputError, "did you mean \"slurm\"");
}

TEST_CASE("malformed variables are named", "[group]") {
  CHECK_FAILS(found("RANK=x WORLD_SIZE=2"), InputError, "RANK: expected a whole number from 0, found \"x\"");
  CHECK_FAILS(found("RANK=2 WORLD_SIZE=2"), InputError,
              "RANK is 2, which does not fit WORLD_SIZE, which is 2");
  CHECK_FAILS(found(step + "SLURM_STEP_NUM_TASKS=5"), InputError, "the 5 tasks of SLURM_STEP_NUM_TASKS");
  CHECK_FAILS(found(step + "SLURM_NODEID=2"), InputError, "SLURM_NODEID: expected one of the 2 nodes");
  CHECK_FAILS(found(step + "JOBMETA_USE_MASTER_PORT=0"), InputError,
              "JOBMETA_USE_MASTER_PORT: expected a port");
}

TEST_CASE("a fault in a node file has its file and line as fields", "[group]") {
  const Folder folder;
  const std::string path = folder.write("nodes", "a\n\ncaf\xe9\n");
  const auto error = error_of<InputError>([&] { discovered("PBS_NODEFILE=" + path); });
  REQUIRE(error);
  CHECK(error->file() == path);
  CHECK(error->line() == 3U);
}

TEST_CASE("a Valohai task is discovered, and holds the allocation of a launcher inside it", "[group]") {
  const Folder folder;
  folder.write("distributed.json", group_text({"1", "0"}, 0, R"({"22": "22", "8080": "1234"})"));
  const std::string task = "VH_CONFIG_DIR=" + folder.path();
  CHECK(found(task) == "valohai 1/2 local 0/1 master 192.0.2.1");
  CHECK(discovered(task).master_port() == 8080);
  const std::string inner = task + " OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=4 PMIX_NAMESPACE=5";
  CHECK(found(inner) == "openmpi 3/4 local ?/? master ?");
  CHECK(discovered(inner).name() == "task");
  CHECK(discovered(inner).master_port() == 8080);
  CHECK(discovered(inner).listen_port() == 1234);
  CHECK(listed(discovered(inner).allocation().hosts) == "192.0.2.1:1 192.0.2.0:1");
  CHECK(discover_core(environment(inner)).rank() == 3);
  CHECK_FAILS(discover_core(environment(task)), NoAnswerError, "needs a JSON or YAML front end");
}

TEST_CASE("ports are repeatable, distinct, below the ephemeral range and overridable", "[group]") {
  std::set<Port> ports;
  for (int job = 5000; job < 5040; ++job) {
    for (int number = 0; number < 40; ++number) {
      ports.insert(
          discovered(cat({step, "SLURM_JOB_ID=", job, " SLURM_STEP_ID=", number})).master_port().value());
    }
  }
  CHECK(ports.size() == 1600);
  // TensorFlow's workers count up from a step's port.
  CHECK(std::abs(*discovered(step).master_port() - *discovered(step + "SLURM_STEP_ID=1").master_port()) >
        1000);
  CHECK(*ports.begin() >= 10000);
  CHECK(*ports.rbegin() < 29500);
  CHECK(discovered(step).master_port() == discovered(step + "SLURM_PROCID=2 SLURM_LOCALID=0").master_port());
  CHECK(discovered("LSB_JOBID=1 LSB_JOBINDEX=1").master_port() !=
        discovered("LSB_JOBID=1 LSB_JOBINDEX=2").master_port());
  CHECK(discovered(step + "JOBMETA_USE_MASTER_ADDR=fast JOBMETA_USE_MASTER_PORT=99").master_endpoint() ==
        Endpoint{"fast", 99});
  CHECK_FAILS(discovered("PMI_RANK=1 PMI_SIZE=2").master_endpoint(), NoAnswerError,
              "set JOBMETA_USE_MASTER_ADDR");
}

}  // namespace
}  // namespace test
