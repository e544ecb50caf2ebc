// Real frameworks, set up by nothing but `jobmeta exec`.
#include "cluster/cluster.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// How often each line was printed by a job that runs `command` under `launcher`.
std::map<std::string, int> framework_output(const std::string& request, const std::string& launcher,
                                            const std::string& framework, Command command) {
  command.insert(command.begin(), {program("jobmeta"), "exec", "--for", framework, "--"});
  return tally(output_of(built_in("slurm"), settings(request + " launcher=" + launcher), command));
}

constexpr std::string_view torch_sum = R"(
import torch, torch.distributed as dist
dist.init_process_group("gloo")
total = torch.tensor([dist.get_rank() + 1])
dist.all_reduce(total)
print(f"sum {int(total)}\n", end="")
)";

const std::map<std::string, int> four_sums{{"sum 10", 4}};

TEST_CASE("PyTorch completes an all-reduce under each launcher", "[torch]") {
  const WorkFolder folder;
  const std::string script = folder.write("sum.py", torch_sum);
  for (const char* launcher : {"srun", "mpirun.openmpi", "mpiexec.mpich"}) {
    CAPTURE(launcher);
    CHECK(framework_output("nodes=2 mpi=4", launcher, "torch", {"/usr/bin/python3", script}) == four_sums);
  }
}

TEST_CASE("one torchrun on each node makes one job", "[torch]") {
  const WorkFolder folder;
  // Debian's torchrun fails under Python 3.11 unless -r and -t are given, and with them it labels each line.
  const Command torchrun{
      "sh", "-c",
      "/usr/bin/python3 -m torch.distributed.run -r 1 -t 1 --nproc_per_node 2 $0 | sed 's/.*]://'",
      folder.write("sum.py", torch_sum)};
  for (const char* launcher : {"srun", "mpirun.openmpi"}) {
    CAPTURE(launcher);
    CHECK(framework_output("nodes=2 mpi_per_node=1", launcher, "torchrun", torchrun) == four_sums);
  }
}

TEST_CASE("JAX completes an all-gather under each launcher", "[torch]") {
  const std::optional<std::string> python = Environment::current().get("JOBMETA_JAX_PYTHON");
  if (!python) {
    WARN("skipping JAX: JOBMETA_JAX_PYTHON is not set");
    return;
  }
  const WorkFolder folder;
  const std::string script = folder.write("sum.py", R"(
import os, jax
from jax.experimental import multihost_utils
jax.distributed.initialize(num_processes=int(os.environ["JAX_NUM_PROCESSES"]),
                           process_id=int(os.environ["JAX_PROCESS_ID"]))
total = multihost_utils.process_allgather(jax.process_index() + 1).sum()
with open(f"sum.{jax.process_index()}", "w") as result:
    result.write(str(total))
)");
  for (const char* launcher : {"srun", "mpirun.openmpi", "mpiexec.mpich"}) {
    CAPTURE(launcher);
    framework_output("nodes=2 mpi=4", launcher, "jax", {*python, script});
    CHECK(bash(folder, "cat sum.[0-9]; rm sum.[0-9]").output == "10101010");
  }
}

}  // namespace
}  // namespace test
