#include <algorithm>

#include "cluster/cluster.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// One way to start four ranks, and the probe that is built for it.
struct RankLaunch {
  std::string command;
  std::string probe;
};

/// An MPI, and the probe that it can start.
struct InstalledMpi {
  std::string launcher;
  std::string probe;
  std::string setup{};  ///< Shell code that chooses it.

  bool is_hydra() const { return probe == "probe.mpich"; }
};

/// Debian's two, and those in JOBMETA_MPI_PREFIXES. Open MPI 5 runs a program that was built for version 4.
std::vector<InstalledMpi> installed_mpis() {
  std::vector<InstalledMpi> all{{"mpiexec.mpich", "probe.mpich"}, {"mpirun.openmpi", "probe.openmpi"}};
  const std::string prefixes = Environment::current().get("JOBMETA_MPI_PREFIXES").value_or("");
  if (prefixes.empty()) WARN("skipping other MPIs, such as Open MPI 5: JOBMETA_MPI_PREFIXES is not set");
  for (const std::string& prefix : split(prefixes, ":")) {
    const bool is_open_mpi = std::filesystem::exists(prefix + "/bin/ompi_info");
    all.push_back({prefix + "/bin/mpirun", is_open_mpi ? "probe.openmpi" : "probe.mpich",
                   cat({"export PATH=", prefix, "/bin:$PATH"})});
    if (is_open_mpi) all.back().setup += cat({" LD_LIBRARY_PATH=", prefix, "/lib"});
  }
  return all;
}

/// Launches in a Slurm job on node01 to node03 that put two ranks on each of two nodes, and rank 0 not on
/// node01. Slurm's own PMIx is unreliable, for MPI too, in a step that leaves out the job's first node.
std::vector<RankLaunch> launches_off_the_first_host() {
  std::vector<RankLaunch> launches{
      {"srun -K --mpi=pmi2 -n4 -m arbitrary -w node02,node02,node01,node01", "probe.mpich"},
      {"srun -K --mpi=pmix -n4 -m arbitrary -w node02,node02,node01,node01", "probe.openmpi"}};
  for (const InstalledMpi& mpi : installed_mpis()) {
    const char* hosts = mpi.is_hydra() ? " -hosts node02,node03 -ppn 2" : " --host node03:2,node02:2";
    launches.push_back({cat({mpi.launcher, hosts, " -n 4"}), mpi.probe});
  }
  return launches;
}

ProgramResult on_three_nodes(const std::string& code) {
  const Folder folder;
  folder.write("job.sh", "#!/bin/bash\n" + code + "\n");
  return bash(folder, "salloc -Q -t2 -N3 --ntasks-per-node=2 -w node[01-03] ./job.sh");
}

Strings sorted_lines(const std::string& output) {
  Strings lines = split(output);
  std::sort(lines.begin(), lines.end());
  return lines;
}

/// Checks what `probe torch` printed on two ranks on each of two nodes, and returns rank 0's host.
std::string master_of_four(const std::string& output) {
  CAPTURE(output);
  const Strings lines = sorted_lines(output);
  REQUIRE(lines.size() == 4);
  std::string first = split(lines[0], " ").at(2);
  const std::string second = split(lines[2], " ").at(2);
  CHECK(first != second);
  CHECK(lines == Strings{cat({"0 0/2 ", first, " ", first}), cat({"1 1/2 ", first, " ", first}),
                         cat({"2 0/2 ", second, " ", first}), cat({"3 1/2 ", second, " ", first})});
  return first;
}

TEST_CASE("exec finds rank 0 under each launcher, and MPI still starts", "[slurm]") {
  for (const auto& [launch, probe] : launches_off_the_first_host()) {
    CAPTURE(launch);
    const std::string command = cat({launch, " jobmeta exec --for torch -- ", probe, " torch agree mpi"});
    CHECK(master_of_four(on_three_nodes(command).checked()) != "node01");
  }
}

/// Runs no MPI. It reads the settings again, and its rank 0 is still at work when the others have ended.
constexpr std::string_view plain_program =
    R"sh( jobmeta exec --for torch -- sh -c 'jobmeta env --for torch >/dev/null || exit; [ $RANK != 0 ] || sleep 0.3; echo $RANK')sh";

TEST_CASE("exec runs a program without MPI under each launcher", "[slurm]") {
  for (const RankLaunch& launch : launches_off_the_first_host()) {
    CAPTURE(launch.command);
    CHECK(sorted_lines(on_three_nodes(cat({launch.command, plain_program})).checked()) ==
          Strings{"0", "1", "2", "3"});
  }
}

TEST_CASE("exec runs a program without MPI under Flux, also twice in a task", "[flux]") {
  const Folder folder;
  folder.write("twice", cat({"#!/bin/sh\njobmeta exec --for torch -- true && exec", plain_program}));
  const ProgramResult result = bash(folder, "flux run -t1m -N2 -n4 ./twice");
  CHECK(sorted_lines(result.checked()) == Strings{"0", "1", "2", "3"});
  CHECK(result.errors.empty());
}

