#include "group/discovery.hpp"

namespace test {
namespace {

using namespace jobmeta;

// These environments are made up from each platform's manual or source.

const std::string kubeflow_pod =
    "PET_NNODES=2 PET_NODE_RANK=1 PET_NPROC_PER_NODE=8 PET_MASTER_ADDR=j-node-0-0.j PET_MASTER_PORT=29500 ";
const std::string jax_pod =
    "JAX_PROCESS_ID=2 JAX_NUM_PROCESSES=4 JAX_COORDINATOR_ADDRESS=j-node-0-0.j:29500 ";
const std::string lws_pod = "LWS_WORKER_INDEX=1 LWS_GROUP_SIZE=2 LWS_LEADER_ADDRESS=l-0.l.ns ";
const std::string mpirun_rank = "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_RANK=1 ";

std::string tf_config(std::string_view type, int index) {
  return cat(
      {R"(TF_CONFIG={"cluster":{"worker":["b:1","b:2"],"ps":["p:1"],"chief":["a:2222"]},"task":{"type":")",
       type, R"(","index":)", index, "}} "});
}

TEST_CASE("a sign of peers leaves the rank and the size unknown, and is named", "[group]") {
  for (const char* sign : {"JOB_COMPLETION_INDEX=0",
                           "WORLD_SIZE=2 NODE_RANK=1",
                           "RANK=1",
                           "LOCAL_RANK=1",
                           "LOCAL_RANK=1 NODE_RANK=1 WORLD_SIZE=4",
                           "JAX_PROCESS_ID=1",
                           "PET_NNODES=1:4",
                           "PET_NNODES=1:4 PET_NODE_RANK=0",
                           "DMLC_TASK_ID=1 DMLC_NUM_WORKER=2",
                           "TPU_WORKER_ID=1",
                           "SLURM_PROCID=3",
                           "LSF_PM_TASKID=2 LSB_JOBID=1",
                           "PBS_TASKNUM=00000002 PBS_JOBID=1.head",
                           "WORLD_SIZE=4 RANK=2 JOBMETA_EXPORTED=2/4",
                           "PMI_SIZE=4",
                           "_CONDOR_NPROCS=4",
                           "SKYPILOT_NUM_NODES=2",
                           "AWS_BATCH_JOB_NUM_NODES=2",
                           "OMPI_COMM_WORLD_SIZE=2",
                           "FLUX_JOB_SIZE=2",
                           "LOCAL_RANK=0 LSB_JOBID=1"}) {
    CAPTURE(sign);
    const Group group = discovered(sign);
    CHECK_FALSE(group.known_rank());
    CHECK_FALSE(group.known_size());
    CHECK(group.is_distributed());
    CHECK_FAILS(group.rank(), NoAnswerError, "cannot tell the rank: " + split(sign, "=").front());
    CHECK_FAILS(torch_variables(group), NoAnswerError, "JOBMETA_USE_SOURCE=single");
    CHECK(discovered(cat({sign, " JOBMETA_USE_SOURCE=single"})).size() == 1);
    CHECK(discovered(cat({sign, " RANK=1 WORLD_SIZE=3"})).rank() == 1);
  }
}

TEST_CASE("a variable that tells of no peers leaves a process alone", "[group]") {
  for (const char* variables :
       {"WORLD_SIZE=1 LOCAL_RANK=0", "LOCAL_RANK=-1 RANK=-1", "PET_NNODES=1 PET_NPROC_PER_NODE=8",
        "TF_CONFIG={}", "CLUSTER_SPEC=small", "PROCESS_ID=4711", "BATCH_TASK_INDEX=0 BATCH_TASK_COUNT=1",
        "K_MPI_JOB_ROLE=worker"}) {
    CAPTURE(variables);
    CHECK(found(variables) == "single 0/1 local 0/1 master localhost");
  }
}

TEST_CASE("a batch script that prepares WORLD_SIZE keeps its hosts, and its tasks their ranks", "[group]") {
  const Group script = discovered("SLURM_JOB_ID=7 SLURM_JOB_NODELIST=n[1-2] SLURMD_NODENAME=n1 WORLD_SIZE=4");
  CHECK(summary(script) == "slurm ?/? local ?/? master n1");
  CHECK(hostfile(script) == "n1\nn2\n");
  CHECK(found(step + "WORLD_SIZE=4") == found(step));
  CHECK(found(step + "WORLD_SIZE=4 LOCAL_RANK=1") == found(step));
}

