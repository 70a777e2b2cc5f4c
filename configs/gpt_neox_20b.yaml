# SageMaker's job: GPT-NeoX-20B from nothing, on four nodes of eight 80 GB cards, under torchrun or srun.
# Planned, and not yet run on that hardware.
model_config: configs/models/gpt_neox_20b.json
dataset: $DATA/train  # .json or .json.gz shards with input_ids and attention_mask
eval_dataset: $DATA/val
eval_samples: 500
context_length: 2048
batch_size: 2
total_batch_size: 256
max_steps: 50000
world_size: 32
tensor_parallel_degree: 2
pipeline_parallel_degree: 4
microbatches: 32
lr: 1.0e-4
lr_scheduler: plateau
warmup_steps: 500
apply_gradient_clipping: true
grad_norm: 1
eval_every: 1000
save_every: 1000
keep_checkpoints: 3
checkpoint_dir: $DATA/checkpoints
autoresume: true
output_dir: output/gpt_neox_20b
