# Frontier at OLCF. This file was not run there.
# Source: the Frontier User Guide at docs.olcf.ornl.gov.
version: 2
scheduler: slurm
resources:
  queue: batch
  cores_per_node: 56  # The system keeps 8 of the 64.
  gpus_per_node: {max: 8}
  gpu_bind: {flag: gpu-bind, description: "which GPUs a task sees, such as closest"}
  nodes: {max: {queue: {batch: 9472, extended: 64}}}
  time:
    max:
      qos: {debug: 2h}
      else:
        queue:
          batch: "{2h if nodes < 92 else 6h if nodes < 184 else 12h}"
          extended: 24h
