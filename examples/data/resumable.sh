#!/bin/bash
# Takes 15 steps. After SIGUSR1 it finishes the current step, saves its place and ends.
trap 'warned=yes' USR1
step=$(cat checkpoint 2>/dev/null || echo 0)
echo "starting after step $step"
while ((step < 15)) && [ -z "${warned-}" ]; do
  sleep 0.1
  step=$((step + 1))
done
echo "$step" >checkpoint.new && mv checkpoint.new checkpoint
((step < 15)) || echo "all $step steps are done" >result.txt
