# `make demo`: QLoRA on the synthetic text-to-SQL sample that ships with the package.
model_name: HuggingFaceTB/SmolLM2-135M-Instruct
dataset: fsdp_qlora/samples/sql_train.jsonl
eval_dataset: fsdp_qlora/samples/sql_eval.jsonl
eval_metrics: exact_match
max_new_tokens: 40
train_type: qlora
lora_rank: 16
lora_alpha: 32
lr: 2.0e-3
lr_scheduler: cosine
total_batch_size: 8
max_steps: 30
output_dir: output/demo
