# LUMI-C, the CPU nodes of LUMI. This file was not run there.
# Source: docs.lumi-supercomputer.eu (Slurm partitions; the example jobs for LUMI-C).
version: 2
scheduler: slurm
shebang: "#!/bin/bash -l"
resources:
  account: {optional: false}
  queue: standard
  cores_per_node: 128
  nodes:
    max:
      queue: {standard: 512, small: 4, debug: 4, standard-g: 1024, small-g: 4, dev-g: 32}
  time:
    max:
      queue: {standard: 2d, small: 3d, debug: 30m, standard-g: 2d, small-g: 3d, dev-g: 3h}
