"""Tokens of data a second, ours and TRL's: one process each, in turn, on the very same steps.

Ours is given no flag of speed or memory. TRL gets our token ids, each step's sorted by length so
that its batches need little padding. Each takes one step to warm up, and the rest are timed. Each
round has another seed, and so other records.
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
from typing import Any, NamedTuple

import peer
import trl
from datasets import Dataset
from transformers import TrainerCallback

from fsdp_qlora import train
from fsdp_qlora.devices import peak_memory
from fsdp_qlora.testing import TinyRuns
from fsdp_qlora.tokens.batches import Batches

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
OURS = "ours"
TRL_SETTINGS: dict[str, dict[str, Any]] = {
    "TRL, batch 1": {"batch_size": 1},
    "TRL, batch 2": {"batch_size": 2},
    "TRL, batch 4": {"batch_size": 4},
    "TRL, batch 8": {"batch_size": 8},
    "TRL, batch 4, padding-free": {"batch_size": 4, "padding_free": True},
}


class Case(NamedTuple):
    """A file in the data's folder, the flags that read it, and TRL's fastest setting on it."""

    file: str
    flags: dict[str, Any]
    best: str


QWEN_TEMPLATE = Path(trl.__file__).parent / "chat_templates/qwen2_5.jinja"
CASES = {
    "tools": Case(
        "messages_tool_calls.jsonl",
        {"total_batch_size": 8, "chat_template": QWEN_TEMPLATE},
        "TRL, batch 4",
    ),
    "alpaca": Case("alpaca_gpteacher_toolformer.json", {"total_batch_size": 32}, "TRL, batch 4"),
    "gsm8k": Case("gsm8k_train_2000.jsonl", {"total_batch_size": 8}, "TRL, batch 1"),
}


class Measured(NamedTuple):
    """Of the timed steps. The last two are ours alone."""

    tokens: int
    seconds: float
    peak_gib: float
    computed_tokens: int = 0
    seconds_building: float = 0.0


def flags_of(options: argparse.Namespace) -> dict[str, Any]:
    case = CASES[options.cases[0]]
    return case.flags | {
        "model_name": MODEL,
        "dataset": options.folder / case.file,
        "train_type": "qlora",
        "precision": "fp32",
        "lora_rank": 16,
        "context_length": 4096,
        "max_steps": options.steps + 1,
        "seed": options.seed,
        "world_size": 1,
        "save_model": False,
        "log_to": "stdout",
    }


def batches_of(flags: dict[str, Any]) -> Batches:
    return TinyRuns({}).job(flags | {"use_gradient_checkpointing": "auto"}).phases[0].batches


def time_ours(flags: dict[str, Any], folder: str) -> Measured:
    first, *_, last = train(**flags, output_dir=folder).metrics
    batches = batches_of(flags)
    start = time.perf_counter()
    for index in range(1, len(batches)):
        batches.step(index, rank=0)
    return Measured(
        tokens=last["tokens"] - first["tokens"],
        seconds=last["seconds"] - first["seconds"],
        peak_gib=last["peak_memory_gib"],
        computed_tokens=last["computed_tokens"] - first["computed_tokens"],
        seconds_building=time.perf_counter() - start,
    )


def time_trl(flags: dict[str, Any], folder: str, name: str) -> Measured:
    batches = batches_of(flags)
    rows = []
    for index in range(len(batches)):
        records = [vars(part[number]) for part, number in batches.records(index)]
        rows += sorted(records, key=lambda record: len(record["input_ids"]))
    trainer = peer.make_trainer(
        Dataset.from_list(rows),
        folder,
        records_in_step=flags["total_batch_size"],
        model=MODEL,
        num_train_epochs=1,
        max_length=None,
        train_sampling_strategy="sequential",
        pad_to_multiple_of=None,  # It can pad each batch to a multiple of 128, which is slower.
        **TRL_SETTINGS[name],
    )
    times = []

    class Clock(TrainerCallback):
        def on_step_end(self, *_: object, **__: object) -> None:
            times.append(time.perf_counter())

    trainer.add_callback(Clock())
    trainer.train()
    tokens = sum(len(row["input_ids"]) for row in rows[flags["total_batch_size"] :])
    return Measured(tokens, times[-1] - times[0], peak_memory() / 2**30)


def measure(name: str, case: str, seed: int, options: argparse.Namespace) -> Measured:
    command = [sys.executable, __file__, str(options.folder), "--cases", case, "--child", name]
    command += ["--steps", str(options.steps), "--seed", str(seed)]
    child = subprocess.run(command, capture_output=True, text=True)
    if child.returncode:
        sys.exit(child.stderr)
    last_line = child.stdout.splitlines()[-1]  # Libraries may print as they are imported.
    measured = Measured(*json.loads(last_line))
    rate = measured.tokens / measured.seconds
    print(f"{case}, {name}: {rate:.0f} tokens a second; {measured}", file=sys.stderr, flush=True)
    return measured


def compare(case: str, options: argparse.Namespace) -> None:
    peers = options.peers or [CASES[case].best]
    results: dict[str, list[Measured]] = {name: [] for name in [OURS, *peers]}
    for seed in range(options.seed, options.seed + options.rounds):
        for name in results:
            results[name].append(measure(name, case, seed, options))

    ours = results[OURS]
    for name, rounds in results.items():
        assert [each.tokens for each in rounds] == [each.tokens for each in ours]
        ratios = [theirs.seconds / own.seconds for own, theirs in zip(ours, rounds, strict=True)]
        cells = [
            case,
            name,
            f"{statistics.median(each.tokens / each.seconds for each in rounds):.0f}",
            f"{statistics.median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})",
            f"{max(each.peak_gib for each in rounds):.1f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    computed = sum(each.computed_tokens for each in ours) / sum(each.tokens for each in ours)
    building = max(each.seconds_building / each.seconds for each in ours)
    print(f"{case}: we compute {computed:.0%} of the tokens; building takes {building:.2%} at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    files = ", ".join(case.file for case in CASES.values())
    parser.add_argument("folder", type=Path, help=f"a folder with {files}")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--peers", nargs="+", choices=TRL_SETTINGS, help="default: the fastest")
    parser.add_argument("--steps", type=int, default=2, help="timed steps")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if name := options.child:
        flags = flags_of(options)
        with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            result = time_ours(flags, folder) if name == OURS else time_trl(flags, folder, name)
        print(json.dumps(result))
        return

    print("| Data | Trainer | Tokens/s, median | Ours over it, median (range) | Peak GiB |")
    for case in options.cases:
        compare(case, options)


if __name__ == "__main__":
    main()
