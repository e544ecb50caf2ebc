# The CPU nodes of Derecho at NSF NCAR. This file was not run there.
# Source: NCAR's HPC documentation (Job submission queues and charges; Derecho job script examples).
version: 2
scheduler: pbspro
resources:
  account: {optional: false}
  queue: main
  cores_per_node: 128
  nodes: {max: 2488}
  launcher_kind: pals  # With launcher=mpibind, the site's wrapper takes the layout from the job.
  priority: {flag: l job_priority, separator: "=", description: "regular, premium or economy"}
  time:
    optional: false
    max:
      queue: {main: 12h, develop: 6h, preempt: 100h}
