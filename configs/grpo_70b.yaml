# GRPO on Llama-2-70B, on two 24 GB GPUs, as a pipeline. Not yet run on that hardware.
# Pass questions and answers, such as GSM8K's, as --dataset. The one 4-bit model both samples and learns.
model_name: meta-llama/Llama-2-70b-hf  # Gated: accept its terms on the Hub. It takes 138 GB of disk.
objective: grpo
reward_funcs: number
num_generations: 8
max_new_tokens: 256
train_type: qlora
lora_rank: 16
context_length: 512
microbatch_tokens: 2048
total_batch_size: 4
use_gradient_checkpointing: true
world_size: 2
pipeline_parallel_degree: 2
use_activation_cpu_offload: true
save_every: 20
keep_checkpoints: 2
autoresume: true
output_dir: output/grpo_70b
