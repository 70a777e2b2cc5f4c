"""The planner's peak memory and traffic beside those of real steps of small models on CPU ranks."""

import argparse
import random
import sys
from contextlib import redirect_stdout
from functools import cache, partial
from typing import Any, NamedTuple

from counting import metered

from fsdp_qlora import launch
from fsdp_qlora.commands.arguments import read_settings
from fsdp_qlora.examples import scratch_folder, tiny_checkpoint, write_jsonl
from fsdp_qlora.language.job import prepare
from fsdp_qlora.planning.fitting import make_plan
from fsdp_qlora.planning.hardware import GIB, Hardware
from fsdp_qlora.runs.job import Job, load_task
from fsdp_qlora.settings.sections import NOTHING_CHOSEN, Settings

MIB = 2**20
VOCABULARY = 4000
TOKENS = 128
SMALL = {
    "hidden_size": 256,
    "intermediate_size": 768,
    "num_hidden_layers": 4,
    "head_dim": 64,
    "vocab_size": VOCABULARY,
}
LARGER = {"hidden_size": 512, "intermediate_size": 1536, "num_hidden_layers": 6, "head_dim": 128}
NARROW = {"hidden_size": 128, "intermediate_size": 448, "num_hidden_layers": 2, "head_dim": 16}
# Heads of two sizes, an embedding for each block, and blocks that reuse others' keys and values.
GEMMA_4 = {
    "num_hidden_layers": 6,
    "layer_types": ["sliding_attention", "sliding_attention", "full_attention"] * 2,
    "sliding_window": 32,
    "global_head_dim": 128,
    "num_kv_shared_layers": 2,
    "hidden_size_per_layer_input": 32,
    "vocab_size_per_layer_input": VOCABULARY,
    "final_logit_softcapping": 30.0,
}
MODELS: dict[str, dict[str, Any]] = {
    "1M": SMALL | NARROW,
    "5M": SMALL,
    "23M": SMALL | LARGER,
    "Mistral, sliding window": SMALL | {"family": "mistral", "sliding_window": 32},
    "Gemma 4": SMALL | GEMMA_4 | {"family": "gemma4_text"},
    "Mixtral, 8 experts": SMALL | {"family": "mixtral"},
}
PIPELINE = {"pipeline_parallel_degree": 2}
TENSOR = {"tensor_parallel_degree": 2}
LAYOUTS: dict[str, dict[str, Any]] = {
    "one rank": {"world_size": 1},
    "one rank, no checkpointing": {"world_size": 1, "use_gradient_checkpointing": False},
    "sharded": {"world_size": 2},
    "shard_grad_op": {"world_size": 2, "sharding_strategy": "shard_grad_op"},
    "ddp": {"world_size": 2, "sharding_strategy": "ddp"},
    "tensor": {"world_size": 2} | TENSOR,
    "pipeline": {"world_size": 2} | PIPELINE,
    "pipeline x sharded": {"world_size": 4} | PIPELINE,
    "tensor x sharded": {"world_size": 4} | TENSOR,
}
LONG = {"world_size": 1, "context_length": 32_768, "total_batch_size": 1, "batch_size": 1}
LONG_LAYOUTS = {"32,768 tokens": LONG, "32,768 tokens, in tiles": LONG | {"tile_tokens": 4096}}
FLAGS = LAYOUTS | LONG_LAYOUTS
COMMON = {
    "context_length": TOKENS,
    "batch_size": 2,
    "total_batch_size": 8,
    "lora_rank": 16,
    "log_to": "stdout",
    "precision": "fp32",
}


class Case(NamedTuple):
    """A key of `MODELS`, a train type, and a key of `FLAGS`."""

    model: str
    method: str
    layout: str


class Measured(NamedTuple):
    """Bytes in a run's second step."""

    peak: int
    sent: float


def all_cases() -> list[Case]:
    cases = []
    for model, method in ("5M", "qlora"), ("5M", "full"), ("23M", "qlora"):
        cases += [Case(model, method, layout) for layout in LAYOUTS]
    cases += [Case("23M", method, "sharded") for method in ("lora", "hqq_lora", "bnb_dora", "full")]
    for model, config in MODELS.items():
        if "family" in config:
            layouts = "one rank", "one rank, no checkpointing", "sharded"
            cases += [Case(model, "qlora", layout) for layout in layouts]
    return cases + [Case("1M", "qlora", layout) for layout in LONG_LAYOUTS]


