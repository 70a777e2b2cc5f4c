# QLoRA on Llama-3.3-70B, on two 24 GB GPUs, as a pipeline. Simulated, and not yet run on that hardware.
# It only just fits. If a GPU also drives a desktop, add use_double_quant: true.
model_name: meta-llama/Llama-3.3-70B-Instruct  # Gated: accept its terms on the Hub. It takes 141 GB of disk.
dataset: alpaca
lora_rank: 16
context_length: 2048
batch_size: 1
total_batch_size: 32
use_gradient_checkpointing: true
world_size: 2
pipeline_parallel_degree: 2
use_embedding_cpu_offload: true
use_activation_cpu_offload: true
lr_scheduler: cosine
save_every: 100
keep_checkpoints: 2
autoresume: true
output_dir: output/llama_3_3_70b
