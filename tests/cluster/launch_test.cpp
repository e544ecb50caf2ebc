// What is asked for is what runs: on every scheduler, under every launcher that is installed.
#include <algorithm>
#include <cstdlib>

#include "cluster/cluster.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// What the cluster that we are in has, and how many random requests it gets.
struct Site {
  std::string scheduler;
  int requests = 12;
  bool has_gpus = true;
  bool has_memory = true;
  bool has_arrays = true;
  bool has_own_launcher = false;
  int most_without_layout = 6;
};

Site this_site() {
  if (std::getenv("SLURM_CONF") != nullptr)
    return {.scheduler = "slurm", .requests = 24, .has_own_launcher = true};
  if (std::getenv("SGE_ROOT") != nullptr) return {.scheduler = "sge", .has_gpus = false};
  if (std::getenv("FLUX_URI") != nullptr)
    return {.scheduler = "flux", .has_memory = false, .has_arrays = false, .has_own_launcher = true};
  if (std::getenv("PBS_CONF_FILE") != nullptr) return {.scheduler = "pbspro"};
  return {.scheduler = "torque", .most_without_layout = 4};
}

/// The settings that choose each MPI: by its kind, and as an mpirun that could be any.
std::vector<Settings> mpi_launchers() {
  std::vector<Settings> all;
  for (const char* program : {"mpirun.openmpi", "mpiexec.mpich"}) {
    all.push_back({{"launcher", program}});
    all.push_back({{"launcher", program}, {"launcher_kind", "mpirun"}});
  }
  const char* more = std::getenv("JOBMETA_MPI_PREFIXES");
  if (more == nullptr)
    WARN("skipping other MPIs, such as Open MPI 5 and Intel MPI: JOBMETA_MPI_PREFIXES is not set");
  for (const std::string& prefix : split(more != nullptr ? more : "", ":")) {
    const Setting path{"before", raw("PATH=" + prefix + "/bin:$PATH")};
    all.push_back({path, {"launcher", "mpirun"}});
    all.push_back(
        {path, {"launcher_kind", std::filesystem::exists(prefix + "/bin/ompi_info") ? "openmpi" : "hydra"}});
  }
  return all;
}

std::vector<Settings> launchers_of(const Site& site) {
  std::vector<Settings> all = mpi_launchers();
  if (site.has_own_launcher) all.insert(all.end(), 4, Settings());
  return all;
}

