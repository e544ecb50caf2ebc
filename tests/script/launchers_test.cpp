#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

std::string last_line(const Computer& machine, const Settings& given, const Command& command = {"./a"}) {
  return split(machine.script(given, command)).back();
}

std::string last_line(const char* machine, std::string_view words, const Command& command = {"./a"}) {
  return last_line(built_in(machine), settings_in(words), command);
}

TEST_CASE("the launch line agrees with the directives", "[script]") {
  CHECK(last_line("slurm", "mpi=2 omp=8") == "srun --ntasks=2 --cpus-per-task=8 ./a");
  CHECK(last_line("slurm", "mpi=2 omp=2 cores_per_task=7") == "srun --ntasks=2 --cpus-per-task=7 ./a");
  CHECK(last_line("slurm", "mpi_plugin=pmix") ==
        "srun --ntasks=1 --cpus-per-task=1 --nodes=1 --mpi=pmix ./a");
  CHECK(last_line("slurm", "mpi=2 gpus_per_task=2") ==
        "srun --ntasks=2 --cpus-per-task=1 --gpus-per-task=2 ./a");
  CHECK(last_line("slurm", "gpus_per_node=2") == "srun --ntasks=1 --cpus-per-task=1 --nodes=1 ./a");
  CHECK(last_line("slurm", "mpi=2 launcher=/opt/mpiexec") == "/opt/mpiexec -n 2 ./a");
  CHECK(last_line("slurm", "mpi=2 launcher=none") == "./a");
  CHECK(last_line("flux", "mpi=4 nodes=2 gpus_per_node=4") == "flux run -n 4 -c 1 -N 2 -g 2 ./a");
  CHECK(last_line("lsf", "mpi=4") == "mpirun -n 4 ./a");
  CHECK(last_line("pbspro", "omp=4") == "./a");
  CHECK(last_line("lsf", "mpi=2", {"./a", ":", "b"}) == "mpirun -n 2 sh -c 'exec ./a : b'");
  CHECK_FAILS(last_line("slurm", "mpi_plugin=pmix launcher=mpirun"), ValueError, "is for srun");
  CHECK_FAILS(last_line("slurm", "mpi=4 launcher="), ValueError, "found empty text");
  CHECK_FAILS(last_line("slurm", "", {"-n9"}), ValueError, "expected a program");
  CHECK_FAILS(last_line("flux", "", {"echo", "{{id}}"}), ValueError, "would expand");
  CHECK_FAILS(last_line("slurm", "mpi=4 launcher_options=-n2"), ValueError,
              "--ntasks=4, but its own options say \"2\"");
  CHECK_FAILS(last_line("slurm", "mpi=4;launcher=srun -c 2"), ValueError,
              "gives the launcher --cpus-per-task=1");
  CHECK_FAILS(last_line("slurm", "mpi=4 nodes=2 launcher_options=--ntasks-per-node=1"), ValueError,
              "--ntasks-per-node=2");
  CHECK(last_line("lsf", "mpi=4;launcher=jsrun -a 1 -c 7") == "jsrun -n 4 -a 1 -c 7 ./a");
  CHECK(last_line("flux", "launcher=flux -v run;") == "flux -v run -n 1 -c 1 -N 1 ./a");
}

