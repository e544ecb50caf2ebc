# The CPU nodes of ARCHER2. This file was not run there.
# Source: docs.archer2.ac.uk (Running jobs on ARCHER2).
version: 2
scheduler: slurm
resources:
  queue: standard
  qos: {default: {queue: {highmem: highmem}, else: standard}}
  cores_per_node: 128
  launcher_options: --hint=nomultithread --distribution=block:block
  nodes:
    min: {qos: {largescale: 1025}, else: 1}
    max:
      qos: {standard: 1024, highmem: 256, taskfarm: 16, short: 32, long: 64, largescale: 5860,
            lowpriority: 2048}
  time:
    min: {qos: {long: 24h}, else: 1s}
    max:
      qos: {standard: 24h, highmem: 24h, taskfarm: 24h, short: 20m, long: 96h, largescale: 12h,
            lowpriority: 24h}