@cache
def checkpoint(model: str) -> str:
    return tiny_checkpoint(**MODELS[model])


@cache
def dataset(tokens: int) -> str:
    rng = random.Random(0)
    return write_jsonl({"input_ids": rng.choices(range(VOCABULARY), k=tokens)} for _ in range(16))


def settings_of(case: Case) -> Settings:
    flags = {
        "model_name": checkpoint(case.model),
        "train_type": case.method,
        "dataset": dataset(FLAGS[case.layout].get("context_length", TOKENS)),
        "output_dir": scratch_folder(),
    }
    return read_settings(None, NOTHING_CHOSEN | COMMON | flags | FLAGS[case.layout])


def measure_on_rank(job: Job) -> Measured:
    task = load_task(job, job.phases[0])
    trainer = task.trainer
    trainer.take_step(0, task.get_step(0))
    step = task.get_step(1)
    alive = [*trainer.runner.model.parameters(), *trainer.updater.optimizer.state.values()]
    with metered(alive) as meter:
        trainer.take_step(1, step)
    return Measured(meter.peak, meter.sent)


def measure_all_on_rank(jobs: list[Job]) -> list[Measured]:
    return [measure_on_rank(job) for job in jobs]


def measure(cases: list[Case], ranks: int) -> list[Measured]:
    """For each case, the peak of the fullest rank and the traffic of the busiest."""
    with redirect_stdout(sys.stderr):
        jobs = [prepare(settings_of(case)) for case in cases]
        by_rank = launch(partial(measure_all_on_rank, jobs), ranks=ranks)
    return [
        Measured(max(rank.peak for rank in by_case), max(rank.sent for rank in by_case))
        for by_case in zip(*by_rank, strict=True)
    ]


def row(case: Case, measured: Measured) -> str:
    ranks = FLAGS[case.layout]["world_size"]
    hardware = Hardware(ranks, ranks, memory_gib=99, is_gpu=False)
    planned, _, _ = make_plan(settings_of(case), hardware)
    peak = planned.peak_memory_gib * GIB
    cells = [*case, f"{measured.peak / MIB:.0f}", f"{peak / measured.peak:.2f}"]
    if ranks > 1:
        cells += [f"{measured.sent / MIB:.1f}", f"{planned.link_gib * GIB / measured.sent:.2f}"]
    else:
        cells += ["", ""]
    return f"| {' | '.join(cells)} |"


def pipeline_waste(data: str, records: int) -> str:
    """A pipeline's padding and idle time on real records, if a pass's time goes by its tokens."""
    flags = {
        "model_name": "HuggingFaceTB/SmolLM2-135M",
        "dataset": data,
        "batch_size": 8,
        "total_batch_size": records,
        "output_dir": scratch_folder(),
    }
    batches = prepare(read_settings(None, flags | LAYOUTS["pipeline"])).phases[0].batches
    steps = []
    for index in range(50):
        steps.append([len(inputs["input_ids"]) for inputs in batches.step(index, 0).passes])
    tokens = sum(map(sum, steps))
    padding = 1 - tokens / sum(len(step) * max(step) for step in steps)
    waiting = sum(map(max, steps))
    return (
        f"{records} records a step: {padding:.0%} of the link is padding, "
        f"and the bubble is about {waiting / (tokens + waiting):.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="GSM8K's training set as JSONL, for the pipeline")
    parser.add_argument("--only", default="", help="only the cases that mention this")
    options = parser.parse_args()
    data = options.data
    print(
        "| Model | Method | Layout | Peak MiB | Planned over measured "
        "| MiB sent | Planned over counted |"
    )
    for ranks in 1, 2, 4:
        cases = [case for case in all_cases() if FLAGS[case.layout]["world_size"] == ranks]
        cases = [case for case in cases if options.only in " ".join(case)]
        for case, measured in zip(cases, measure(cases, ranks) if cases else [], strict=True):
            print(row(case, measured), flush=True)
    if data:
        for records in 8, 32:
            print(pipeline_waste(data, records))


if __name__ == "__main__":
    main()
