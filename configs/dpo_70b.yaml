# DPO on Llama-2-70B, on two 24 GB GPUs, as a pipeline. Not yet run on that hardware. Pass your pairs as --dataset.
# Each answer with its prompt may have 2,048 tokens. To go on from a fine-tune, pass that as --adapter.
model_name: meta-llama/Llama-2-70b-hf  # Gated: accept its terms on the Hub. It takes 138 GB of disk.
objective: dpo
train_type: qlora
lora_rank: 16
context_length: 2048
batch_size: 1
total_batch_size: 8
tile_tokens: 1024
use_gradient_checkpointing: true
world_size: 2
pipeline_parallel_degree: 2
use_activation_cpu_offload: true
lr_scheduler: cosine
save_every: 100
keep_checkpoints: 2
autoresume: true
output_dir: output/dpo_70b