TEST_CASE("a batch script that prepares LOCAL_RANK is not taken for Lightning", "[group]") {
  for (const char* exports : {"WORLD_SIZE=4 LOCAL_RANK=0 NODE_RANK=0 ", "WORLD_SIZE=4 LOCAL_RANK=0 "}) {
    CAPTURE(exports);
    const std::string script = cat({exports, "SLURM_JOB_ID=7 SLURM_JOB_NODELIST=n[1-2] SLURMD_NODENAME=n1 "});
    CHECK(found(script) == "slurm ?/? local ?/? master n1");
    CHECK(hostfile(discovered(script)) == "n1\nn2\n");
    CHECK(found(script + "PMI_SIZE=2 PMI_RANK=0 MPI_LOCALRANKID=0") == "mpich 0/2 local 0/? master ?");
    CHECK(found(script + "PMI_SIZE=2 PMI_RANK=1 MPI_LOCALRANKID=1") == "mpich 1/2 local 1/? master ?");
  }
  CHECK(found("WORLD_SIZE=4 LOCAL_RANK=0 NODE_RANK=0") == "lightning 0/4 local 0/? master ?");
}

TEST_CASE("children without RANK get it where it follows, and never their parent's", "[group]") {
  CHECK(found("LOCAL_RANK=1 NODE_RANK=0 WORLD_SIZE=2 MASTER_ADDR=127.0.0.1") ==
        "lightning 1/2 local 1/? master 127.0.0.1");
  CHECK(found("LOCAL_RANK=1 NODE_RANK=1 WORLD_SIZE=8 LOCAL_WORLD_SIZE=4 GROUP_WORLD_SIZE=2") ==
        "lightning 5/8 local 1/4 master ?");
  CHECK(found(lws_pod + "LOCAL_RANK=0 WORLD_SIZE=8") == "lightning ?/? local 0/? master ?");
  CHECK(found(tf_config("worker", 0) + "LOCAL_RANK=3") == "lightning ?/? local 3/? master ?");
  CHECK(found(step + "LOCAL_RANK=3") == "lightning ?/? local 3/? master ?");
}

TEST_CASE("a platform that numbers nodes is a launch around what runs on them", "[group]") {
  CHECK(found(kubeflow_pod) == "kubeflow 1/2 local 0/1 master j-node-0-0.j");
  CHECK(discovered(kubeflow_pod).master_port() == 29500);
  CHECK(found(kubeflow_pod + "RANK=1 WORLD_SIZE=16") == found(kubeflow_pod));
  CHECK(found(kubeflow_pod + "PET_NNODES=2:2") == found(kubeflow_pod));
  CHECK(found(lws_pod) == "lws 1/2 local 0/1 master l-0.l.ns");
  CHECK(discovered(lws_pod).master_port().value() ==
        discovered(lws_pod + "LWS_WORKER_INDEX=0").master_port());
  for (const std::string& pod : {kubeflow_pod, lws_pod}) {
    CHECK(discovered(pod).node_index() == 1);
    CHECK(discovered(pod).node_count() == 2);
    CHECK(found(pod + "RANK=1 WORLD_SIZE=16 LOCAL_RANK=1 TORCHELASTIC_RUN_ID=x") ==
          "torchrun 1/16 local 1/? master ?");
    CHECK(found(pod + "RANK=9 WORLD_SIZE=16 LOCAL_RANK=1") == "torchrun 9/16 local 1/? master ?");
    CHECK(found(pod + "RANK=9 WORLD_SIZE=16") == "torchrun 9/16 local ?/? master ?");
    CHECK_FAILS(found(pod + "RANK=7 WORLD_SIZE=16"), InputError, "contradict");
    CHECK(found(pod + mpirun_rank) == "openmpi 5/8 local 1/? master ?");
    CHECK_FAILS(found(pod + "RANK=0 WORLD_SIZE=1"), InputError, "contradict");
  }
  CHECK_FAILS(found(kubeflow_pod + "PET_NNODES=two"), InputError, "PET_NNODES: expected a whole number");
}

