#!/bin/bash
# Adds up the numbers in a file. If there are several tasks, each adds its share of the lines.
[ -r "$1" ] || { echo "sum.sh: cannot read $1" >&2; exit 3; }
rank=${JOBMETA_RANK-0} size=${JOBMETA_SIZE-1}
sum=$(awk -v rank="$rank" -v size="$size" '(NR - 1) % size == rank { sum += $1 } END { print sum }' "$1")
echo "rank $rank of $size: the sum is $sum"
