
#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

const std::string cyclic =
    "SLURM_STEP_NODELIST=n[1-2] SLURM_STEP_TASKS_PER_NODE=2,1 SLURM_DISTRIBUTION=cyclic SLURM_PROCID=2 "
    "JOBMETA_USE_MASTER_PORT=5000 ";

std::string assignments(const std::vector<Variable>& variables) {
  std::string text;
  for (const auto& [name, value] : variables) detail::append_item(text, " ", cat({name, "=", value}));
  return text;
}

TEST_CASE("endpoints bracket IPv6, skip link-local addresses and map ports", "[group]") {
  const Endpoint six{"2001:db8::5", 29500};
  CHECK(six.url() == "tcp://[2001:db8::5]:29500");
  CHECK(Endpoint::parse(six.url()) == six);
  CHECK(Endpoint::parse("n1:80") == Endpoint{"n1", 80});
  for (const char* text : {"2001:db8::5:80", "n1", "n1:0", ":80", "[n1]:80"}) {
    CHECK_FAILS(Endpoint::parse(text), InputError, "expected host:port");
  }

  const std::string text = group_text({"0", "1"}, 0, R"({"30001": "1234"})");
  const Group group = json_group(
      replaced(text, R"(["192.0.2.0"])", R"(["FE80::1", "127.0.0.1", "169.254.0.1", "2001:db8::5"])"));
  CHECK(group.master_endpoint().text() == "[2001:db8::5]:30001");
  CHECK(group.listen_port() == 1234);
  CHECK(group.member(1).endpoint(1234) == Endpoint{"192.0.2.1", 30001});
  CHECK_FAILS(group.with_port(80), NoAnswerError, "does not expose port 80, only 1234");
  CHECK_FAILS(hostfile(group, HostfileFormat::mpich), ValueError, "first colon");
  CHECK_FAILS(json_group(replaced(text, "192.0.2.0", "fe80::1")).master().address(), NoAnswerError,
              "only link-local");
  CHECK_HAS(assignments(torch_variables(group)), "MASTER_ADDR=localhost MASTER_PORT=1234");
  CHECK_HAS(assignments(jax_variables(group)),
            "ADDRESS=[2001:db8::5]:30001 JAX_COORDINATOR_BIND_ADDRESS=[::]:1234");
  CHECK_HAS(assignments(tensorflow_variables(group)), R"(["[2001:db8::5]:1234","192.0.2.1:30001"])");
}

TEST_CASE("host files are in rank order", "[group]") {
  const Group group = load_group(sample("distributed.json"));
  CHECK(hostfile(group) == "192.0.2.10\n192.0.2.11\n192.0.2.12\n");
  CHECK(hostfile(group, HostfileFormat::deepspeed, 8) ==
        "192.0.2.10 slots=8\n192.0.2.11 slots=8\n192.0.2.12 slots=8\n");
  CHECK(hostfile(discovered(cyclic), HostfileFormat::openmpi) == "n1 slots=2\nn2 slots=1\n");
  CHECK(hostfile(discovered(cyclic), HostfileFormat::mpich) == "n1:2\nn2:1\n");
  CHECK_FAILS(hostfile(discovered(cyclic + "SLURM_DISTRIBUTION=arbitrary")), NoAnswerError, "rank order");
  CHECK_FAILS(hostfile(discovered("SLURM_NODELIST=a,b"), HostfileFormat::openmpi), NoAnswerError, "--slots");
  CHECK_FAILS(hostfile(discovered(cyclic), HostfileFormat::deepspeed), NoAnswerError, "slots are GPUs");
  CHECK_FAILS(hostfile(group, HostfileFormat::openmpi, 0), ValueError, "at least 1");

  const Group shared = json_group(replaced(group_text({"2", "1", "0"}), "192.0.2.0", "192.0.2.2"));
  CHECK(hostfile(shared, HostfileFormat::openmpi) == "192.0.2.2 slots=2\n192.0.2.1 slots=1\n");
  CHECK(shared.local_rank() == 1);
}

TEST_CASE("each framework gets its settings", "[group]") {
  const Group group = discovered(cyclic);
  CHECK(assignments(jobmeta_variables(group)) ==
        "JOBMETA_SOURCE=slurm JOBMETA_RANK=2 JOBMETA_SIZE=3 JOBMETA_LOCAL_RANK=1 JOBMETA_LOCAL_SIZE=2 "
        "JOBMETA_NODE_INDEX=0 JOBMETA_NODE_COUNT=2 JOBMETA_MASTER_ADDR=n1 JOBMETA_MASTER_PORT=5000");
  CHECK(assignments(jobmeta_variables(discovered("PALS_RANKID=7"))) == "JOBMETA_SOURCE=pals JOBMETA_RANK=7");
  CHECK(assignments(torch_variables(group)) ==
        "RANK=2 WORLD_SIZE=3 LOCAL_RANK=1 LOCAL_WORLD_SIZE=2 MASTER_ADDR=n1 MASTER_PORT=5000 "
        "JOBMETA_EXPORTED=2/3");
  CHECK(assignments(jax_variables(group)) ==
        "JAX_PROCESS_ID=2 JAX_NUM_PROCESSES=3 JAX_COORDINATOR_ADDRESS=n1:5000 JAX_LOCAL_DEVICE_IDS=1 "
        "JOBMETA_EXPORTED_JAX=2/3");
  CHECK(
      nlohmann::json::parse(tensorflow_variables(group).at(0).value) ==
      nlohmann::json::parse(
          R"({"cluster": {"worker": ["n1:5000", "n2:5000", "n1:5001"]}, "task": {"type": "worker", "index": 2}})"));
  CHECK_FAILS(torch_variables(discovered("PMI_RANK=1 PMI_SIZE=2")), NoAnswerError, "JOBMETA_USE_MASTER_ADDR");
  CHECK_FAILS(tensorflow_variables(discovered("RANK=0 WORLD_SIZE=2 MASTER_ADDR=a MASTER_PORT=1")),
              NoAnswerError, "unknown host");
}

