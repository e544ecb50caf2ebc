# The GPU nodes of Derecho at NSF NCAR. This file was not run there.
# Source: NCAR's HPC documentation (Job submission queues and charges; Derecho job script examples).
version: 2
extends: derecho.yaml
resources:
  cores_per_node: 64
  ncpus: {default: {queue: {main: 64}}}  # That queue gives out whole nodes.
  nodes: {max: 82}
  gpus_per_node: {default: 4, max: 4}
  wrapper: set_gpu_rank  # The site's script, which gives each task one GPU.
