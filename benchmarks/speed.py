"""Tokens a second, ours and TRL's: one process each, in turn, on the same records.

Each takes one step to warm up, and the rest are timed; padding does not count as tokens. The first round tries every
setting. Later rounds repeat ours, TRL at batch 8, and the fastest of TRL's other settings.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import peer
from transformers import TrainerCallback

from fsdp_qlora import train

# TRL can pad each batch up to a multiple of 128 tokens, which would only slow it here.
TIGHT = {"pad_to_multiple_of": None}
TRL_SETTINGS = {
    "TRL, batch 8": {"batch_size": 8, **TIGHT},
    "TRL, batch 1 x 8": {"batch_size": 1, **TIGHT},
    "TRL, batch 2 x 4, grouped by length": {"batch_size": 2, "train_sampling_strategy": "group_by_length", **TIGHT},
    "TRL, batch 8, padding-free": {"batch_size": 8, "padding_free": True, **TIGHT},
}
OURS = "ours, batch 8"


def time_ours(name: str, data: Path, steps: int, folder: str) -> tuple[int, float]:
    settings = {"dataset": data, "dataset_samples": 8 * (steps + 1), "world_size": 1, "save_model": False}
    lines = train(**peer.OURS, **settings, batch_size=8, output_dir=folder).metrics
    return lines[-1]["tokens"] - lines[0]["tokens"], lines[-1]["seconds"] - lines[0]["seconds"]


def time_trl(name: str, data: Path, steps: int, folder: str) -> tuple[int, float]:
    trainer = peer.make_trainer(peer.read_rows(data, 8 * (steps + 1)), folder, num_train_epochs=1, **TRL_SETTINGS[name])
    training_step, tokens, marks = trainer.training_step, [], []

    def counting_step(model: object, inputs: dict, *others: object) -> object:
        tokens.append(
            int(inputs["attention_mask"].sum()) if "attention_mask" in inputs else inputs["input_ids"].numel()
        )
        return training_step(model, inputs, *others)

    class Clock(TrainerCallback):
        def on_step_end(self, *_: object, **__: object) -> None:
            marks.append((sum(tokens), time.perf_counter()))

    trainer.training_step = counting_step
    trainer.add_callback(Clock())
    trainer.train()
    return marks[-1][0] - marks[0][0], marks[-1][1] - marks[0][1]


def measure(name: str, data: Path, steps: int) -> float:
    command = [sys.executable, __file__, str(data), "--steps", str(steps), "--child", name]
    child = subprocess.run(command, capture_output=True, text=True)
    if child.returncode:
        sys.exit(child.stderr)
    tokens, seconds = json.loads(child.stdout)
    print(f"{name}: {tokens:,} tokens at {tokens / seconds:.0f} a second", file=sys.stderr, flush=True)
    return tokens / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="GSM8K's training set, as JSONL")
    parser.add_argument("--steps", type=int, default=3, help="timed steps of 8 records")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if name := arguments.child:
        with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            result = (time_ours if name == OURS else time_trl)(name, arguments.data, arguments.steps, folder)
        print(json.dumps(result))
        return

    speeds = {name: [measure(name, arguments.data, arguments.steps)] for name in [OURS, *TRL_SETTINGS]}
    batch_8, *others = TRL_SETTINGS
    for name in [OURS, batch_8, max(others, key=lambda name: speeds[name])] * (arguments.rounds - 1):
        speeds[name].append(measure(name, arguments.data, arguments.steps))
    print("| Trainer | Rounds | Tokens/s, median | Ours over it within a round, median (range) |")
    for name, values in speeds.items():
        ratios = [ours / theirs for ours, theirs in zip(speeds[OURS], values, strict=False)]
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
        print(f"| {name} | {len(values)} | {statistics.median(values):.0f} | {spread} |")


if __name__ == "__main__":
    main()
