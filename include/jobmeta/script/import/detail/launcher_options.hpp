#pragma once

#include <array>
#include <string_view>

#include "jobmeta/script/import/detail/option_parser.hpp"

// The options of the launchers whose lines are read.
namespace jobmeta::inline v0_2::detail {

/// Each begins with the options for the tasks, the nodes, the tasks of a node and the cores of a task.
inline constexpr auto srun_options = std::to_array<std::string_view>(
    {"--ntasks= -n",        "--nodes= -N",  "--ntasks-per-node= --tasks-per-node",
     "--cpus-per-task= -c", "--mpi=",       "--cpu-bind= --cpu_bind",
     "--distribution= -m",  "--hint=",      "--exact",
     "--exclusive?",        "--overlap",    "--overcommit -O",
     "--oversubscribe -s",  "--label -l",   "--unbuffered -u",
     "--verbose -v",        "--quiet -Q",   "--kill-on-bad-exit? -K",
     "--wait= -W",          "--gpus= -G",   "--gres=",
     "--gpus-per-task=",    "--gpu-bind=",  "--mem=",
     "--output= -o",        "--error= -e",  "--job-name= -J",
     "--nodelist= -w",      "--multi-prog", "--export="});
inline constexpr auto flux_run_options = std::to_array<std::string_view>(
    {"--ntasks= -n", "--nodes= -N", "--tasks-per-node=", "--cores-per-task= -c", "--gpus-per-task= -g",
     "--exclusive -x", "--setopt= -o", "--label-io -l", "--unbuffered -u", "--verbose -v"});
inline constexpr auto mpirun_options =
    std::to_array<std::string_view>({"-n= -np --n --np",
                                     "--nodes=",
                                     "--ppn= -ppn -npernode --npernode -N -perhost",
                                     "--depth= -d",
                                     "--hostfile= -hostfile -machinefile --machinefile -f",
                                     "-x=",
                                     "--bind-to= -bind-to",
                                     "--map-by= -map-by",
                                     "--rank-by=",
                                     "--cpu-bind=",
                                     "--gpu-bind=",
                                     "--mca== -mca",
                                     "-genv==",
                                     "-env==",
                                     "--env=",
                                     "-envall --envall -genvall",
                                     "--oversubscribe -oversubscribe",
                                     "--allow-run-as-root",
                                     "--report-bindings -report-bindings",
                                     "--tag-output",
                                     "-l",
                                     "-v",
                                     "--host= -H -host -hosts",
                                     "-wdir="});
inline constexpr auto aprun_options = std::to_array<std::string_view>(
    {"-n=", "--nodes=", "-N=", "-d=", "-cc=", "-j=", "-S=", "-e=", "-B", "-q", "-b"});
inline constexpr auto jsrun_options = std::to_array<std::string_view>(
    {"--nrs= -n", "--nodes=", "--rs_per_host= -r", "--cpu_per_rs= -c", "--tasks_per_rs= -a",
     "--gpu_per_rs= -g", "--bind= -b", "--launch_distribution= -d", "--latency_priority= -l", "--env= -E"});

inline OptionSet launcher_options(std::string_view kind) {
  if (kind == "srun") return {srun_options};
  if (kind == "flux") return {flux_run_options};
  if (kind == "jsrun") return {jsrun_options};
  return kind == "aprun" ? OptionSet{aprun_options, true} : OptionSet{mpirun_options, true};
}

/// Whether an option only does what jobmeta's own launch lines see to, or follows from the request.
inline bool is_routine(const GivenOption& option) {
  if (option.flag == "--hostfile")
    return contains(option.value, "_NODEFILE") || contains(option.value, "_HOSTFILE") ||
           contains(option.value, "$JOBMETA_HOSTS");
  if (option.flag == "-x") return !contains(option.value, '=');
  return is_one_of(cat({option.flag, " ", option.value}),
                   {"--map-by seq", "--bind-to none", "--cpu-bind depth", "-cc depth", "-envall ", "-B ",
                    "--bind rs", "--tasks_per_rs 1", "--export ALL"});
}

}  // namespace jobmeta::inline v0_2::detail
