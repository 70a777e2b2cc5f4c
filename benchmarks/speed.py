"""Tokens a second, ours and TRL's: one process each, in turn, on the same records.

Each contender trains for two epochs over the same few records and the second is timed. So all are timed on exactly
the same tokens, whatever order they take them in, and none pays for warming up.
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

# By default TRL pads each batch up to a multiple of 128 tokens on some devices; it is faster here without.
TIGHT = {"pad_to_multiple_of": None}
TRL_SETTINGS = {
    "TRL, batch 8": {"batch_size": 8, **TIGHT},
    "TRL, batch 4 x 2": {"batch_size": 4, **TIGHT},
    "TRL, batch 2 x 4": {"batch_size": 2, **TIGHT},
    "TRL, batch 1 x 8": {"batch_size": 1, **TIGHT},
    "TRL, batch 2 x 4, grouped by length": {"batch_size": 2, "train_sampling_strategy": "group_by_length", **TIGHT},
    "TRL, batch 8, padding-free": {"batch_size": 8, "padding_free": True, **TIGHT},
}
OUR_SETTINGS = {"ours, batch 8": {"batch_size": 8}, "ours, batch 1 x 8": {"batch_size": 1}}


def time_ours(name: str, data: Path, steps: int, folder: str) -> tuple[int, float]:
    settings = {"dataset": data, "dataset_samples": 8 * steps, "num_epochs": 2, "world_size": 1, "save_model": False}
    lines = train(**peer.OURS, **OUR_SETTINGS[name], **settings, output_dir=folder).metrics
    return lines[-1]["tokens"] - lines[steps - 1]["tokens"], lines[-1]["seconds"] - lines[steps - 1]["seconds"]


def time_trl(name: str, data: Path, steps: int, folder: str) -> tuple[int, float]:
    ends = []

    class Clock(TrainerCallback):
        def on_step_end(self, *_: object, **__: object) -> None:
            ends.append(time.perf_counter())

    trainer = peer.make_trainer(peer.read_rows(data, 8 * steps), folder, num_train_epochs=2, **TRL_SETTINGS[name])
    trainer.add_callback(Clock())
    trainer.train()
    return sum(len(ids) for ids in trainer.train_dataset["input_ids"]), ends[-1] - ends[steps - 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="GSM8K's training set, as JSONL")
    parser.add_argument("--steps", type=int, default=4, help="steps of 8 records in an epoch")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", action="append", choices=[*OUR_SETTINGS, *TRL_SETTINGS], help="may be repeated")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if name := arguments.child:
        with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            result = (time_ours if name in OUR_SETTINGS else time_trl)(name, arguments.data, arguments.steps, folder)
        print(json.dumps(result))
        return

    speeds: dict[str, list[float]] = {name: [] for name in arguments.only or [*OUR_SETTINGS, *TRL_SETTINGS]}
    counts = set()
    for _ in range(arguments.rounds):
        for name in speeds:
            command = [sys.executable, __file__, str(arguments.data), "--steps", str(arguments.steps), "--child", name]
            child = subprocess.run(command, capture_output=True, text=True)
            if child.returncode:
                sys.exit(child.stderr)
            tokens, seconds = json.loads(child.stdout)
            counts.add(tokens)
            speeds[name].append(tokens / seconds)
            print(f"{name}: {tokens / seconds:.0f} tokens/s", file=sys.stderr, flush=True)
    assert len(counts) == 1, f"The contenders saw different tokens: {counts}"
    first, ours = next(iter(speeds.items()))
    print(f"{counts.pop():,} tokens timed. The ratio is of `{first}` to each, within a round.")
    for name, values in speeds.items():
        ratios = [mine / theirs for mine, theirs in zip(ours, values, strict=True)]
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
        print(f"| {name} | {statistics.median(values):.0f} | {spread} |")


if __name__ == "__main__":
    main()
