version: 2
scheduler: slurm
resources:
  cores_per_node: {default: 128}
  time: {default: 1h, max: 24h}
  queue: {default: batch}
  jobname: {default: "run_{mpi}x{omp}"}
extra: |
  module load openmpi
