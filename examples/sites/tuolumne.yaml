# Tuolumne at LLNL. This file was not run there.
# Source: WarpX's guide to Tuolumne.
version: 2
scheduler: flux
resources:
  queue: pbatch
  exclusive: true
  cores_per_node: 84  # The system keeps 3 of the 24 cores of each of the four APUs.
  gpus_per_node: {max: 4}
