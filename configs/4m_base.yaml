# 4M's job: the base model on 500B tokens of four modalities, under torchrun or srun. Not yet run at this size.
task: multimodal
model_config: base
text_tokenizer_path: $DATA/tokenizer.json
modalities:
  rgb: {type: image}
  tok_rgb: {type: grid, vocab_size: 16384}
  tok_depth: {type: grid, vocab_size: 8192}
  caption: {type: text, max_tokens: 256}
data_config:
  train:
    datasets:
      photos:
        data_path: $DATA/train
        mixture:
          - {input: {rgb: 1000}, target: 0.5}
          - {input: 0.5, target: 0.5}
  val:
    datasets:
      photos: {data_path: $DATA/val}
num_input_tokens: 128
num_target_tokens: 128
batch_size: 128
total_batch_size: 8192
max_train_tokens: 500B
warmup_tokens: 10B
blr: 1.0e-4
lr_scheduler: cosine
min_lr_ratio: 0
wd: 0.05
sharding_strategy: hybrid_shard_grad_op
use_gradient_checkpointing: false
num_workers: 10
eval_samples: 10000
eval_every: 5000
save_every: 5000
keep_checkpoints: 3
autoresume: true
output_dir: output/4m_base
