version: 2
scheduler: slurm
resources:
  cores_per_node: 128
  account: {required: true}
  queue: batch
  time:
    default: 30m
    max: {queue: {debug: 30m}, else: 24h}
  nodes: {max: 4}
