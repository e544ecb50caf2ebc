# Gadi at NCI. This file was not run there.
# Sources: opus.nci.org.au (Job Costs) and the job scripts of Geoscience Australia's HiQGA.jl.
version: 2
scheduler: pbspro
resources:
  select: false  # The site refuses it, and takes CPUs and memory for the whole job.
  account: {flag: P}
  queue: normal
  cores_per_node: {default: {queue: {normal: 48, normalsr: 104}}}
  # A job on several nodes books them whole.
  ncpus: "{cores_per_node if nodes > 1 else mpi * cores_per_task}"
  storage: {flag: l storage, separator: "=", description: "such as scratch/ab1+gdata/ab1"}
  directive: [-l wd]
