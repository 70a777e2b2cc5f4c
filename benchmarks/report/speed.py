"""QLoRA on one GPU, ours against transformers + PEFT + bitsandbytes, at Llama-3.1-8B's shape.

Both models live in one process and take turns on the same records. Memory is a trainer's own
weights and optimizer state, plus the most that its steps allocate. Padding does not count as
tokens.
"""

import gc
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest import SkipTest

import torch
from large_checkpoint import LLAMA_3_8B, TINY, write_repeating_checkpoint
from peft import LoraConfig, get_peft_model
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, BitsAndBytesConfig

from fsdp_qlora.devices import current_device, device_type
from fsdp_qlora.examples import write_jsonl
from fsdp_qlora.language.job import prepare
from fsdp_qlora.runs.job import load_task
from fsdp_qlora.settings.parsing import as_words, parse_settings
from report.context import Context
from report.kernels import profile_turn, synchronize
from report.machine import GIB
from report.processes import on_ranks
from report.results import Verdict, expect
from report.runs import planned

Records = list[dict[str, list[int]]]
STEPS = 2  # In each turn.
NEEDED_GIB = 32  # The peer, its logits for 8,192 tokens, and a model that is kept for its profile.
ROOMY_GIB = 70  # With this much, the peer also runs without recomputing.
MODEL_GIB = 6


class PeerSetting(NamedTuple):
    records: int  # In a pass.
    grouped: bool = False
    recomputes: bool = True

    @property
    def name(self) -> str:
        words = ["peer", f"{self.records} a pass"]
        if self.grouped:
            words.append("grouped by length")
        if not self.recomputes:
            words.append("not recomputing")
        return ", ".join(words)


@dataclass(frozen=True)
class Workload:
    name: str
    steps: list[Records]
    context_length: int
    peer_settings: list[PeerSetting]

    @property
    def tokens(self) -> int:
        return sum(len(record["labels"]) for step in self.steps for record in step)


