#!/bin/bash
# Grades one part of a class in each task of a job array. From a folder that all nodes share:
#
#   sbatch --array=0-7 grade.slurm EXERCISE SUBMISSIONS RESULTS
#   sh merge.sh RESULTS          (once all tasks have ended)
#
# The array must count from 0. To repeat one task, set PARTS to the size of the first array.
#SBATCH --job-name=warpstep-grade
#SBATCH --cpus-per-task=2
#SBATCH --mem=6G
#SBATCH --time=00:30:00
#SBATCH --output=warpstep-grade-%A-%a.log
set -eu
exercise=$1 submissions=$2 results=$3
shift 3
parts=${PARTS:-$SLURM_ARRAY_TASK_COUNT}

# Every part uses the same secret seed: the first task to start writes it.
exec "${WARPSTEP:-warpstep}" grade "$exercise" "$submissions" \
    --output "$results/part-$SLURM_ARRAY_TASK_ID-of-$parts" --seed-file "$results/seed" \
    --part "$SLURM_ARRAY_TASK_ID" --parts "$parts" --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@"
