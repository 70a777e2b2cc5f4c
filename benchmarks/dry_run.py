"""A step of the real engine at full size on simulated CUDA, beside the planner's figures."""

import simulation  # noqa: F401, I001 (it must come before torch)

import argparse
import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
import yaml
from counting import RankMeter
from simulation.device import Call
from simulation.jobs import full_size

from fsdp_qlora import plan
from fsdp_qlora.collectives import local
from fsdp_qlora.commands.plan import shape_file
from fsdp_qlora.compat import flash_attention_backward
from fsdp_qlora.examples import SAMPLES
from fsdp_qlora.planning.hardware import GIB
from fsdp_qlora.planning.meta_tensors import flash_workspace
from fsdp_qlora.ranks.layout import choose_layout
from fsdp_qlora.settings.parsing import parse_settings
from fsdp_qlora.settings.sections import NOTHING_CHOSEN
from fsdp_qlora.tokens.batches import heaviest_step
from fsdp_qlora.training.step import Step

CONFIGS = Path(__file__).parents[1] / "configs"


class Case(NamedTuple):
    """A model's shape, `train`'s flags, and the rank to simulate."""

    shape: str
    flags: dict[str, Any]
    rank: int = 0


class Simulated(NamedTuple):
    """A rank's bytes: its frozen weights, and its peaks on the device and on the host."""

    frozen: int
    device: int
    host: int


def small(**flags: Any) -> Case:
    shape = "llama-3.1-8b"
    common = {"model_name": shape, "lora_rank": 16, "context_length": 2048}
    return Case(shape, common | flags)


def shipped(config: str, rank: int = 0, **changes: Any) -> Case:
    flags = yaml.safe_load((CONFIGS / config).read_text()) | changes
    return Case(shape_file(flags["model_name"]).stem, flags, rank)


CASES = {
    "8B, QLoRA, one rank": small(world_size=1),
    "8B, QLoRA, one rank, weights offloaded": small(world_size=1, use_cpu_offload=True),
    "8B, QLoRA, sharded over 2": small(world_size=2),
    "8B, full, sharded over 8": small(world_size=8, train_type="full"),
    "8B, QLoRA, one record of 120,000 tokens": small(
        world_size=1, context_length=120_000, tile_tokens=4096, use_activation_cpu_offload=True
    ),
    "qlora_70b_fsdp.yaml": shipped("qlora_70b_fsdp.yaml"),
    "qlora_70b.yaml, stage 0": shipped("qlora_70b.yaml"),
    "qlora_70b.yaml, stage 1": shipped("qlora_70b.yaml", rank=1),
    "gpt_oss_20b.yaml": shipped("gpt_oss_20b.yaml"),
    "gpt_oss_20b.yaml, embedding on the GPU, experts not adapted": shipped(
        "gpt_oss_20b.yaml", use_embedding_cpu_offload=False, lora_expert_rank=0
    ),
    "qwen3_30b_a3b.yaml": shipped("qwen3_30b_a3b.yaml"),
    "gpt_oss_120b.yaml, stage 0": shipped("gpt_oss_120b.yaml"),
    "gpt_oss_120b.yaml, stage 3": shipped("gpt_oss_120b.yaml", rank=3),
    "llama_3_3_70b.yaml, stage 0": shipped("llama_3_3_70b.yaml"),
    "llama_3_3_70b.yaml, stage 1": shipped("llama_3_3_70b.yaml", rank=1),
}


def whole_step(flags: dict[str, Any]) -> Step:
    """Every microbatch that a rank has in a step whose records all fill the context."""
    settings = parse_settings(flags)
    ranks = settings.launch.world_size
    data_ranks = choose_layout(settings.sharding, ranks, ranks).data_ranks
    records = settings.batches.records_in_step(data_ranks) // data_ranks
    context = settings.data.context_length
    lengths = [context] * (settings.batches.tokens_in_pass(context) // context)
    one = heaviest_step(lengths, ranks=1, budget=sum(lengths), padded=False)
    return replace(one, passes=one.passes * math.ceil(records / len(lengths)))


def count_call(meter: RankMeter, call: Call) -> None:
    """A watcher does not see what a kernel or a compiled function keeps inside."""
    meter.track(call.result)
    if call.function is flash_attention_backward:
        meter.peak = max(meter.peak, meter.now + flash_workspace(*call.args))


def simulate(case: Case, step: Step) -> Simulated:
    config = (SAMPLES / f"shapes/{case.shape}.json").read_text()
    with full_size(config, case.flags, case.rank) as (device, runner):
        parameters = list(runner.model.parameters())
        frozen = sum(local(weight).nbytes for weight in parameters if not weight.requires_grad)
        trained = [local(weight) for weight in parameters if weight.requires_grad]
        moments = [torch.empty_like(weight) for weight in trained + trained]
        on_device = RankMeter("cuda")
        on_device.track([parameters, moments])
        device.watchers.append(partial(count_call, on_device))
        with on_device.watching_resizes(), RankMeter("cpu") as on_host:
            runner.train(step, 1.0)
    return Simulated(frozen, on_device.peak, on_host.peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="Only the cases whose name contains this.")
    parser.add_argument(
        "--records",
        type=int,
        help="Simulate steps of only this many records. The plan stays that of the whole step.",
    )
    options = parser.parse_args()
    print(
        "| Run | Microbatches | Frozen weights, GiB | Peak | Planned | Offloaded "
        "| The node's RAM, planned |"
    )
    for name, case in CASES.items():
        if options.only not in name:
            continue
        shorter = {"total_batch_size": options.records} if options.records else {}
        step = whole_step(case.flags | shorter)
        simulated = simulate(case, step)
        planned = plan(**NOTHING_CHOSEN | case.flags, gpu_memory=999)
        sizes = [
            simulated.frozen / GIB,
            simulated.device / GIB,
            sum(planned["stages"][case.rank].values()),
            simulated.host / GIB,
            planned["host_memory_gib"],
        ]
        cells = [name, str(len(step.passes)), *(f"{size:.2f}" for size in sizes)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
