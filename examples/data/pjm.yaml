version: 2
pragma: "#PJM"
tag: "-"
resources:
  nodes: {flag: L node, default: 1}
  mpi: {flag: --mpi proc}
  time: {flag: L elapse, format: time, default: 1h}
  launcher: mpiexec
