#!/bin/bash
#SBATCH -N 2 --ntasks-per-node=4 -c 2
#SBATCH -t 90 -p compute
#SBATCH --nice
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
srun ./solver input.dat >result.$SLURM_JOB_ID
