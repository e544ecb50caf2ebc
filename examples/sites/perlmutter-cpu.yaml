# The CPU nodes of Perlmutter at NERSC. This file was not run there.
# Sources: docs.nersc.gov (Perlmutter Architecture; Queues and Charges) and WarpX's guide to Perlmutter.
version: 2
scheduler: slurm
shebang: "#!/bin/bash -l"
resources:
  constraint: cpu
  qos: debug
  # Slurm counts hardware threads here, two to a core. By default each of a task's threads gets a whole core.
  cores_per_node: 256
  cores_per_task: "{2 * omp}"
  nodes: {max: 3072}
  launcher_options: --cpu-bind=cores
