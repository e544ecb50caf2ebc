# LUMI-G, the GPU nodes of LUMI. This file was not run there.
# Source: docs.lumi-supercomputer.eu (Slurm partitions; the example jobs for LUMI-G).
version: 2
extends: lumi-c.yaml
resources:
  queue: standard-g
  cores_per_node: 56  # The system keeps 8 of the 64.
  gpus_per_node: {default: {queue: {standard-g: 8}}, max: 8}
  env.MPICH_GPU_SUPPORT_ENABLED: 1
