"""Records a second with pictures, against TRL + PEFT + bitsandbytes, on the tutorial's task.

Both sides hold SmolVLM-256M-Instruct's decoder in NF4 under adapters of rank 16, leave its tower
frozen and unquantized, compute in fp32, and take turns in processes of their own. Loading is not
timed. No picture is seen twice.
"""

import argparse
import subprocess
import sys
import time
from contextlib import redirect_stdout
from typing import Any

import peer
import torch
from datasets import Dataset
from peft import LoraConfig
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor, BitsAndBytesConfig
from trl import SFTConfig, SFTTrainer

from fsdp_qlora import launch
from fsdp_qlora.commands.arguments import read_settings
from fsdp_qlora.examples import scratch_folder
from fsdp_qlora.language.job import prepare
from fsdp_qlora.language.task import LanguageJob
from fsdp_qlora.multimodal.examples import GARMENTS, read_fashion
from fsdp_qlora.runs.job import load_task

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
QUESTION = f"Which is it: {', '.join(GARMENTS)}?"
RECORDS = 8  # In a step.


def rows_of(count: int, picture_first: bool) -> list[dict[str, Any]]:
    parts = [{"type": "text", "text": QUESTION}, {"type": "image"}]
    if picture_first:
        parts.reverse()
    pictures, classes = read_fashion("train")
    return [
        {
            "image": Image.fromarray(picture).convert("RGB"),
            "prompt": [{"role": "user", "content": parts}],
            "completion": [
                {"role": "assistant", "content": [{"type": "text", "text": GARMENTS[number]}]}
            ],
        }
        for picture, number in zip(pictures[:count], classes, strict=False)
    ]


def timed_steps(job: LanguageJob) -> tuple[float, float]:
    task = load_task(job, job.phases[0])
    waits = []

    def get_step(index: int) -> Any:
        asked = time.perf_counter()
        step = task.get_step(index)
        waits.append(time.perf_counter() - asked)
        return step

    start = time.perf_counter()
    task.trainer.fit(get_step)
    return time.perf_counter() - start, sum(waits)


def time_ours(rows: list[dict[str, Any]], side: int) -> tuple[float, float]:
    flags = {"model_name": MODEL, "dataset": rows, "max_image_size": side, "lr": 2e-4}
    flags |= {"train_type": "qlora", "precision": "fp32", "lora_rank": 16, "world_size": 1}
    flags |= {"total_batch_size": RECORDS, "output_dir": scratch_folder()}
    return launch(timed_steps, prepare(read_settings(None, flags)), ranks=1)[0]


def time_trl(rows: list[dict[str, Any]], side: int, batch_size: int) -> tuple[float, float]:
    size = {"longest_edge": side}
    processor = AutoProcessor.from_pretrained(
        MODEL, size=size, max_image_size=size, image_seq_len=(side // 64) ** 2
    )
    four_bit = BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_compute_dtype=torch.float32,
        llm_int8_skip_modules=["lm_head", "model.vision_model", "model.connector"],
    )
    model = AutoModelForImageTextToText.from_pretrained(
        MODEL, quantization_config=four_bit, dtype=torch.float32, device_map="cpu"
    )
    options = peer.THEIRS | {"num_train_epochs": 1, "per_device_train_batch_size": batch_size}
    options["gradient_accumulation_steps"] = RECORDS // batch_size
    trainer = SFTTrainer(
        model,
        SFTConfig(scratch_folder(), **options),
        train_dataset=Dataset.from_list(rows),
        processing_class=processor,
        peft_config=LoraConfig(r=16, lora_alpha=16, target_modules=r".*text_model.*_proj"),
    )
    start = time.perf_counter()
    trainer.train()
    assert trainer.state.global_step * RECORDS == len(rows)
    return time.perf_counter() - start, 0.0


def seconds_of(batch_size: int) -> list[float]:
    """In all, and waiting for data, in a new process. A size of 0 stands for ours."""
    command = [sys.executable, *sys.argv, "--child", str(batch_size)]
    child = subprocess.run(command, capture_output=True, text=True)
    if child.returncode:
        sys.exit(child.stderr)
    return [float(word) for word in child.stdout.split()[-2:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=256, choices=[128, 256, 512])
    parser.add_argument("--picture_first", action="store_true", help="Then no prefix is shared")
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--batch_sizes", type=int, nargs="+", default=[2, 4, 8], help="TRL's")
    parser.add_argument("--child", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    records = options.steps * RECORDS
    if options.child is not None:
        job = rows_of(records, options.picture_first), options.side
        with redirect_stdout(sys.stderr):
            seconds = time_trl(*job, options.child) if options.child else time_ours(*job)
        return print(*seconds)

    ours, waiting = seconds_of(0)
    print(f"Ours waits for data for {waiting / ours:.1%} of the time.")
    print("| | Records/s | Ours is faster by |")
    for size in [0, *options.batch_sizes]:
        seconds = seconds_of(size)[0] if size else ours
        name = f"TRL, batch {size}" if size else "ours"
        print(f"| {name} | {records / seconds:.2f} | {seconds / ours:.2f} |", flush=True)


if __name__ == "__main__":
    main()
