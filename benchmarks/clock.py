"""The model of time beside a real clock, for six layouts of SmolLM2-135M on two CPU ranks."""

import argparse
import statistics
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from fsdp_qlora import launch
from fsdp_qlora.planning.blocks import empty_language_model
from fsdp_qlora.planning.estimates import Estimator
from fsdp_qlora.planning.hardware import Hardware
from fsdp_qlora.planning.timing import Clock
from fsdp_qlora.planning.workload import Workload
from fsdp_qlora.runs.job import Job, load_task
from fsdp_qlora.settings.sections import NOTHING_CHOSEN
from fsdp_qlora.testing import TinyRuns

WHOLE_SHARE = {"microbatch_tokens": 2048}
KEPT = {"use_gradient_checkpointing": False}
LAYOUTS = {
    "sharded, recomputed, a record a pass": {"microbatch_tokens": 1},
    "sharded, recomputed": WHOLE_SHARE,
    "sharded": WHOLE_SHARE | KEPT,
    "replicas": WHOLE_SHARE | KEPT | {"sharding_strategy": "ddp", "no_sync": True},
    "a pipeline": WHOLE_SHARE | KEPT | {"pipeline_parallel_degree": 2},
    "a pipeline, in 2 microbatches": WHOLE_SHARE
    | KEPT
    | {"pipeline_parallel_degree": 2, "microbatches": 2},
}
STEPS = 2


def modelled_seconds(job: Job) -> float:
    (phase,) = job.phases
    clock = Clock(phase.spec, phase.batches.cost, Hardware(2, 2, 99, is_gpu=False))
    steps = [phase.batches.contents(index)[0] for index in range(STEPS)]
    workload = Workload([], steps, phase.batches.total_batch_size)
    return Estimator(empty_language_model(phase.spec), clock, workload).timing(job.settings).seconds


def time_on_rank(jobs: list[Job], rounds: int) -> list[list[float]]:
    """For each job, the seconds of a step in each round. All are loaded, and then take turns."""
    tasks = [load_task(job, job.phases[0]) for job in jobs]
    seconds: list[list[float]] = [[] for _ in jobs]
    for task in tasks:
        task.trainer.take_step(0, task.read_step(0))
    for _ in range(rounds):
        for task, own in zip(tasks, seconds, strict=True):
            start = time.perf_counter()
            for index in range(STEPS):
                task.trainer.take_step(index, task.read_step(index))
            own.append((time.perf_counter() - start) / STEPS)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="GSM8K's training set, as JSONL")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    common = {"model_name": "HuggingFaceTB/SmolLM2-135M-Instruct", "dataset": options.data}
    common |= {"lora_rank": 16, "total_batch_size": 8, "world_size": 2, "log_to": "stdout"}
    tiny = TinyRuns(NOTHING_CHOSEN | common)
    jobs = [tiny.job(flags) for flags in LAYOUTS.values()]
    with redirect_stdout(sys.stderr):
        measured = launch(time_on_rank, jobs, options.rounds, ranks=2)[0]
    print("| Layout | Seconds by the model | By the clock, median (range) |")
    for name, job, seconds in zip(LAYOUTS, jobs, measured, strict=True):
        clock = f"{statistics.median(seconds):.1f} ({min(seconds):.1f}-{max(seconds):.1f})"
        print(f"| {name} | {modelled_seconds(job):.1f} | {clock} |")


if __name__ == "__main__":
    main()
