#!/bin/bash
#SBATCH --job-name=warpstep
#SBATCH --gres=gpu:1
#SBATCH --time=00:10:00
#SBATCH --output=warpstep-%j.out

# Submit from this folder: sbatch job.slurm
# Your cluster may want --partition or --account there, and a line such as `module load cuda` here.
cd "${SLURM_SUBMIT_DIR:-.}" && make