TEST_CASE("no rank starts torchrun if others share a node", "[slurm]") {
  const ProgramResult result = on_three_nodes(
      "MASTER_ADDR=node01 MASTER_PORT=29500 mpiexec.mpich -hosts node01,node02 -ppn 2 -n 3 "
      "jobmeta exec --for torchrun -- echo started");
  CHECK_FALSE(contains(result.output, "started"));
  CHECK_HAS(result.errors, "some of these 3 tasks share a node");
}

TEST_CASE("a program exchanges bytes through each launcher, also after exec", "[slurm]") {
  for (const auto& [launch, probe] : launches_off_the_first_host()) {
    CAPTURE(launch);
    CHECK_NOTHROW(on_three_nodes(cat({launch, " jobmeta exec -- ", probe, " launcher"})).checked());
  }
}

TEST_CASE("while a program's own exchange is open, MPI starts or fails aloud", "[slurm]") {
  for (const auto& [launch, probe] : launches_off_the_first_host()) {
    if (contains(launch, "pmi2")) continue;  // Slurm reports the second greeting, and never answers it.
    const ProgramResult result = on_three_nodes(cat({launch, " ", probe, " both"}));
    CAPTURE(launch, result.errors);
    const bool is_debians = !launch.starts_with('/');
    CHECK((result.ok() || (!is_debians && contains(result.errors, "MPI_Init"))));
  }
}

TEST_CASE("after --ask, MPI starts or the command has said that it cannot", "[slurm]") {
  for (const auto& [launch, probe] : launches_off_the_first_host()) {
    CAPTURE(launch);
    const ProgramResult result = on_three_nodes(cat(
        {launch, R"sh( sh -c 'eval "$(jobmeta env --ask --for torch)"; exec )sh", probe, " torch agree'"}));
    INFO(result.errors);
    const bool is_served_once = probe == "probe.mpich";
    CHECK(result.ok() == !is_served_once);
    CHECK(contains(result.errors, "MPI cannot start in these tasks") == is_served_once);
  }
}

TEST_CASE("under Hydra, exec's program ends as it would without exec", "[slurm]") {
  const Folder folder;
  const std::string launch = "mpiexec.mpich -n 2 jobmeta exec --for torch -- ";
  // Rank 1 outlives rank 0, and would be killed if Hydra missed a farewell.
  folder.write("outlive", R"sh(#!/bin/bash
trap '' USR1; kill -USR1 0
if [[ $RANK == 0 ]]; then echo $$ >pid; exit; fi
until [[ -s pid && ! -e /proc/$(<pid)/cwd ]]; do sleep 0.05; done
sleep 0.3; echo alive)sh");
  CHECK(bash(folder, launch + "./outlive").checked() == "alive\n");
  CHECK_HAS(bash(folder, launch + "probe.mpich late").errors, "did not all answer within 100 ms");
}

TEST_CASE("a task that asks alone gives up, and one task's fault reaches all", "[slurm]") {
  const Folder folder;
  folder.write("alone", R"sh(#!/bin/bash
[[ $SLURM_PROCID != 0 ]] || { jobmeta group --ask --timeout 1 2>error; touch over; }
until [[ -e over ]]; do sleep 0.05; done)sh");
  for (const char* plugin : {"pmi2", "pmix"}) {
    CAPTURE(plugin);
    const std::string srun = cat({"srun -t2 -n2 -m arbitrary -w node02,node01 --mpi=", plugin});
    bash(folder, "rm -f over error; " + srun + " ./alone");
    CHECK_HAS(read(folder / "error"), "did not all answer within 1 s");
  }
  const ProgramResult result = bash(
      folder,
      "mpiexec.mpich -n 1 jobmeta exec -- true : -n 1 -env JOBMETA_USE_MASTER_PORT x jobmeta exec -- true");
  CHECK_HAS(result.errors, "jobmeta: rank 1: JOBMETA_USE_MASTER_PORT: expected a port");
}

TEST_CASE("a master that only mpirun's own host was told of does not split the launch", "[slurm]") {
  // Each task decides from its own variables whether to ask.
  const std::string exec = "jobmeta exec --for torch -- probe.openmpi torch";
  const ProgramResult result =
      on_three_nodes(cat({"mpirun.openmpi --host node01:2 -n 2 -x JOBMETA_USE_MASTER_ADDR=node01 ", exec,
                          " : --host node02:2 -n 2 ", exec}));
  CHECK(master_of_four(result.checked()) == "node01");
}

