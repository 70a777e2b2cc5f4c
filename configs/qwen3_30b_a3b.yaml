# QLoRA on Qwen3-30B-A3B, with adapters on its experts too, on one 24 GB GPU. Simulated, and not yet run on that hardware.
model_name: Qwen/Qwen3-30B-A3B
dataset: alpaca
lora_rank: 16
lora_expert_rank: 4
context_length: 2048
batch_size: 1
total_batch_size: 32
use_gradient_checkpointing: true
world_size: 1
lr_scheduler: cosine
save_every: 100
keep_checkpoints: 2
autoresume: true
output_dir: output/qwen3_30b_a3b
