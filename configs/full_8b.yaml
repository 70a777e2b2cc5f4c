# llama-recipes' job: full fine-tuning of Llama-3.1-8B, on eight 80 GB cards. Planned, and not yet run on that hardware.
model_name: meta-llama/Llama-3.1-8B  # Gated: accept its terms on the Hub.
dataset: alpaca
eval_split: 0.02
train_type: full
context_length: 4096
batch_size: 4
total_batch_size: 128
world_size: 8
num_epochs: 3
lr: 1.0e-5
wd: 0
lr_scheduler: step
gamma: 0.85
eval_every: 200
output_dir: output/full_8b