TEST_CASE("each kind of launcher gets its own options", "[script]") {
  const std::string job = "mpi=8 nodes=2 omp=4 ";
  CHECK(
      last_line("pbspro", job + "launcher_kind=openmpi env.A=1") ==
      "mpirun -n 8 --hostfile \"$PBS_NODEFILE\" --map-by seq --bind-to none -x OMP_NUM_THREADS -x A -x PATH "
      "${LD_LIBRARY_PATH:+-x LD_LIBRARY_PATH} ./a");
  CHECK(last_line("pbspro", job + "launcher_kind=hydra") ==
        "mpiexec -n 8 -machinefile \"$PBS_NODEFILE\" ./a");
  CHECK(last_line("pbspro", job + "launcher_kind=pals") ==
        "mpiexec -n 8 --ppn 4 --depth 4 --cpu-bind depth ./a");
  CHECK(last_line("pbspro", job + "launcher=aprun") == "aprun -n 8 -N 4 -d 4 -cc depth ./a");
  CHECK(last_line("lsf", job + "launcher=jsrun gpus_per_task=1") ==
        "jsrun -n 8 -r 4 -a 1 -c 4 -g 1 -b rs ./a");
  CHECK(last_line("pbspro", "mpi=9 mpi_per_node=4 launcher_kind=pals") == "mpiexec -n 9 --ppn 4 ./a");
  CHECK_HAS(asked("pbspro", "mpi=9 mpi_per_node=4 launcher_kind=pals"),
            "select=2:ncpus=4:mpiprocs=4:ompthreads=1+1:ncpus=1:");
  CHECK_HAS(last_line("pbspro", job + "launcher=mpirun.openmpi"), "--map-by seq");
  CHECK_HAS(built_in("pbspro").script(settings(job), {"./a"}),
            "PALS_PPN=4 PALS_DEPTH=4 PALS_CPU_BIND=depth \\\n");
  CHECK_FAILS(last_line("pbspro", "mpi=5 nodes=4 launcher_kind=pals"), ValueError,
              "fills every node but the last");
  CHECK_FAILS(last_line("lsf", job + "launcher=jsrun gpus_per_node=3"), ValueError, "set gpus_per_task");
  CHECK_FAILS(last_line("pbspro", job + "launcher_kind=openmp"), ValueError, "did you mean \"openmpi\"");
  CHECK_FAILS(last_line("pbspro", job + "launcher=pbsdsh"), ValueError, "succeeds when they fail");
}

TEST_CASE("a caller's own placement or binding is left alone", "[script]") {
  const auto script = [](const std::string& options) {
    return built_in("pbspro").script({{"mpi", 4}, {"omp", 2}, {"launcher_options", options}}, {"./a"});
  };
  CHECK_FALSE(contains(script("--map-by ppr:2:node:PE=2"), "=seq"));
  CHECK_FALSE(contains(script("--map-by ppr:2:node:PE=2"), "=none"));
  CHECK_FALSE(contains(script("--bind-to numa"), "=none"));
  CHECK_FALSE(contains(script("--hostfile mine"), "PBS_NODEFILE"));
  CHECK_FALSE(contains(script("-x A"), "mca_base_env_list"));
  CHECK_HAS(script("-x A"), "-x OMP_NUM_THREADS");
}

TEST_CASE("the counts go to the launcher, and only to one that is known", "[script]") {
  for (const std::string launcher : {"gerun", "mpibind", "ibrun -o 0"}) {
    CHECK(last_line("pbspro", "mpi=4;launcher=" + launcher) == launcher + " ./a");
  }
  CHECK(last_line("slurm", "mpi=2;launcher=srun singularity exec -c x.sif") ==
        "srun --ntasks=2 --cpus-per-task=1 singularity exec -c x.sif ./a");
  CHECK(last_line("slurm", "mpi=2;launcher=time srun -l;launcher_options=-u;wrapper=./pick gpu") ==
        "time srun -l --ntasks=2 --cpus-per-task=1 -u ./pick gpu ./a");
  CHECK(last_line("slurm", "mpi=2 launcher=site-mpi launcher_kind=mpirun") == "site-mpi -n 2 ./a");
  CHECK(last_line("pbspro", "launcher_options=-v") == "mpirun -n 1 -v ./a");
  CHECK(last_line("pbspro", "wrapper=$a") == "'$a' ./a");
  CHECK_FAILS(last_line("slurm", "launcher=none launcher_options=-v"), ValueError,
              "no launcher to take them");

  const Computer site =
      parse_computer<Yaml>("{scheduler: pbspro, resources: {launcher_kind: pals, launcher_options: -l}}");
  CHECK(last_line(site, settings("mpi=4 nodes=2 launcher_options=-v")) == "mpiexec -n 4 --ppn 2 -l -v ./a");
  CHECK(last_line(site, settings("mpi=4 nodes=2 launcher=mpirun")) == "mpirun -n 4 --ppn 2 -l ./a");
  CHECK(last_line(site, settings("mpi=4 nodes=2 launcher=mpibind")) == "mpibind ./a");
}