TEST_CASE("torchrun gets its settings once on each node", "[group]") {
  const Group group = discovered(cyclic + "SLURM_STEP_TASKS_PER_NODE=1(x2) SLURM_PROCID=1");
  CHECK(assignments(torchrun_variables(group)) ==
        "PET_NNODES=2 PET_NODE_RANK=1 PET_MASTER_ADDR=n1 PET_MASTER_PORT=5000 JOBMETA_EXPORTED_TORCHRUN=1/2");
  // Rank 1 is alone on its node, but it would wait for the others in vain.
  CHECK_FAILS(torchrun_variables(discovered(cyclic + "SLURM_PROCID=1")), NoAnswerError,
              "some of these 3 tasks share a node");
  CHECK_FAILS(torchrun_variables(discovered("SLURM_JOB_ID=1 SLURM_JOB_NODELIST=n[1-2] SLURMD_NODENAME=n1")),
              NoAnswerError, "this is one process in a job of 2 nodes");
  CHECK_FAILS(torchrun_variables(json_group(group_text({"0", "1"}, 0, R"({"30001": "1234"})"))),
              NoAnswerError, "port 1234 is exposed as 30001");
}

TEST_CASE("a rank that cannot tell where the others are refuses as they do", "[group]") {
  const std::string rank =
      "MASTER_ADDR=a MASTER_PORT=1 PMI_RANK=1 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1 PMI_HOSTNAME=b ";
  CHECK_FAILS(torchrun_variables(discovered(rank + "PMI_SIZE=3")), NoAnswerError, "on how many nodes");
  CHECK_FAILS(tensorflow_variables(discovered(rank + "PMI_SIZE=2")), NoAnswerError, "unknown host");
}

TEST_CASE("an exported master holds for the same rank of the same launch", "[group]") {
  const std::string rank = "FLUX_JOB_ID=f1 FLUX_TASK_RANK=0 FLUX_JOB_SIZE=2 FLUX_JOB_NNODES=2 ";
  for (const auto settings : {torch_variables, torchrun_variables, jax_variables}) {
    const std::string exported =
        assignments(settings(discovered(rank + "JOBMETA_USE_MASTER_ADDR=a JOBMETA_USE_MASTER_PORT=99")));
    CAPTURE(exported);
    CHECK(discovered(rank + exported).master_endpoint() == Endpoint{"a", 99});
    CHECK_FALSE(discovered(rank + exported + " FLUX_TASK_RANK=1").master_address());
    CHECK_FALSE(discovered(rank + exported + " FLUX_JOB_ID=f2").master_address());
  }
}

TEST_CASE("what only the launcher could tell survives a second export", "[group]") {
  const std::string rank = "FLUX_JOB_ID=f1 FLUX_TASK_RANK=1 FLUX_JOB_SIZE=4 FLUX_TASK_LOCAL_ID=1 ";
  CHECK(discovered(rank + "RANK=1 WORLD_SIZE=4 LOCAL_WORLD_SIZE=2 JOBMETA_EXPORTED=1/4@f1").local_size() ==
        2);
  const std::string jax = "JAX_COORDINATOR_ADDRESS=a:1 JAX_LOCAL_DEVICE_IDS=2,3 JOBMETA_EXPORTED_JAX=1/4@f1";
  CHECK_HAS(assignments(jax_variables(discovered(rank + jax))), "JAX_LOCAL_DEVICE_IDS=2,3");
}

TEST_CASE("only what an earlier export left is outdated", "[group]") {
  const std::vector<Variable> settings =
      torch_variables(discovered("PMI_RANK=1 PMI_SIZE=2 MASTER_ADDR=a MASTER_PORT=1"));
  CHECK(outdated_variables(settings, environment("LOCAL_RANK=0 RANK=0 JOBMETA_EXPORTED=0/1")) ==
        Strings{"LOCAL_RANK"});
  CHECK(
      outdated_variables(settings, environment("LOCAL_RANK=0 JOBMETA_SOURCE=single JOBMETA_RANK=0")).empty());
}