Settings operator+(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Up to six cores and two GPUs on each of up to three nodes.
Settings random_request(Random& random, const Site& site) {
  const int nodes = random.between(1, 3);
  const int per_node = random.between(1, 3);
  const int tasks = random.between(nodes * (per_node - 1) + 1, nodes * per_node);
  const bool has_layout = random.chance(70);
  const int cores = random.between(1, 2);
  Settings given{{"mpi", has_layout ? std::max(tasks, nodes) : random.between(2, site.most_without_layout)}};
  if (has_layout) given.push_back({"nodes", nodes});
  if (site.scheduler == "sge") {
    // Its environments either fill one node or go round all four, a slot at a time.
    given = has_layout ? Settings{{"mpi", 4 * per_node - (cores == 1 ? random.between(0, per_node - 1) : 0)},
                                  {"nodes", 4},
                                  {"parallel_environment", "rr"}}
                       : Settings{given.front(), {"parallel_environment", "smp"}};
  }
  given = given + Settings{{"cores_per_task", cores}, {"omp", random.between(1, cores)}};
  if (site.has_memory && random.chance())
    given.push_back({has_layout && random.chance() ? "memory_per_node" : "memory_per_core",
                     site.scheduler == "sge" ? "8G" : "1G"});
  if (site.has_gpus && has_layout && per_node <= 2 && random.chance()) given.push_back({"gpus_per_task", 1});
  if (site.has_arrays && random.chance(25)) given.push_back({"array", "7-7"});
  return given;
}

/// The lines that the tasks left in a folder.
Strings notes_in(const std::string& folder) {
  Strings lines;
  for (const auto& file : std::filesystem::directory_iterator(folder)) lines.push_back(read(file.path()));
  return lines;
}

std::multiset<std::int64_t> tasks_on_hosts(const Strings& notes) {
  std::map<std::string, std::int64_t> by_host;
  for (const std::string& note : notes) ++by_host[note.substr(0, note.find(' '))];
  std::multiset<std::int64_t> counts;
  for (const auto& [host, count] : by_host) counts.insert(count);
  return counts;
}

struct Submitted {
  Settings given;
  std::string folder;
  std::string script;
};

/// Submits a job that runs in a new folder, with its output beside that.
template <class Work>
void submit_in_folder(const Computer& machine, const Settings& request, const Work& work,
                      std::vector<Submitted>& all, std::vector<JobId>& jobs) {
  const std::string folder = cat({"job", all.size()});
  std::filesystem::create_directory(folder);
  const Settings given =
      request + Settings{{"directory", folder}, {"output", folder + ".log"}, {"error", folder + ".log"}};
  all.push_back({given, folder, machine.script(given, work)});
  jobs.push_back(submit(machine, given, work));
}

std::string log_of(const JobReport& report) {
  return report.output && std::filesystem::exists(*report.output) ? read(*report.output) : report.words;
}

TEST_CASE("random requests run with each task on its node and with its variables", "[launch]") {
  const WorkFolder work;
  const Site site = this_site();
  const Computer machine = built_in(site.scheduler);
  const std::vector<Settings> launchers = launchers_of(site);
  const std::string text = "it's $x; \"é\"";
  const Command note{
      "sh", "-c",
      R"sh(echo "$(hostname) $OMP_NUM_THREADS|$JOBMETA_ARRAY_INDEX|$TEXT|$CUDA_VISIBLE_DEVICES" >"$(mktemp -p .)")sh"};
  const char* rounds = std::getenv("JOBMETA_LAUNCH_ROUNDS");
  Random random(23);
  std::vector<Submitted> all;
  std::vector<JobId> jobs;
  for (int i = 0; i < site.requests * (rounds != nullptr ? std::stoi(rounds) : 1); ++i) {
    const Settings given = random_request(random, site) + launchers[all.size() % launchers.size()] +
                           Settings{{"env.TEXT", text}};
    submit_in_folder(machine, given, note, all, jobs);
  }
  const std::vector<JobReport> reports = finish_all(machine, jobs);
  for (std::size_t i = 0; i < all.size(); ++i) {
    CAPTURE(all[i].script, log_of(reports[i]));
    CHECK(reports[i].state == JobState::completed);
    const Request request = machine.request(all[i].given);
    const Strings notes = notes_in(all[i].folder);
    CHECK(std::ssize(notes) == request.mpi);
    for (const std::string& each : notes) {
      CHECK_HAS(each, cat({" ", request.omp, "|", request.array ? "7" : "", "|", text, "|"}));
      if (request.gpus_per_task && site.has_own_launcher && !request.launcher)
        CHECK(jobmeta::detail::is_digit(each[each.size() - 2]));
    }
    if (!request.nodes) continue;
    std::multiset<std::int64_t> expected;
    for (const NodeGroup group : request.node_groups()) {
      for (std::int64_t node = 0; node < group.nodes; ++node) expected.insert(group.tasks_per_node);
    }
    CHECK(tasks_on_hosts(notes) == expected);
  }
}

Settings two_nodes(const Site& site) {
  return site.scheduler == "sge" ? settings("nodes=4 mpi_per_node=4 parallel_environment=rr")
                                 : settings("nodes=2 mpi_per_node=4");
}

TEST_CASE("steps run side by side on cores of their own", "[launch]") {
  const WorkFolder work;
  const Site site = this_site();
  const Computer machine = built_in(site.scheduler);
  // No task ends before all five have started.
  const Command meet{"sh", "-c", R"sh(echo "$(hostname) $OMP_NUM_THREADS" >"$(mktemp -p .)"
for i in $(seq 600); do [ "$(ls | wc -l)" -lt 5 ] || exit 0; sleep 0.1; done; exit 1)sh"};
  const Steps steps{{.command = meet, .mpi = 4},
                    {.command = meet, .mpi = 1, .omp = 4, .beside_previous = true},
                    {.command = {"sh", "-c", "exit 3"}, .mpi = 2}};
  std::vector<Submitted> all;
  std::vector<JobId> jobs;
  std::vector<Settings> launchers = mpi_launchers();
  if (site.has_own_launcher) launchers.emplace_back();
  for (const Settings& launcher : launchers)
    submit_in_folder(machine, two_nodes(site) + launcher, steps, all, jobs);
  const std::vector<JobReport> reports = finish_all(machine, jobs);
  for (std::size_t i = 0; i < all.size(); ++i) {
    CAPTURE(all[i].script, log_of(reports[i]));
    CHECK(reports[i].exit_code == 3);
    std::map<std::string, int> threads;
    for (const std::string& note : notes_in(all[i].folder))
      threads[note.substr(0, note.find(' '))] += std::stoi(field(note, " "));
    CHECK(threads.size() == 2);
    for (const auto& [host, count] : threads) CHECK(count == 4);
  }
}

TEST_CASE("the warning reaches every task, and the job's trap while they run", "[launch]") {
  const WorkFolder work;
  const Site site = this_site();
  const Computer machine = built_in(site.scheduler);
  // A task ends only once it has had the signal and the trap has run. So that no clock decides the outcome,
  // the script signals itself when the tasks are ready.
  const Command task{"bash", "-c", R"sh(trap 'warned=yes' USR1; : >ready.$$
for ((i = 0; i < 900; i++)); do [[ $warned && -e trapped ]] && exit 0; sleep 0.1; done; exit 1)sh"};
  const std::string when_ready = "(until [ $(ls | grep -c ready) = 2 ]; do sleep 0.1; done; kill -USR1 $$) &";
  const Settings job =
      (site.scheduler == "sge" ? settings("mpi=2 parallel_environment=rr") : settings("nodes=2")) +
      Settings{
          {"time", "1h"}, {"warning", "1m"}, {"before", raw("trap 'touch trapped' USR1\n" + when_ready)}};
  std::vector<Submitted> all;
  std::vector<JobId> jobs;
  std::vector<Settings> launchers = mpi_launchers();
  if (site.has_own_launcher) launchers.emplace_back();
  for (const Settings& launcher : launchers) submit_in_folder(machine, job + launcher, task, all, jobs);

  // This one waits for the real signal, which comes 20 seconds into the job, or with Slurm's next round.
  const Command waiting{"bash", "-c",
                        "trap 'exit 0' USR1; for ((i = 0; i < 1500; i++)); do sleep 0.1; done; exit 1"};
  submit_in_folder(
      machine,
      site.scheduler == "slurm" ? settings("time=5m warning=220s") : settings("time=5m warning=280s"),
      waiting, all, jobs);
  const std::vector<JobReport> reports = finish_all(machine, jobs);
  for (std::size_t i = 0; i < all.size(); ++i) {
    CAPTURE(all[i].script, log_of(reports[i]));
    CHECK(reports[i].state == JobState::completed);
  }
}

TEST_CASE("a job that is ported from Slurm runs with the same tasks and threads", "[launch]") {
  const WorkFolder work;
  const Site site = this_site();
  const std::string original = R"sh(#!/bin/bash
#SBATCH -N 2 --ntasks-per-node=2 -c 2 -t 10 -p theirs -o log
cd "$SLURM_SUBMIT_DIR/notes"
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK MODE=fast
srun sh -c 'echo "$(hostname) $OMP_NUM_THREADS $MODE $SLURM_NTASKS" >"$(mktemp -p .)"'
)sh";
  std::filesystem::create_directory("notes");
  const bool is_by_slots = site.scheduler == "sge";
  const Computer machine = built_in(site.scheduler);
  const PortedScript ported = port_script(
      original, machine, settings(is_by_slots ? "queue= nodes= parallel_environment=smp" : "queue="));
  CAPTURE(ported.text.value());
  CHECK(finish(machine, submit_script(machine, ported.text.value())) == JobState::completed);
  const Strings notes = notes_in("notes");
  CHECK(tasks_on_hosts(notes) ==
        (is_by_slots ? std::multiset<std::int64_t>{4} : std::multiset<std::int64_t>{2, 2}));
  for (const std::string& note : notes) CHECK_HAS(note, " 2 fast 4\n");
}