TEST_CASE("torch's variables fit a launcher that tells no size", "[group]") {
  CHECK(discovered("ALPS_APP_PE=3 RANK=13 LOCAL_RANK=1 WORLD_SIZE=16").rank() == 13);
  CHECK(discovered("ALPS_APP_PE=0 RANK=1 LOCAL_RANK=1 WORLD_SIZE=16").rank() == 1);
  CHECK_FAILS(found("ALPS_APP_PE=3 RANK=0 LOCAL_RANK=0 WORLD_SIZE=16"), InputError, "contradict");
  CHECK(discovered("PBS_TASKNUM=3 PBS_VNODENUM=8 RANK=1 WORLD_SIZE=2").rank() == 1);
}

TEST_CASE("Azure ML's and Ray's NODE_RANK is the node index", "[group]") {
  CHECK(discovered("RANK=5 WORLD_SIZE=8 LOCAL_RANK=1 NODE_RANK=1").node_index() == 1);
}

TEST_CASE("JAX's variables are read, and yield only to a launcher that they do not split", "[group]") {
  CHECK(found(jax_pod) == "jax 2/4 local ?/? master j-node-0-0.j");
  CHECK(export_lines(jax_variables(discovered(jax_pod))) ==
        "export JAX_PROCESS_ID=2\nexport JAX_NUM_PROCESSES=4\nexport "
        "JAX_COORDINATOR_ADDRESS=j-node-0-0.j:29500\n");
  CHECK(discovered("PROCESS_ID=1 NUM_PROCESSES=2 COORDINATOR_ADDRESS=w-0 COORDINATOR_PORT=6666")
            .master_endpoint() == Endpoint{"w-0", 6666});
  CHECK(found(step + jax_pod) == found(step));
  CHECK(found(step + "JAX_PROCESS_ID=7 JAX_NUM_PROCESSES=8") == "jax 7/8 local ?/? master ?");
  CHECK_FAILS(found(step + "JAX_PROCESS_ID=0 JAX_NUM_PROCESSES=8"), InputError, "contradict");
  CHECK_FAILS(found(lws_pod + "JAX_PROCESS_ID=0 JAX_NUM_PROCESSES=2"), InputError, "contradict");
  CHECK(found(mpirun_rank + jax_pod + "JAX_PROCESS_ID=5 JAX_NUM_PROCESSES=8") ==
        "openmpi 5/8 local 1/? master j-node-0-0.j");
  CHECK_FAILS(found(jax_pod + "JAX_COORDINATOR_ADDRESS=a:b"), InputError,
              "JAX_COORDINATOR_ADDRESS: expected host:port");
}

TEST_CASE("a TF_CONFIG's chief and workers are the ranks", "[group]") {
  const Group worker = discovered(tf_config("worker", 1));
  CHECK(summary(worker) == "tensorflow 2/3 local 1/2 master a");
  CHECK(worker.master_port() == 2222);
  CHECK(listed(worker.hosts()) == "a:1 b:2");
  CHECK(cat({"TF_CONFIG=", tensorflow_variables(worker).at(0).value, " "}) == tf_config("worker", 1));
  CHECK(discovered(tf_config("chief", 0)).is_master());
  CHECK_FAILS(discovered(tf_config("ps", 0)).rank(), NoAnswerError, "the type \"ps\"");
  CHECK(found(tf_config("worker", 0) + mpirun_rank) == "openmpi 5/8 local 1/? master ?");
  CHECK(found(tf_config("worker", 0) + "RANK=0 WORLD_SIZE=3") == "torchrun 0/3 local ?/? master ?");
  CHECK_FAILS(found(tf_config("worker", 2)), InputError,
              "TF_CONFIG: task.index: expected an index among the 2");
  CHECK_FAILS(found(replaced(tf_config("worker", 0), "b:2", "b")), InputError,
              "cluster.worker[1]: expected host:port");
  CHECK_FAILS(found("TF_CONFIG={cluster"), InputError, "TF_CONFIG");
  CHECK_FAILS(discover_core(environment(tf_config("worker", 1))).rank(), NoAnswerError, "needs a JSON");
  CHECK(discover_core(environment(step + tf_config("worker", 1))).rank() == 3);
}

TEST_CASE("Vertex AI's first two pools are the ranks", "[group]") {
  const std::string spec =
      R"(CLUSTER_SPEC={"cluster":{"workerpool0":["h:2222"],"workerpool1":["a:2222","b:2222"],"workerpool2":["p:2222"]},"task":{"type":"workerpool1","index":1}})";
  CHECK(found(spec) == "vertex 2/3 local 0/1 master h");
  CHECK_FALSE(discovered(replaced(spec, R"("type":"workerpool1")", R"("type":"workerpool2")")).known_rank());
}

