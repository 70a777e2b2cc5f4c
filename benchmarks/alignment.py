"""Pairs a second in DPO and steps a second in GRPO, against TRL + PEFT + bitsandbytes.

Both sides hold SmolLM2-135M in NF4 under adapters of rank 16, compute in fp32, and take turns in
processes of their own. Loading is not timed. All else is, DPO's reference too.
"""

import argparse
import subprocess
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import peer
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoTokenizer
from trl import DPOConfig, DPOTrainer, GRPOConfig, GRPOTrainer

from fsdp_qlora import launch
from fsdp_qlora.commands.arguments import read_settings
from fsdp_qlora.examples import scratch_folder
from fsdp_qlora.language.job import prepare
from fsdp_qlora.language.task import LanguageJob
from fsdp_qlora.runs.job import load_task

MODELS = {"dpo": peer.MODEL, "grpo": "HuggingFaceTB/SmolLM2-135M-Instruct"}
RECORDS = {"dpo": 8, "grpo": 4}  # In a step.
ANSWERS = 8
NEW_TOKENS = 64
LR = 1e-5


def pairs_of(rows: list[dict[str, str]], count: int) -> list[dict[str, str]]:
    """A prompt is two questions. An answer, with its end token, is a third as long."""
    tokenizer = AutoTokenizer.from_pretrained(MODELS["dpo"])
    pairs = []
    for one, other in zip(rows[0 : 2 * count : 2], rows[1::2], strict=False):
        pair = {"prompt": f"{one['question']}\n{other['question']}\n"}
        length = len(tokenizer.encode(pair["prompt"])) // 3
        for name, row in ("chosen", one), ("rejected", other):
            pair[name] = tokenizer.decode((3 * tokenizer.encode(row["answer"]))[: length - 1])
        pairs.append(pair)
    return pairs


def rows_of(objective: str, path: Path, steps: int) -> list[dict[str, Any]]:
    rows = peer.read_rows(path)
    count = steps * RECORDS[objective]
    if objective == "dpo":
        return pairs_of(rows, count)
    return [{"prompt": [{"role": "user", "content": row["question"]}]} for row in rows[:count]]


def brevity(completions: list[list[dict[str, str]]], **columns: Any) -> list[float]:
    """It differs within every group, so we get to skip none."""
    return [-len(answer["content"]) for (answer,) in completions]


def timed_steps(job: LanguageJob) -> float:
    task = load_task(job, job.phases[0])
    start = time.perf_counter()
    task.begin(None)
    task.trainer.fit(task.get_step)
    return time.perf_counter() - start


def time_ours(objective: str, rows: list[dict[str, Any]]) -> float:
    flags = {"model_name": MODELS[objective], "objective": objective, "dataset": rows, "lr": LR}
    flags |= {"train_type": "qlora", "precision": "fp32", "lora_rank": 16, "world_size": 1}
    flags |= {"total_batch_size": RECORDS[objective], "output_dir": scratch_folder()}
    if objective == "grpo":
        flags |= {
            "reward_funcs": [brevity],
            "num_generations": ANSWERS,
            "max_new_tokens": NEW_TOKENS,
        }
    return launch(timed_steps, prepare(read_settings(None, flags)), ranks=1)[0]


def time_trl(objective: str, rows: list[dict[str, Any]], batch_size: int) -> float:
    options = peer.THEIRS | {"learning_rate": LR, "num_train_epochs": 1}
    in_step = RECORDS[objective] * (ANSWERS if objective == "grpo" else 1)
    options["per_device_train_batch_size"] = batch_size
    options["gradient_accumulation_steps"] = in_step // batch_size
    adapters = LoraConfig(r=16, lora_alpha=16, target_modules="all-linear", task_type="CAUSAL_LM")
    common = {"train_dataset": Dataset.from_list(rows), "peft_config": adapters}
    model = peer.four_bit_model(MODELS[objective])
    if objective == "dpo":
        config = DPOConfig(scratch_folder(), **options, pad_to_multiple_of=None)
        trainer = DPOTrainer(model, args=config, **common)
    else:
        del options["max_length"]
        options |= {"num_generations": ANSWERS, "max_completion_length": NEW_TOKENS}
        trainer = GRPOTrainer(model, brevity, GRPOConfig(scratch_folder(), **options), **common)
    start = time.perf_counter()
    trainer.train()
    assert trainer.state.global_step * RECORDS[objective] == len(rows)
    return time.perf_counter() - start


def seconds_of(batch_size: int) -> float:
    """In a new process. A size of 0 stands for ours."""
    command = [sys.executable, *sys.argv, "--child", str(batch_size)]
    child = subprocess.run(command, capture_output=True, text=True)
    if child.returncode:
        sys.exit(child.stderr)
    return float(child.stdout.split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objective", choices=MODELS)
    parser.add_argument("train", type=Path, help="GSM8K's training set, as JSONL")
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--batch_sizes", type=int, nargs="+", default=[1, 4, 8], help="TRL's")
    parser.add_argument("--child", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    objective = options.objective
    if options.child is not None:
        rows = rows_of(objective, options.train, options.steps)
        with redirect_stdout(sys.stderr):
            size = options.child
            seconds = time_trl(objective, rows, size) if size else time_ours(objective, rows)
        return print(seconds)

    print("| | Seconds a step | Records/s | Ours is faster by |")
    ours = seconds_of(0)
    for size in [0, *options.batch_sizes]:
        seconds = seconds_of(size) if size else ours
        rate = options.steps * RECORDS[objective] / seconds
        name = f"TRL, batch {size}" if size else "ours"
        print(
            f"| {name} | {seconds / options.steps:.1f} | {rate:.2f} | {seconds / ours:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
