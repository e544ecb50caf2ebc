# Polaris at ALCF. This file was not run there.
# Source: docs.alcf.anl.gov (Running Jobs on Polaris; Running Jobs using PBS).
version: 2
scheduler: pbspro
shebang: "#!/bin/bash -l"
resources:
  account: {optional: false}
  filesystems: {flag: l filesystems, separator: "=", optional: false, description: "such as home:eagle"}
  # A chunk is a whole node, so it names the system and no counts. The launcher gets the layout.
  system: {flag: ":system", default: polaris}
  ncpus: none
  mpi_per_node: {hidden: true}
  omp: {hidden: true}
  gpus_per_node: {hidden: true, max: 4}
  gpus_per_task: {hidden: true}
  cores_per_node: 32  # Set it to 64 to use both hardware threads of each core.
  launcher_kind: pals
  queue: debug
  nodes:
    min: {queue: {prod: 10}, else: 1}
    max:
      queue: {debug: 2, debug-scaling: 10, prod: 496, preemptable: 10, capacity: 4}
  time:
    optional: false
    min: 5m
    max:
      queue:
        debug: 1h
        debug-scaling: 1h
        prod: "{3h if nodes < 25 else 6h if nodes < 100 else 24h}"
        preemptable: 72h
        capacity: 168h