TEST_CASE("a rank may use all its cores, where those are real", "[slurm]") {
  const Folder folder;
  const std::string all_cores = bash(folder, "grep Cpus_allowed_list /proc/self/status").checked();
  for (const Settings& launcher : mpi_launchers()) {
    const std::string script = built_in("local").script(launcher + Settings{{"omp", 2}},
                                                        {"grep", "Cpus_allowed_list", "/proc/self/status"});
    CAPTURE(script);
    folder.write("job", script);
    CHECK(
        bash(folder, "unset OMPI_MCA_hwloc_base_binding_policy PRTE_MCA_hwloc_default_binding_policy; ./job")
            .checked() == all_cores);
  }
}

TEST_CASE("srun works in a job that was submitted from a job, or without its environment", "[slurm]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  folder.write("inner", slurm.script(settings("mpi=3 nodes=2 memory_per_node=1G env.A=b output=inner.out"),
                                     {"printenv", "A"}));
  output_of(slurm, settings("memory_per_core=1G"),
            {"env", "SBATCH_EXPORT=NONE", "sbatch", "--wait", "inner"});
  output_of(slurm, settings("memory_per_core=1G"),
            {"sh", "-c", "mv inner.out first.out && sbatch --wait inner"});
  CHECK(read("first.out") == "b\nb\nb\n");
  CHECK(read("inner.out") == "b\nb\nb\n");
}

