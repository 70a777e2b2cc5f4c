"""Whether the planner chooses well: against every other layout, and on a simulated GPU."""

import simulation  # noqa: F401, I001 (it must come before torch)

import argparse
from bisect import bisect_left
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import dry_run

from fsdp_qlora import UserError
from fsdp_qlora.examples import SAMPLES, scratch_folder
from fsdp_qlora.planning.choosing import Flags, Search, choose
from fsdp_qlora.planning.fitting import Planner, for_hardware
from fsdp_qlora.planning.hardware import GIB, find_hardware
from fsdp_qlora.settings.commands import PlanSettings
from fsdp_qlora.settings.parsing import as_words, parse_settings
from fsdp_qlora.settings.sections import NOTHING_CHOSEN

FULL = {"train_type": "full"}


class Pair(NamedTuple):
    """A shape, the GPUs, and the flags that differ from QLoRA at rank 16."""

    shape: str
    gpus: int
    gpu_name: str
    gpu_memory: float
    flags: dict[str, Any] = {}
    host_memory: float | None = None


PAIRS = [
    Pair("llama-3.1-8b", 1, "RTX 4090", 11.6),
    Pair("llama-3.1-8b", 1, "RTX 4090", 23.6),
    Pair("llama-3.1-8b", 2, "RTX 4090", 23.6),
    Pair("llama-3.1-8b", 1, "H100", 79),
    Pair("llama-3.1-8b", 8, "H100", 79, FULL),
    Pair("llama-2-7b", 4, "L40S", 44, FULL),
    Pair("gpt-oss-20b", 1, "RTX 4090", 23.6, {"lora_expert_rank": 2}),
    Pair("qwen3-30b-a3b", 2, "RTX 4090", 23.6, {"lora_expert_rank": 4}),
    # With more RAM they might offload their weights, which the simulation would have to hold.
    Pair("llama-2-70b", 2, "RTX 4090", 23.6, host_memory=32),
    Pair("llama-3.1-70b", 4, "RTX 4090", 23.6, host_memory=32),
    Pair("llama-3.1-70b", 1, "H100", 79, host_memory=32),
    Pair("llama-3.3-70b", 2, "A100", 79, host_memory=32),
]
COMMON = {"lora_rank": 16, "context_length": 2048, "total_batch_size": 32}


def search_for(pair: Pair) -> Search:
    folder = scratch_folder()
    (folder / "config.json").write_text((SAMPLES / f"shapes/{pair.shape}.json").read_text())
    asked = PlanSettings(
        gpus=pair.gpus,
        gpu_memory=pair.gpu_memory,
        gpu_name=pair.gpu_name,
        host_memory=pair.host_memory,
    )
    hardware = find_hardware(asked, None)
    settings = parse_settings(COMMON | pair.flags | {"model_name": folder})
    return Planner(hardware).search(for_hardware(settings, hardware))


def every_layout(gpus: int) -> Iterator[Flags]:
    """Every mix of the flags, whether or not the search would try it."""
    degrees = [number for number in (1, 2, 4, 8) if number <= gpus]
    values: dict[str, list[Any]] = {
        "tensor_parallel_degree": degrees,
        "pipeline_parallel_degree": degrees,
        "sharding_strategy": ["ddp", "shard_grad_op", "full_shard"],
        "no_sync": [False, True],
        "checkpoint_every_n_blocks": [None, 1, 2, 3, 4, 8],
        "use_activation_cpu_offload": [False, True],
        "use_embedding_cpu_offload": [False, True],
        "use_cpu_offload": [False, True],
        "tile_tokens": [None, 4096],
    }
    for mix in product(*values.values()):
        flags = dict(zip(values, mix, strict=True))
        cut = flags["tensor_parallel_degree"] * flags["pipeline_parallel_degree"]
        strategy = flags["sharding_strategy"], flags["no_sync"]
        if cut < gpus or (cut == gpus and strategy == ("full_shard", False)):
            every = flags["checkpoint_every_n_blocks"]
            yield flags | {
                "use_gradient_checkpointing": bool(every),
                "checkpoint_every_n_blocks": every or 1,
            }


def least_seconds(search: Search, seconds: float) -> float:
    """The time of the fastest layout that fits, if that is under `seconds`."""
    (estimator,) = search.phases

    def time_of(flags: Flags) -> float:
        return estimator.timing(search.settings.with_flags(flags)).seconds

    def fits(flags: Flags) -> bool:
        resident = estimator.resident_gib(search.settings.with_flags(flags))
        return resident < search.hardware.memory_gib and search.estimate(flags).fits

    records = range(1, COMMON["total_batch_size"] + 1)
    for layout in every_layout(search.hardware.ranks):
        sizes = [layout | {"batch_size": count} for count in records]
        try:
            first = bisect_left(sizes, True, key=lambda flags: time_of(flags) < seconds)
        except UserError:  # The model cannot be cut that way.
            continue
        for flags in sizes[first:]:
            if not fits(flags):
                break
            seconds = min(seconds, time_of(flags))
    return seconds


def simulated_peak(pair: Pair, flags: Flags) -> float:
    """The GiB of the first rank and the last, whichever has more, over enough passes to fill up."""
    flags = NOTHING_CHOSEN | COMMON | pair.flags | flags | {"world_size": pair.gpus}
    stages = flags["pipeline_parallel_degree"]
    step = dry_run.whole_step(flags)
    del step.passes[max(2, stages + 1) :]
    ranks = [0, pair.gpus - 1] if stages > 1 else [0]
    peaks = [dry_run.simulate(dry_run.Case(pair.shape, flags, rank), step) for rank in ranks]
    return max(peak.device for peak in peaks) / GIB


def row(pair: Pair) -> str:
    search = search_for(pair)
    choice, need = choose(search)
    cells = [
        " ".join([pair.shape, *as_words(pair.flags)]),
        f"{pair.gpus} x {pair.gpu_name}, {pair.gpu_memory:g} GiB",
        f"`{' '.join(as_words(choice.flags))}`",
        f"{need.peak_memory_gib:.1f}",
        f"{simulated_peak(pair, choice.flags):.1f}",
        f"{need.host_memory_gib:.0f}",
        f"{need.step_seconds:.3g}",
        f"{search.seconds({}) / need.step_seconds:.1f}",
        f"{need.step_seconds / least_seconds(search, need.step_seconds):.2f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="of the pairs; by default all")
    numbers = parser.parse_args().numbers or range(len(PAIRS))
    print(
        "| Model | GPUs | Chosen | Peak GiB | Simulated | Host GiB | Seconds "
        "| Unchosen over chosen | Chosen over the best |"
    )
    for number in numbers:
        print(row(PAIRS[number]), flush=True)


if __name__ == "__main__":
    main()
