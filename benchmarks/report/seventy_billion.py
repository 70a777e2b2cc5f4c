"""Two steps of each config for 70B, with random weights, on two ranks of 24 GB each."""

import os
import random
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest import SkipTest

import torch
from large_checkpoint import (
    LLAMA_2_70B,
    TINY,
    memory_status,
    watching_memory,
    write_repeating_checkpoint,
)
from toy_objectives import longest_rows

from fsdp_qlora import Run
from fsdp_qlora.collectives import on_all_ranks
from fsdp_qlora.commands.arguments import read_settings
from fsdp_qlora.devices import device_type
from fsdp_qlora.examples import tiny_tokenizer, write_jsonl
from fsdp_qlora.language.job import prepare
from fsdp_qlora.runs.run import run_job
from report.context import ROOT, Context
from report.machine import GIB, Machine
from report.results import Verdict, expect
from report.runs import Flags, in_new_folder
from report.trials import Trial, run_trials

CONFIG = ROOT / "configs/qlora_70b.yaml"
CARD_GIB = 23.6  # What a card that is sold as 24 GB has.
CONTEXT_GIB = 1.0  # Left for CUDA's context and NCCL's buffers, which torch's limit does not count.
HOST_GIB = 16
STEPS = 2

# A pass of the sharded layout sends 35 GiB, so each rank gets one. Four keep both stages of the
# pipeline busy.
LAYOUTS = {
    "as a pipeline": {"total_batch_size": 4},
    "sharded": {"total_batch_size": 2, "pipeline_parallel_degree": 1},
}
# The planner sees the whole GPU, and not the share of it that we allow a rank.
AS_ON_SMALL_CARDS = {
    "sharding_strategy": "full_shard",
    "no_sync": False,
}
# Ranks on one card take turns on it, and in a turn can send no more than NCCL's buffer holds.
FASTER_LOOPBACK = {
    "NCCL_BUFFSIZE": str(2**25),
    "NCCL_SOCKET_NTHREADS": "2",
    "NCCL_NSOCKS_PERTHREAD": "1",
}


def _require_room(machine: Machine) -> None:
    if not machine.cards:
        return
    needed = (
        2 * CARD_GIB if len(machine.cards) == 1 else CARD_GIB
    ) - CONTEXT_GIB  # The probe had a context too.
    free = min(card.free_gib for card in machine.cards[:2])
    if free < needed:
        raise SkipTest(
            f"it needs {CARD_GIB} GiB for each of two ranks, and a GPU here has {free:.1f} free"
        )
    if machine.host_gib < HOST_GIB:
        raise SkipTest(f"it needs {HOST_GIB} GiB of RAM, and there are {machine.host_gib:.0f}")


def _resident() -> int:
    return memory_status()["VmRSS"]


def _without_files() -> int:
    """Unlike anonymous memory, this counts pinned buffers that are mapped as shared."""
    status = memory_status()
    return status["VmRSS"] - status.get("RssFile", 0)


def _two_steps(config: Path, flags: Flags) -> Verdict:
    on_gpu = device_type() == "cuda"
    if on_gpu:
        total = torch.cuda.mem_get_info()[1]
        torch.cuda.set_per_process_memory_fraction(min(1.0, (CARD_GIB - CONTEXT_GIB) * GIB / total))
    start = time.perf_counter()
    with (
        watching_memory(_resident, 0.1) as resident,
        watching_memory(_without_files, 0.1) as without_files,
    ):
        job = prepare(read_settings(config, flags | AS_ON_SMALL_CARDS))
        run_job(job)
    seconds = time.perf_counter() - start

    def across_ranks(size: int) -> list[float]:
        return on_all_ranks(lambda: size / GIB)

    allocated = max(across_ranks(torch.cuda.max_memory_allocated() if on_gpu else 0))
    reserved = max(across_ranks(torch.cuda.max_memory_reserved() if on_gpu else 0))
    host = sum(across_ranks(max(without_files)))
    host_with_files = sum(across_ranks(max(resident)))
    run = Run(job.folder)
    values = run.values("loss") + run.values("grad_norm")
    is_sound = len(values) == 2 * STEPS and None not in values and all(values[STEPS:])
    expect(is_sound, f"the losses and gradient norms are {values}")
    steps = " and ".join(
        f"{end - begin:.1f}" for begin, end in pairwise([0, *run.values("seconds")])
    )
    assert job.choice
    sentences = [
        f"{flags['total_batch_size']} records of {job.settings.data.context_length:,} "
        "tokens a step",
        f"GPU peak {allocated:.1f} GiB (planned {job.choice.peak_gib:.1f})",
        f"{reserved:.1f} reserved of at most {CARD_GIB - CONTEXT_GIB:.1f}",
        f"host peak {host:.1f} GiB for both ranks (planned {job.choice.host_peak_gib:.1f})",
        f"{host_with_files:.1f} with mapped files",
        f"steps of {steps} s, and {seconds:.0f} s from loading to saving",
    ]
    return Verdict("measured", "; ".join(sentences))


def _run_cases(context: Context, cases: dict[str, tuple[Path, Flags]]) -> None:
    _require_room(context.machine)
    model = context.new_folder()
    write_repeating_checkpoint(model, TINY if context.options.tiny else LLAMA_2_70B)
    tiny_tokenizer().save_pretrained(model)
    common = {"model_name": model, "max_steps": STEPS, "log_to": "stdout"}
    common["precision"] = context.machine.half
    name = "a tiny model on two CPU ranks" if context.options.tiny else "70B on two cards"
    if len(context.machine.cards) == 1:
        name = "70B on two ranks that share one card and talk over sockets"
        os.environ.update(FASTER_LOOPBACK)
    for case, (config, flags) in cases.items():  # A launch each, so none inherits another's memory.
        function = partial(_two_steps, config, in_new_folder(context, common | flags))
        run_trials(context, [Trial(name, case, function, timeout=None)], ranks=2)


def _context_of(context: Context, config: Path) -> int:
    return 64 if context.options.tiny else read_settings(config, {}).data.context_length


def on_two_small_cards(context: Context) -> None:
    vocabulary = (TINY if context.options.tiny else LLAMA_2_70B)["vocab_size"]
    length = _context_of(context, CONFIG)
    rng = random.Random(0)
    rows = [rng.choices(range(vocabulary), k=length) for _ in range(4 * STEPS)]
    data = {"dataset": write_jsonl({"input_ids": ids, "labels": ids} for ids in rows)}
    data["context_length"] = length
    _run_cases(context, {case: (CONFIG, data | layout) for case, layout in LAYOUTS.items()})


def aligning_on_two_small_cards(context: Context) -> None:
    cases = {}
    for objective, records in ("dpo", 4), ("grpo", 1):
        config = ROOT / f"configs/{objective}_70b.yaml"
        length = _context_of(context, config)
        flags = longest_rows(objective, length, records * STEPS)
        flags |= {"context_length": length, "total_batch_size": records}
        if context.options.tiny and objective == "grpo":
            flags["max_new_tokens"] = 8
        cases[objective] = config, flags
    _run_cases(context, cases)
