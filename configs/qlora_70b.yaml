# Answer.AI's job: QLoRA on Llama-2-70B, on two 24 GB cards. Planned, and not yet run on that hardware.
model_name: meta-llama/Llama-2-70b-hf  # Gated: accept its terms on the Hub. It takes 138 GB of disk.
dataset: alpaca
train_type: qlora
lora_rank: 16
context_length: 2048
batch_size: 1
total_batch_size: 32
world_size: 2
pipeline_parallel_degree: 2
use_activation_cpu_offload: true
lr_scheduler: cosine
save_every: 100
keep_checkpoints: 2
autoresume: true
output_dir: output/qlora_70b