TEST_CASE("SageMaker's variables and its file tell the same", "[group]") {
  const Folder folder;
  const std::string hosts = R"(["algo-1","algo-10","algo-2"])";
  const std::string config = R"({"current_host":"algo-2","hosts":)" + hosts + "}";
  const std::string variables = "SM_CURRENT_HOST=algo-2 SM_HOSTS=" + hosts;
  const std::string file = "SM_INPUT_CONFIG_DIR=" + folder.path();
  CHECK(discovered(file).source() == "single");
  folder.write("resourceconfig.json", config);
  for (const std::string& form : {variables, "SM_RESOURCE_CONFIG=" + config, file}) {
    CAPTURE(form);
    CHECK(found(form) == "sagemaker 2/3 local 0/1 master algo-1");
    CHECK(discovered(form).master_port().value() ==
          discovered(variables + " SM_CURRENT_HOST=algo-1").master_port());
    CHECK(listed(discovered(mpirun_rank + form).allocation().hosts) == "algo-1:1 algo-10:1 algo-2:1");
    CHECK_FAILS(discover_core(environment(form)).rank(), NoAnswerError, "needs a JSON");
  }
  CHECK_FAILS(found(variables + " SM_CURRENT_HOST=algo-3"), InputError, "\"algo-3\", to be listed once");
  folder.write("resourceconfig.json", R"({"hosts": []})");
  CHECK_FAILS(found(file), InputError, "resourceconfig.json: no value for the required key \"current_host\"");

  const std::string mixed =
      variables +
      R"( SM_DISTRIBUTION_INSTANCE_GROUPS=["gpu"] SM_INSTANCE_GROUPS_DICT={"cpu":{"instance_group_name":"cpu","hosts":["algo-1"]},)"
      R"("gpu":{"instance_group_name":"gpu","hosts":["algo-2","algo-10"]}} )";
  CHECK(found(mixed) == "sagemaker 0/2 local 0/1 master algo-2");
  CHECK_FAILS(discovered(mixed + "SM_CURRENT_HOST=algo-1").rank(), NoAnswerError, "algo-1 is in none of");
}

TEST_CASE("AWS Batch's main node is rank 0, whatever its index", "[group]") {
  const auto node = [](int index) {
    const std::string variables =
        cat({"AWS_BATCH_JOB_NUM_NODES=3 AWS_BATCH_JOB_MAIN_NODE_INDEX=1 AWS_BATCH_JOB_ID=ab#", index,
             " AWS_BATCH_JOB_NODE_INDEX=", index,
             index == 1 ? "" : " AWS_BATCH_JOB_MAIN_NODE_PRIVATE_IPV4_ADDRESS=192.0.2.7"});
    return discover(environment(variables).set_host_name(cat({"host", index})));
  };
  CHECK(summary(node(1)) == "aws-batch 0/3 local 0/1 master host1");
  CHECK(summary(node(0)) == "aws-batch 1/3 local 0/1 master 192.0.2.7");
  CHECK(summary(node(2)) == "aws-batch 2/3 local 0/1 master 192.0.2.7");
  CHECK(node(0).master_port().value() == node(1).master_port());
}

TEST_CASE("SkyPilot lists its nodes", "[group]") {
  const auto group = [](std::string_view variables) { return discover(environment(variables, ";")); };
  const std::string task =
      "SKYPILOT_NODE_RANK=1;SKYPILOT_NUM_NODES=2;SKYPILOT_NODE_IPS=192.0.2.9\n192.0.2.1\n";
  CHECK(summary(group(task)) == "skypilot 1/2 local 0/1 master 192.0.2.9");
  CHECK(group(task).self().address() == "192.0.2.1");
  CHECK(summary(group("SKYPILOT_SETUP_NODE_RANK=1;SKYPILOT_SETUP_NODE_IPS=192.0.2.9\n192.0.2.1")) ==
        summary(group(task)));
  CHECK_FAILS(group(task + ";SKYPILOT_NUM_NODES=3"), InputError,
              "SKYPILOT_NUM_NODES is 3, which does not fit");
}

}  // namespace
}  // namespace test