/// Stands in for $MPIRUN, and has it place rank 0 on the host that does not run the script.
constexpr std::string_view reversing_launcher = R"sh(#!/bin/bash
words=()
while (($#)); do
  case $1 in
    --hostfile | -machinefile | --map-by) shift ;;
    *) words+=("$1") ;;
  esac
  shift
done
{ $HOSTS </dev/null | grep -vx "$(hostname)"; hostname; } | sed p >reversed
exec $MPIRUN $PLACE "${words[@]}")sh";

/// How to submit `exec --for torch` to one scheduler, for two ranks on each of two nodes.
struct ExecSite {
  std::string scheduler;
  std::string request = "nodes=2 mpi=4";
  std::string hosts = program("jobmeta") + " hosts --allocation";  ///< Prints the job's hosts.
  std::vector<Settings> own_launches{};  ///< With its own launcher: as usual, and with rank 0 elsewhere.
  bool lets_hydra_reorder = true;
};

void check_exec_in_jobs(const ExecSite& site) {
  const WorkFolder folder;
  const Computer machine = built_in(site.scheduler);
  std::vector<JobId> jobs;
  std::vector<bool> is_moved;
  const auto add = [&](Settings given, const std::string& probe, const std::string& setup,
                       bool moves_rank_0) {
    const std::string name = cat({"job", jobs.size()});
    std::filesystem::create_directory(name);
    for (const Setting& each :
         settings(cat({site.request, " directory=", name, " output=", name, ".out error=", name, ".err"}))) {
      given.push_back(each);
    }
    given.push_back({"before", raw("hostname >first\n" + setup)});
    const Command command{program("jobmeta"), "exec",  "--for", "torch", "--",
                          program(probe),     "torch", "agree"};
    jobs.push_back(submit(machine, given, command));
    is_moved.push_back(moves_rank_0);
  };
  for (const Settings& own : site.own_launches)
    add(own, "probe.mpich", "", &own != &site.own_launches.front());
  const std::string reverse = folder.write("reverse", reversing_launcher);
  for (const InstalledMpi& mpi : installed_mpis()) {
    const Setting kind{"launcher_kind", mpi.is_hydra() ? "hydra" : "openmpi"};
    add({kind, {"launcher", mpi.launcher}}, mpi.probe, mpi.setup, false);
    if (mpi.is_hydra() && !site.lets_hydra_reorder) continue;
    const char* place = mpi.is_hydra() ? "-machinefile reversed" : "--hostfile reversed --map-by seq";
    add({kind, {"launcher", reverse}}, mpi.probe,
        cat({mpi.setup, "\nexport HOSTS='", site.hosts, "' MPIRUN=", mpi.launcher, " PLACE='", place, "'"}),
        true);
  }
  const std::vector<JobReport> reports = finish_all(machine, jobs);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    CAPTURE(i, read(cat({"job", i, ".err"})));
    CHECK(reports[i].state == JobState::completed);
    const std::string master = master_of_four(read(cat({"job", i, ".out"})));
    if (is_moved[i]) CHECK(master + "\n" != read(cat({"job", i, "/first"})));
  }
}

TEST_CASE("a submitted exec lets all ranks reach rank 0 on Slurm", "[slurm]") {
  // Hydra starts its proxies with srun, which sorts the hosts.
  check_exec_in_jobs(
      {.scheduler = "slurm", .own_launches = {settings("mpi_plugin=pmi2")}, .lets_hydra_reorder = false});
}

TEST_CASE("a submitted exec lets all ranks reach rank 0 on Grid Engine", "[sge]") {
  REQUIRE(
      bash(
          Folder(),
          "qconf -sp mpi | sed 's/^pe_name .*/pe_name two/; s/^allocation_rule .*/allocation_rule 2/' >pe && "
          "qconf -Ap pe && qconf -aattr queue pe_list two all.q")
          .ok());
  check_exec_in_jobs({.scheduler = "sge", .request = "nodes=2 mpi=4 parallel_environment=two"});
}

TEST_CASE("a submitted exec lets all ranks reach rank 0 on Flux", "[flux]") {
  const Settings reversed{{"launcher_options", "--taskmap=manual:[[1,1,2,1],[0,1,2,1]]"}};
  check_exec_in_jobs(
      {.scheduler = "flux", .hosts = "flux exec -r all hostname", .own_launches = {{}, reversed}});
}

TEST_CASE("a submitted exec lets all ranks reach rank 0 on OpenPBS", "[openpbs]") {
  check_exec_in_jobs({.scheduler = "pbspro"});
}

TEST_CASE("Flux serves a task again and again", "[flux]") {
  const ProgramResult result =
      bash(Folder(),
           "flux run -N2 -n4 sh -c 'jobmeta hosts --ask >/dev/null && probe.mpich launcher launcher && "
           "exec jobmeta exec --for torch -- probe.mpich torch both'");
  master_of_four(result.checked());
  CHECK(result.errors.empty());
}

}  // namespace
}  // namespace test
