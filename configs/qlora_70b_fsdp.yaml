# Answer.AI's job: QLoRA on Llama-2-70B, on two 24 GB GPUs, with FSDP: each GPU holds half of every block. Not yet run on that hardware.
# qlora_70b.yaml is the same job as a pipeline, which sends far less between the GPUs.
model_name: meta-llama/Llama-2-70b-hf  # Gated: accept its terms on the Hub. It takes 138 GB of disk.
dataset: alpaca
train_type: qlora
lora_rank: 16
context_length: 2048
batch_size: 1
total_batch_size: 32
use_gradient_checkpointing: true
world_size: 2
sharding_strategy: full_shard
no_sync: false
use_activation_cpu_offload: true
lr_scheduler: cosine
save_every: 100
keep_checkpoints: 2
autoresume: true
output_dir: output/qlora_70b_fsdp
