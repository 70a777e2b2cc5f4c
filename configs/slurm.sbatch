#!/bin/bash
# QLoRA on two nodes of four GPUs: a copy of the model on each node, sharded within it. The model is gated on the Hub.
# Not yet run on a real cluster.
# Submit it from a folder that every node can see, with the package's environment active.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

# Five minutes before the limit each task gets SIGUSR1, and the run saves and exits with 138.
srun fsdp_qlora train \
    --model_name meta-llama/Llama-3.1-70B --dataset orca_math --context_length 2048 \
    --batch_size 2 --total_batch_size 64 --sharding_strategy hybrid_full_shard \
    --save_every 100 --keep_checkpoints 2 --autoresume --log_to stdout --output_dir output/70b \
    --master_addr "$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)"
status=$?

if [ "$status" -eq 138 ]; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
