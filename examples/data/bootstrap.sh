#!/bin/bash
# bootstrap.sh RANKS_PER_HOST PROGRAM...: every member runs this. Rank 0 starts mpirun, and the others wait for it.
set -e
settings=$(jobmeta env)
eval "$settings"
finished=/tmp/mpirun-finished.$JOBMETA_MASTER_PORT
if [ "$JOBMETA_RANK" != 0 ]; then
  until [ -e "$finished" ]; do sleep 1; done
  rm "$finished"
  exit
fi
peers=$(jobmeta hosts | tail -n +2)
trap 'for peer in $peers; do ssh -n "$peer" touch "$finished"; done' EXIT
for peer in $peers; do ssh -n -o ConnectionAttempts=120 "$peer" true; done # Their sshd may still be starting.
jobmeta hosts --for openmpi --slots "$1" >hostfile
mpirun --hostfile hostfile "${@:2}"