def make_workloads(vocabulary: int, shrink: int) -> list[Workload]:
    """Steps of 32 records about as long as Alpaca's, a third of each a prompt; of 4 long ones;
    and of 8 that begin with the same 900 tokens."""
    rng = random.Random(0)
    longest = 2048 // shrink

    def record(length: int, prompt: int) -> dict[str, list[int]]:
        ids = rng.choices(range(vocabulary), k=length)
        return {"input_ids": ids, "labels": [-100] * prompt + ids[prompt:]}

    def short_record() -> dict[str, list[int]]:
        length = max(3, min(512, max(24, int(rng.lognormvariate(5.0, 0.6)))) // shrink)
        return record(length, length // 3)

    short = [[short_record() for _ in range(32)] for _ in range(STEPS)]
    long = [[record(longest, 0) for _ in range(4)] for _ in range(STEPS)]
    tools = record(900 // shrink, 900 // shrink)
    after_tools = [
        [{name: tools[name] + own[name] for name in own} for own in step[:8]] for step in short
    ]
    grouped = partial(PeerSetting, grouped=True)
    for_short = [grouped(16), grouped(8), grouped(8, recomputes=False)]
    for_long = [PeerSetting(4), PeerSetting(2, recomputes=False)]
    for_shared = [grouped(4), grouped(2, recomputes=False)]
    return [
        Workload("short records", short, longest, for_short),
        Workload(f"records of {longest:,} tokens", long, longest, for_long),
        Workload("a shared start", after_tools, longest, for_shared),
    ]


def _allocated() -> int:
    return torch.cuda.memory_allocated() if device_type() == "cuda" else 0


@dataclass(frozen=True)
class Contestant:
    """A trainer that has had its first turn, in which it compiles and makes its optimizer."""

    name: str
    turn: Callable[[], None]
    held: int
    note: str = ""


def _flags_in(changes: str) -> dict[str, str]:
    return dict(change.split("=") for change in changes.split(",") if change)


def ours(context: Context, model: Path, workload: Workload, changes: str) -> Contestant:
    flags = {
        "model_name": model,
        "dataset": write_jsonl(record for step in workload.steps for record in step),
    }
    flags |= {"lora_rank": 16, "total_batch_size": len(workload.steps[0]), "num_epochs": 1000}
    flags |= {
        "context_length": workload.context_length,
        "precision": "bf16_autocast",
    }
    flags |= {"output_dir": context.new_folder(), "log_to": "stdout"}
    flags |= _flags_in(changes)
    torch.cuda.empty_cache()  # The planner goes by the memory that the driver says is free.
    before = _allocated()
    job = prepare(parse_settings(flags))
    task = load_task(job, job.phases[0], None)

    def turn() -> None:
        progress = task.trainer.progress
        goal = progress.tokens + workload.tokens
        task.trainer.fit(task.get_step, [lambda report: report.tokens >= goal])
        expect(
            progress.tokens == goal and not progress.faulty_steps,
            "our turn did not learn from each record once",
        )

    turn()
    plan = planned(job)
    planned_speed = workload.tokens / (STEPS * plan.step_seconds)
    note = f" (planned {planned_speed:,.0f} and {plan.peak_memory_gib:.1f})"
    return Contestant(
        " ".join(["ours", *changes.split(), *as_words(job.choice.flags)]),
        turn,
        _allocated() - before,
        note,
    )


class Peer:
    """The stock tools, with fused attention and optimizer, and nothing frozen in fp32."""

    def __init__(self, folder: Path) -> None:
        four_bit = BitsAndBytesConfig(
            load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=torch.bfloat16
        )
        model = AutoModelForCausalLM.from_pretrained(
            folder,
            quantization_config=four_bit,
            dtype=torch.bfloat16,
            device_map=str(current_device()),
        )
        self.model = get_peft_model(
            model, LoraConfig(r=16, lora_alpha=16, target_modules="all-linear")
        ).train()
        trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        self.optimizer = torch.optim.AdamW(trained, lr=2e-4, fused=True)

    def _learn(self, records: Records) -> None:
        ids, labels = (
            pad_sequence([torch.tensor(record[name]) for record in records], True, -100).to(
                current_device()
            )
            for name in ("input_ids", "labels")
        )
        with torch.autocast(device_type(), torch.bfloat16):
            loss = self.model(
                ids.clamp(min=0), attention_mask=ids >= 0, labels=labels, use_cache=False
            ).loss
        loss.backward()

    def turn(self, steps: list[Records], setting: PeerSetting) -> None:
        self.model.gradient_checkpointing_disable()
        if setting.recomputes:
            self.model.gradient_checkpointing_enable({"use_reentrant": False})
        for step in steps:
            records = sorted(step, key=lambda row: len(row["labels"])) if setting.grouped else step
            for start in range(0, len(records), setting.records):
                self._learn(records[start : start + setting.records])
            self.optimizer.step()
            self.optimizer.zero_grad()


def measure(turn: Callable[[], None]) -> tuple[float, int]:
    """The seconds of a turn, and the most bytes that it added on the GPU."""
    synchronize()
    if device_type() == "cuda":
        torch.cuda.reset_peak_memory_stats()
    before = _allocated()
    start = time.perf_counter()
    turn()
    synchronize()
    seconds = time.perf_counter() - start
    peak = torch.cuda.max_memory_allocated() if device_type() == "cuda" else 0
    return seconds, peak - before


def race(context: Context, workload: Workload, contestants: list[Contestant]) -> None:
    rounds = [[measure(each.turn) for each in contestants] for _ in range(context.options.rounds)]
    for number, contestant in enumerate(contestants):
        seconds = [turns[number][0] for turns in rounds]
        peak = contestant.held + max(turns[number][1] for turns in rounds)
        detail = f"{workload.tokens / statistics.median(seconds):,.0f} tokens/s"
        detail += f", GPU peak {peak / GIB:.1f} GiB{contestant.note}"
        if number:
            ratios = [turns[number][0] / turns[0][0] for turns in rounds]
            detail += f"; {contestants[0].name} is {statistics.median(ratios):.2f} times as fast"
            detail += f" ({min(ratios):.2f}-{max(ratios):.2f} in {len(rounds)} rounds)"
        context.record(workload.name, Verdict("measured", detail), contestant.name)


def _on_the_rank(context: Context, model: Path, workloads: list[Workload]) -> None:
    # It plans anew for each shape, which would cost the peer seconds.
    torch.backends.cuda.enable_cudnn_sdp(False)
    is_roomy = all(card.free_gib >= ROOMY_GIB for card in context.machine.cards[:1])
    peer = Peer(model)
    peer.turn([workloads[0].steps[0][:8]], PeerSetting(8))
    peer_held = _allocated()
    to_profile = {}
    for workload in workloads:
        contestants = [ours(context, model, workload, changes) for changes in context.options.ours]
        for setting in workload.peer_settings:
            if setting.recomputes or is_roomy:
                turn = partial(peer.turn, workload.steps, setting)
                turn()
                contestants.append(Contestant(setting.name, turn, peer_held))
        race(context, workload, contestants)
        to_profile[workload.name] = contestants[0]
        del contestants
        gc.collect()
    # Last, since launches can stay slower once a profiler has run.
    for name, contestant in to_profile.items():
        title = f"{contestant.name}, {name}"
        context.attempt("profile", partial(profile_turn, contestant.turn, title), title)


def against_the_peer(context: Context) -> None:
    needed = NEEDED_GIB + MODEL_GIB * len(context.options.ours)
    for card in context.machine.cards[:1]:
        if card.free_gib < needed:
            raise SkipTest(f"it needs {needed} GiB on one GPU, and {card.free_gib:.1f} are free")
        if not card.has_bf16:
            raise SkipTest("this GPU has no bf16")
    for changes in context.options.ours:  # A misspelt flag should not wait for the peer to load.
        parse_settings({"model_name": "any"} | _flags_in(changes))
    shape = TINY if context.options.tiny else LLAMA_3_8B
    model = context.new_folder()
    write_repeating_checkpoint(model, shape)
    workloads = make_workloads(shape["vocab_size"], shrink=32 if context.options.tiny else 1)
    on_ranks(context, partial(_on_the_rank, context, model, workloads), ranks=1)
