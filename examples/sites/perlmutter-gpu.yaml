# The GPU nodes of Perlmutter at NERSC. This file was not run there.
# Sources: docs.nersc.gov (Perlmutter Architecture) and WarpX's guide to Perlmutter.
version: 2
extends: perlmutter-cpu.yaml
resources:
  constraint: gpu  # "gpu&hbm80g" selects the nodes whose GPUs have 80 GB.
  cores_per_node: 128
  nodes: {max: 1792}
  gpus_per_node: {default: 4, max: 4}
  gpu_bind: {flag: gpu-bind, description: "which GPUs a task sees, such as none or closest"}
