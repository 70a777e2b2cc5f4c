"""QLoRA on one GPU, ours against transformers + PEFT + bitsandbytes, on a random model of Llama-3.1-8B's shape.

Both models live in one process and take turns on the same records. Memory is a trainer's own weights and optimizer
state, plus the most that its steps allocate. Padding does not count as tokens.
"""

import argparse
import gc
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch
from large_checkpoint import LLAMA_3_8B, write_checkpoint
from peft import LoraConfig, get_peft_model
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, BitsAndBytesConfig

from fsdp_qlora import launch
from fsdp_qlora.examples import scratch_folder, write_jsonl
from fsdp_qlora.language.footprint import empty_model
from fsdp_qlora.language.job import Job, prepare
from fsdp_qlora.language.planning import Hardware, estimate
from fsdp_qlora.language.task import load_task
from fsdp_qlora.parsing import parse_settings

Records = list[dict[str, list[int]]]
STEPS = 3  # In each turn.


def make_records(workload: str) -> list[Records]:
    """Steps of 32 short records, with about the lengths of Alpaca's and a prompt of a third; or of 4 long ones."""
    rng, steps = random.Random(0), []
    for _ in range(STEPS):
        short = [min(512, max(24, int(rng.lognormvariate(5.0, 0.6)))) for _ in range(32)]
        rows = [rng.choices(range(128000), k=n) for n in (short if workload == "short" else [2048] * 4)]
        prompts = [len(ids) // 3 if workload == "short" else 0 for ids in rows]
        steps.append([{"input_ids": r, "labels": [-100] * p + r[p:]} for r, p in zip(rows, prompts, strict=True)])
    return steps


def our_job(folder: Path, workload: str, flags: dict[str, str]) -> Job:
    steps = make_records(workload)
    settings = {"model_name": folder, "dataset": write_jsonl(record for step in steps for record in step)}
    settings |= {"lora_rank": 16, "total_batch_size": len(steps[0]), "num_epochs": 1000, "world_size": 1}
    settings |= {"context_length": 2048, "batch_size": 4, "output_dir": scratch_folder(), "log_to": "stdout"}
    return prepare(parse_settings(settings | flags))


def planned_gib(job: Job) -> float:
    plan, lengths = job.phases[0].plan, job.data.training.longest(job.phases[0].batches.total_batch_size)
    return estimate(plan, empty_model(plan), job.settings, Hardware(1, 1, 80), lengths).peak_memory_gib


def ours(job: Job) -> Callable[[], None]:
    task = load_task(job, job.phases[0], None)
    return lambda: task.trainer.fit(task.get_step, [lambda report: report.step % STEPS == 0])


def peer(folder: Path) -> Callable[[list[Records], int, bool], None]:
    """The stock tools, with checkpointing, fused attention and a fused optimizer, and nothing frozen cast to fp32."""
    four_bit = BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=torch.bfloat16)
    model = AutoModelForCausalLM.from_pretrained(
        folder, quantization_config=four_bit, dtype=torch.bfloat16, device_map="cuda:0"
    )
    model.gradient_checkpointing_enable({"use_reentrant": False})
    model = get_peft_model(model, LoraConfig(r=16, lora_alpha=16, target_modules="all-linear")).train()
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=2e-4, fused=True)

    def turn(steps: list[Records], batch_size: int, grouped: bool) -> None:
        for records in steps:
            records = sorted(records, key=lambda record: len(record["labels"])) if grouped else records
            for start in range(0, len(records), batch_size):
                ids, labels = (
                    pad_sequence([torch.tensor(r[name]) for r in records[start:][:batch_size]], True, -100).cuda()
                    for name in ("input_ids", "labels")
                )
                with torch.autocast("cuda", torch.bfloat16):
                    loss = model(ids.clamp(min=0), attention_mask=ids >= 0, labels=labels, use_cache=False).loss
                loss.backward()
            optimizer.step()
            optimizer.zero_grad()

    return turn


def measure(turn: Callable[[], None]) -> tuple[float, int]:
    """The seconds of a turn, and the most bytes that it added."""
    torch.cuda.synchronize()
    torch.cuda.reset_peak_memory_stats()
    before, start = torch.cuda.memory_allocated(), time.perf_counter()
    turn()
    torch.cuda.synchronize()
    return time.perf_counter() - start, torch.cuda.max_memory_allocated() - before


def print_profile(turn: Callable[[], None]) -> None:
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profiler:
        seconds, _ = measure(turn)
    kernels = sorted(profiler.key_averages(), key=lambda kernel: -kernel.self_device_time_total)
    busy = sum(kernel.self_device_time_total for kernel in kernels)
    print(f"The GPU was busy for {busy / 1e6:.2f} of {seconds:.2f} s")
    for kernel in kernels[:25]:
        print(f"{kernel.self_device_time_total / busy:6.1%} {kernel.count:6} {kernel.key[:150]}", flush=True)


def compare(folder: Path, jobs: dict[str, dict[str, Job]], rounds: int, profile: bool) -> list[str]:
    peer_turn, lines = peer(folder), []
    peer_turn(make_records("short")[:1], 8, True)
    peer_held = torch.cuda.memory_allocated()
    for workload, variants in jobs.items():
        steps, turns, held = make_records(workload), {}, {}
        for name, job in variants.items():
            before = torch.cuda.memory_allocated()
            turns[name] = ours(job)
            turns[name]()
            held[name] = torch.cuda.memory_allocated() - before
            print(f"{name}, {workload}: planned {planned_gib(job):.1f} GiB", flush=True)
        for size, grouped in [(16, False), (16, True), (8, True)] if workload == "short" else [(2, False), (4, False)]:
            name = f"peer, {size} a pass" + ", grouped by length" * grouped
            turns[name], held[name] = lambda s=steps, n=size, g=grouped: peer_turn(s, n, g), peer_held
            turns[name]()
        results = [{name: measure(turn) for name, turn in turns.items()} for _ in range(rounds)]
        tokens, first = sum(len(record["labels"]) for step in steps for record in step), next(iter(turns))
        for name in turns:
            speed = tokens / statistics.median(result[name][0] for result in results)
            ratios = sorted(result[name][0] / result[first][0] for result in results)
            spread = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f}-{ratios[-1]:.2f})"
            memory = (held[name] + max(result[name][1] for result in results)) / 2**30
            lines.append(f"| {workload} | {name} | {speed:,.0f} | {spread} | {memory:.1f} |")
            print(lines[-1], flush=True)
        if profile:
            print_profile(turns[first])
        turns.clear()
        gc.collect()
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the 16 GB checkpoint")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--ours", nargs="*", default=[""], help="our settings to try, each as flag=value,flag=value")
    parser.add_argument("--profile", action="store_true", help="print the kernels of our first setting, by their time")
    arguments = parser.parse_args()
    write_checkpoint(arguments.folder, LLAMA_3_8B, "cuda")
    variants = {f"ours {text}".strip(): dict(f.split("=") for f in text.split(",") if f) for text in arguments.ours}
    jobs = {
        workload: {name: our_job(arguments.folder, workload, flags) for name, flags in variants.items()}
        for workload in ("short", "long")
    }
    (lines,) = launch(compare, arguments.folder, jobs, arguments.rounds, arguments.profile, ranks=1)
    print(f"\n{torch.cuda.get_device_name()}, torch {torch.__version__}")
    print(
        "| Records | Trainer | Tokens/s | The first line's speed over it, median (range) | Peak GiB |", *lines, sep="\n"
    )


if __name__ == "__main__":
    main()
