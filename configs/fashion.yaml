# A small multimodal model on the shards that `python benchmarks/multimodal.py $FASHION --shards_only` writes.
task: multimodal
model_config: tiny
model_overrides: {encoder_depth: 3, decoder_depth: 2, dim: 128, num_heads: 4}

input_size: 28
patch_size: 7
text_tokenizer_path: $FASHION/tokenizer.json
modalities:
  pixels: {type: image, channels: 1}
  tokens: {type: grid, vocab_size: 256}
  edges: {type: grid, vocab_size: 128}
  caption: {type: text, max_tokens: 2}

data_config:
  train:
    datasets:
      fashion:
        data_path: $FASHION/train
        mixture:
          - {weight: 2, input: {pixels: 1000}, target: {caption: 5, tokens: 5, edges: 5}}
          - {weight: 1, input: {caption: 1000}, target: {tokens: 5, edges: 1}}
          - {weight: 2, input: {caption: 5, tokens: 5}, target: {tokens: 5, edges: 1}}
          - {weight: 2, input: 0.5, target: 0.5}
  val:
    datasets:
      fashion: {data_path: $FASHION/test}
num_input_tokens: 24
min_input_tokens: 10
num_target_tokens: 20
eval_samples: 512

batch_size: 64
total_batch_size: 64
max_steps: 2400
lr: 2e-3
lr_scheduler: cosine
wd: 0.05
apply_gradient_clipping: true
grad_norm: 1
use_gradient_checkpointing: false
num_workers: 1
output_dir: output/fashion