TEST_CASE("a launcher that is marked as code is written as it is", "[script]") {
  const auto line = [](const DynamicValue& launcher) {
    return last_line(built_in("slurm"), {{"mpi", 2}, {"launcher", launcher}});
  };
  CHECK(line(raw("$MPIRUN -x \"$A\"")) == "$MPIRUN -x \"$A\" ./a");
  CHECK(line(raw("A=1 \"$BIN/srun\"")) == "A=1 \"$BIN/srun\" --ntasks=2 --cpus-per-task=1 ./a");
  CHECK(line("$MPIRUN") == "'$MPIRUN' ./a");
  CHECK(line(concat_basic(raw("$MPIRUN --tag "), "a;b")) == "$MPIRUN --tag 'a;b' ./a");
  CHECK_FAILS(line(raw("srun # fast")), ValueError, "the command would be lost");
}

TEST_CASE("srun takes a count that a site respells from the job", "[script]") {
  const auto line = [](const std::string& resources) {
    return last_line(parse_computer<Yaml>("{scheduler: slurm, resources: " + resources + "}"),
                     settings("mpi=4 nodes=2 omp=3"));
  };
  const std::string inherited = "${SLURM_CPUS_PER_TASK:+--cpus-per-task=$SLURM_CPUS_PER_TASK}";
  CHECK(line("{omp: {hidden: true}, cpus: {flag: cpus-per-task, default: '{2 * omp}'}}") ==
        "srun --ntasks=4 " + inherited + " --nodes=2 ./a");
  CHECK(line("{omp: {hidden: true}}") == "srun --ntasks=4 --cpus-per-task=3 --nodes=2 ./a");
  CHECK(line("{mpi: {flag: ntasks-per-node}, mpi_per_node: {hidden: true}}") == "srun --cpus-per-task=3 ./a");
  CHECK(line("{mpi: {hidden: true}, all: {flag: ntasks, default: 9}}") == "srun --cpus-per-task=3 ./a");
  CHECK(line("{mpi: {hidden: true}, nodes: {hidden: true}}") == "srun --ntasks=4 --cpus-per-task=3 ./a");
}

TEST_CASE("mpirun gets a line for each task, whatever the scheduler's file counts", "[script]") {
  const Folder folder;
  folder.write("mpirun", "#!/bin/sh\nxargs <\"$4\"");  // mpirun -n T -machinefile FILE
  const auto outcome = [&](const Computer& machine, const char* request, const std::string& node_file) {
    folder.write("nodes", node_file);
    folder.write("job", machine.script(settings(request), {"./a"}));
    return bash(folder,
                "PATH=.:$PATH PBS_O_WORKDIR=. LS_SUBCWD=. PBS_NODEFILE=nodes PE_HOSTFILE=nodes "
                "LSB_DJOB_HOSTFILE=nodes NHOSTS=2 ./job");
  };
  const std::string cores = "a\na\na\na\nb\nb\nb\nb\n";
  CHECK(outcome(built_in("torque"), "mpi=3 nodes=2 omp=2", cores).checked() == "a a b\n");
  CHECK(outcome(built_in("lsf"), "mpi=3 nodes=2 omp=2", cores).checked() == "a a b\n");
  CHECK(outcome(built_in("lsf"), "mpi=4 omp=2 book_by=cores", cores).checked() == "a a b b\n");
  CHECK(outcome(built_in("pbspro"), "mpi=3 nodes=2 select=false", cores).checked() == "a a b\n");
  CHECK_HAS(outcome(built_in("pbspro"), "mpi=3 nodes=3 select=false", cores).errors, "no room for 3 task(s)");

  const Computer sge = built_in("sge");
  CHECK(outcome(sge, "mpi=3 omp=2", "a 3 q@a\nb 2 q@b\na 1 r@a\n").checked() == "a b a\n");
  CHECK_HAS(outcome(sge, "mpi=5 omp=40", "a 128 q@a\nb 72 q@b\n").errors, "spread the 40 cores of a task");
  CHECK_HAS(outcome(sge, "omp=2", "a 1 q@a\nb 1 q@b\n").errors, "spread the 2 cores of a task");
  CHECK_HAS(outcome(sge, "mpi=4 nodes=2 parallel_environment=p", "a 3 q@a\nb 1 q@b\n").errors,
            "more than 2 slots on one node");
}

}  // namespace
}  // namespace test
