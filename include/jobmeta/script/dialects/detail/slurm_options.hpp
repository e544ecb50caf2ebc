#pragma once

#include <array>

#include "jobmeta/script/dialects/option.hpp"

namespace jobmeta::inline v0_2::detail::slurm {

/// Slurm takes only one way of asking for memory, so each of these overrules all three options.
inline constexpr std::array<Literal, 3> memory_variables{"SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU",
                                                         "SBATCH_MEM_PER_GPU"};

/// The options of sbatch that no built-in resource writes, but that a variable would overrule.
inline constexpr auto other_options = std::to_array<Option>({
    {"", "--acctg-freq=", {}, "", {"SBATCH_ACCTG_FREQ"}},
    {"", "--batch=", {}, "", {"SBATCH_BATCH"}},
    {"", "--bb=", {}, "", {"SBATCH_BURST_BUFFER"}},
    {"", "--cluster-constraint=", {}, "", {"SBATCH_CLUSTER_CONSTRAINT"}},
    {"", "--cluster=", {}, "", {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}},
    {"", "--container=", {}, "", {"SBATCH_CONTAINER"}},
    {"", "--core-spec=", {}, "-S", {"SBATCH_CORE_SPEC", "SBATCH_THREAD_SPEC"}},
    {"", "--cpu-freq=", {}, "", {"SBATCH_CPU_FREQ_REQ"}},
    {"", "--cpus-per-gpu=", {}, "", {"SBATCH_CPUS_PER_GPU"}},
    {"", "--delay-boot=", {}, "", {"SBATCH_DELAY_BOOT"}},
    {"", "--distribution=", {}, "-m", {"SBATCH_DISTRIBUTION"}},
    {"", "--export=", {}, "", {"SBATCH_EXPORT"}},
    {"", "--get-user-env", {}, "", {"SBATCH_GET_USER_ENV"}},
    {"", "--gpu-bind=", {}, "", {"SBATCH_GPU_BIND"}},
    {"", "--gpu-freq=", {}, "", {"SBATCH_GPU_FREQ"}},
    {"", "--gpus=", {}, "-G", {"SBATCH_GPUS"}},
    {"", "--gpus-per-node=", {}, "", {"SBATCH_GPUS_PER_NODE"}},
    {"", "--gpus-per-socket=", {}, "", {"SBATCH_GPUS_PER_SOCKET"}},
    {"", "--gres-flags=", {}, "", {"SBATCH_GRES_FLAGS"}},
    {"", "--hint=", {}, "", {"SBATCH_HINT", "SLURM_HINT", "SBATCH_THREADS_PER_CORE"}},
    {"", "--input=", {}, "-i", {"SBATCH_INPUT"}},
    {"", "--mem-bind=", {}, "", {"SBATCH_MEM_BIND"}},
    {"", "--mem-per-gpu=", {}, "", memory_variables, "mebibytes"},
    {"", "--network=", {}, "", {"SBATCH_NETWORK"}},
    {"", "--no-kill", {}, "-k", {"SBATCH_NO_KILL"}},
    {"", "--open-mode=", {}, "", {"SBATCH_OPEN_MODE"}},
    {"", "--oversubscribe", {}, "-s", {"SBATCH_EXCLUSIVE"}},
    {"", "--power=", {}, "", {"SBATCH_POWER"}},
    {"", "--profile=", {}, "", {"SBATCH_PROFILE"}},
    {"", "--switches=", {}, "", {"SBATCH_REQ_SWITCH", "SBATCH_WAIT4SWITCH"}},
    {"", "--thread-spec=", {}, "", {"SBATCH_THREAD_SPEC", "SBATCH_CORE_SPEC"}},
    {"", "--threads-per-core=", {}, "", {"SBATCH_THREADS_PER_CORE", "SBATCH_HINT", "SLURM_HINT"}},
    {"", "--wait-all-nodes=", {}, "", {"SBATCH_WAIT_ALL_NODES"}},
    {"", "--wckey=", {}, "", {"SBATCH_WCKEY"}},
});

}  // namespace jobmeta::inline v0_2::detail::slurm
