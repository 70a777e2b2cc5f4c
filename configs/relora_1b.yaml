# ReLoRA's job: a 1.4B Llama from nothing, on eight 40 GB cards. Planned, and not yet run on that hardware.
model_config: configs/models/llama_1b.json
dataset: $DATA/corpus  # corpus.bin and corpus.idx
eval_split: 0.001
eval_samples: 2000
context_length: 512
batch_size: 16
total_batch_size: 1152
max_train_tokens: 20B
world_size: 8
sharding_strategy: shard_grad_op
train_type: lora
lora_rank: 128
lora_alpha: 32
relora_start: 8000
relora: 2000
restart_warmup_steps: 100
optimizer_magnitude_pruning: 0.9
lr: 4.0e-4
warmup_steps: 500
apply_gradient_clipping: true
grad_norm: 1
eval_every: 1000
save_every: 1000
keep_checkpoints: 3
autoresume: true
output_dir: output/relora_1b
