# LoRA over gpt-oss-20b's own MXFP4 weights, on one 16 GB GPU. Simulated, and not yet run on that hardware.
model_name: openai/gpt-oss-20b
dataset: alpaca
lora_rank: 16
lora_expert_rank: 2
context_length: 2048
batch_size: 1
total_batch_size: 32
use_gradient_checkpointing: true
world_size: 1
use_embedding_cpu_offload: true
use_activation_cpu_offload: true
lr_scheduler: cosine
save_every: 100
keep_checkpoints: 2
autoresume: true
output_dir: output/gpt_oss_20b
