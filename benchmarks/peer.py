"""The peer that we measure against: TRL's SFTTrainer over transformers, bitsandbytes and PEFT."""

import json
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoModelForCausalLM, BitsAndBytesConfig, PreTrainedModel, PrinterCallback
from trl import SFTConfig, SFTTrainer

MODEL = "HuggingFaceTB/SmolLM2-135M"

# The same job in our words and in TRL's.
OURS = {
    "model_name": MODEL,
    "prompt_column": "question",
    "completion_column": "answer",
    "train_type": "qlora",
    "precision": "fp32",
    "lora_rank": 16,
    "lora_alpha": 16,
    "lr": 2e-4,
    "wd": 0.1,
    "total_batch_size": 8,
    "context_length": 512,
    "use_gradient_checkpointing": False,
    "log_to": "stdout",
}
THEIRS = {
    "learning_rate": 2e-4,
    "weight_decay": 0.1,
    "adam_beta2": 0.95,
    "lr_scheduler_type": "constant",
    "max_grad_norm": 0.0,
    "max_length": 512,
    "gradient_checkpointing": False,
    "bf16": False,
    "save_strategy": "no",
    "report_to": "none",
    "disable_tqdm": True,
    "dataloader_pin_memory": False,
}


def read_rows(path: Path, count: int | None = None) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()[:count]]


def four_bit_model(name: str = MODEL) -> PreTrainedModel:
    config = BitsAndBytesConfig(
        load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=torch.float32
    )
    device = "cuda:0" if torch.cuda.is_available() else "cpu"
    return AutoModelForCausalLM.from_pretrained(
        name, quantization_config=config, dtype=torch.float32, device_map=device
    )


def as_pairs(rows: list[dict[str, str]]) -> Dataset:
    return Dataset.from_list(
        [{"prompt": row["question"] + "\n", "completion": row["answer"]} for row in rows]
    )


def make_trainer(
    data: Dataset,
    folder: str,
    batch_size: int,
    records_in_step: int = 8,
    model: str = MODEL,
    **options: Any,
) -> SFTTrainer:
    """A trainer whose steps are cut into passes of `batch_size` records."""
    batches = {
        "per_device_train_batch_size": batch_size,
        "gradient_accumulation_steps": records_in_step // batch_size,
    }
    trainer = SFTTrainer(
        four_bit_model(model),
        SFTConfig(folder, **THEIRS | batches | options),
        train_dataset=data,
        peft_config=LoraConfig(
            r=16, lora_alpha=16, target_modules="all-linear", task_type="CAUSAL_LM"
        ),
    )
    trainer.remove_callback(PrinterCallback)
    return trainer