TEST_CASE("Slurm takes the full request, or the job stops with the cause", "[slurm]") {
  const WorkFolder folder;
  const Computer slurm = built_in("slurm");
  const Settings given = settings(
      "mpi=2 nodes=1 gpus_per_task=2 gpu_type=a40 constraint=fast requeue=no mail=root mail_on=begin");
  CHECK(tally(output_of(slurm, given, {"printenv", "CUDA_VISIBLE_DEVICES"})) ==
        std::map<std::string, int>{{"0,1", 1}, {"2,3", 1}});

  const JobId job = submit(slurm, settings("mpi=6 omp=40 memory_per_node=4G output=log"), {"echo", "ran"});
  if (finish(slurm, job) == JobState::completed) {
    CHECK(read("log") == repeated("ran\n", 6));
  } else {
    CHECK_HAS(read("log"), "Slurm gave this job too few CPUs");
  }
}

TEST_CASE("PBS keeps both streams in one file, and Torque's losses are refused", "[pbs]") {
  const WorkFolder folder;
  const Computer machine = built_in(this_site().scheduler);
  const JobId job = submit(machine, settings("output=log error=log requeue=no mail=user"),
                           {"sh", "-c", "echo out; echo err >&2"});
  CHECK(finish(machine, job) == JobState::completed);
  CHECK(read("log") == "out\nerr\n");
  if (this_site().scheduler != "torque") return;
  CHECK_FAILS(submit(machine, {{"mpi", 12}}, {"true"}), SchedulerError,
              "set nodes, mpi_per_node or cores_per_node");
  std::filesystem::create_directory("a b");
  std::filesystem::current_path("a b");
  CHECK_FAILS(submit(machine, {}, {"true"}), SchedulerError, "Torque would lose the job's output");
}

}  // namespace
}  // namespace test