TEST_CASE("a batch script's exports do not reach its tasks, but torchrun's do", "[group]") {
  const std::string exported = assignments(torch_variables(discovered("SLURM_JOB_ID=1 SLURMD_NODENAME=n1")));
  CHECK(discovered(cyclic + exported).rank() == 2);
  CHECK(discovered(exported + " TORCHELASTIC_RUN_ID=none").source() == "torchrun");
  CHECK(discovered(exported + " WORLD_SIZE=4").size() == 4);
}

TEST_CASE("no framework's exports are taken for a launch", "[group]") {
  const std::string job = "SLURM_JOB_ID=1 SLURM_JOB_NODELIST=n1 SLURMD_NODENAME=n1 ";
  const std::string task = cyclic + "SLURM_STEP_TASKS_PER_NODE=1(x2) SLURM_PROCID=1 ";
  for (const auto settings : {torch_variables, torchrun_variables, jax_variables, tensorflow_variables}) {
    const std::string exported = assignments(settings(discovered(job)));
    CAPTURE(exported);
    CHECK(discovered(job + exported).source() == "slurm");
    CHECK(discovered(job + exported).size() == 1);
    CHECK(discover_core(environment(job + exported)).size() == 1);
    CHECK(settings(discovered(task + exported)) == settings(discovered(task)));
    CHECK_FALSE(discovered("PMI_RANK=0 PMI_SIZE=2 " + exported).master_address());
    CHECK_FALSE(discovered(assignments(settings(discovered(task)))).known_size());
  }
}

TEST_CASE("only torch gets the port that torchrun's agent holds", "[group]") {
  const std::string worker =
      "RANK=1 WORLD_SIZE=2 MASTER_ADDR=a MASTER_PORT=29400 TORCHELASTIC_RUN_ID=x "
      "TORCHELASTIC_USE_AGENT_STORE=";
  const Group group = discovered(worker + "True");
  CHECK(group.listen_port().value() != 29400);
  CHECK(group.listen_port() == discovered(worker + "True RANK=0").master_port());
  CHECK(assignments(torch_variables(group)) == "RANK=1 WORLD_SIZE=2 MASTER_ADDR=a MASTER_PORT=29400");
  CHECK_HAS(assignments(jax_variables(group)), cat({"ADDRESS=a:", *group.listen_port()}));
  CHECK(discovered(worker + "False").listen_port() == 29400);
}

TEST_CASE("JAX gets the task's share of the GPUs that it sees", "[group]") {
  const Folder proc;
  const auto devices = [&](const std::string& variables) {
    for (const auto& [name, value] :
         jax_variables(discover(environment(cyclic + variables).set_proc_directory(proc.path())))) {
      if (name == "JAX_LOCAL_DEVICE_IDS") return value;
    }
    return std::string("unset");
  };
  const std::string alone = "SLURM_PROCID=1 ";
  CHECK(devices(alone + "CUDA_VISIBLE_DEVICES=4,5,6") == "0,1,2");
  CHECK(devices(alone + "SLURM_GPUS_ON_NODE=2") == "0,1");
  CHECK(devices(alone) == "unset");
  CHECK(devices("CUDA_VISIBLE_DEVICES=3") == "0");
  CHECK(devices("ROCR_VISIBLE_DEVICES=0,1,2,3") == "2,3");
  CHECK(devices("CUDA_VISIBLE_DEVICES=2,3 SLURM_GPUS_ON_NODE=4") == "0,1");
  CHECK(devices("CUDA_VISIBLE_DEVICES=-1") == "unset");
  CHECK(devices("CUDA_VISIBLE_DEVICES=0,1 JAX_LOCAL_DEVICE_IDS=0") == "0");
  CHECK(devices("CUDA_VISIBLE_DEVICES=0,1 JAX_LOCAL_DEVICE_IDS=0,1 JOBMETA_EXPORTED_JAX=0/1") == "1");
  proc.write("driver/nvidia/gpus/0000:07:00.0/information", "");
  proc.write("driver/nvidia/gpus/0000:0f:00.0/information", "");
  CHECK(devices(alone) == "0,1");
}

TEST_CASE("exported values stay text under eval", "[group][property]") {
  Random random(7);
  std::vector<Variable> variables;
  std::string expected;
  std::string code = R"sh(eval "$(cat)"; printf '<%s>')sh";
  for (int i = 0; i < 100; ++i) {
    variables.push_back({cat({"V", i}), random.awkward_text()});
    expected += cat({"<", variables.back().value, ">"});
    code += cat({" \"$V", i, "\""});
  }
  CHECK(run({"bash", "-c", code}, export_lines(variables)).output == expected);
  CHECK_FAILS(export_lines({{"a;b", ""}}), ValueError, "a variable's name");
}

TEST_CASE("a launcher's group can be saved", "[group]") {
  const Group reloaded = parse_group<Yaml>(dump_group<Yaml>(discovered(cyclic)));
  CHECK(reloaded.rank() == 2);
  CHECK(reloaded.local_rank() == 1);
  CHECK(listed(reloaded.hosts()) == "n1:2 n2:1");
}

}  // namespace
}  // namespace test
