"""A whole step of DPO and of GRPO on simulated CUDA: Llama 2 70B, on two cards of 24 GB.

These are the real jobs of the two shipped configs, with no values in the weights. A simulated
token takes seconds, so the decoder is given all but the last three of an answer with its prompt,
which fills the same cache.
"""

import simulation  # noqa: F401, I001 (it must come before torch)

import argparse
import shutil
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial
from io import StringIO
from typing import Any
from unittest.mock import patch

import torch
from counting import RankMeter
from dry_run import CONFIGS, count_call
from simulation.device import H100, simulated
from simulation.jobs import first_step
from toy_objectives import longest_rows

from fsdp_qlora import plan
from fsdp_qlora.building import assembly
from fsdp_qlora.building.model_spec import ModelSpec
from fsdp_qlora.building.weight_sources import with_placeholder_weights
from fsdp_qlora.collectives import local
from fsdp_qlora.commands.arguments import read_settings
from fsdp_qlora.examples import SAMPLES, scratch_folder, tiny_tokenizer
from fsdp_qlora.generation.batching import Draft, Request
from fsdp_qlora.generation.decoder import Decoder
from fsdp_qlora.language import job as language_job
from fsdp_qlora.planning.hardware import GIB
from fsdp_qlora.ranks.layout import Place, make_mesh

RECORDS = {"dpo": 8, "grpo": 1}
DECODE = Decoder.decode


def decode_ends(decoder: Decoder, requests: list[Request]) -> list[Draft]:
    skipped = requests[0].limit - 3
    longer = [replace(each, prompt=each.prompt + [5] * skipped, limit=3) for each in requests]
    drafts = DECODE(decoder, longer)
    for draft in drafts:
        draft.request = requests[draft.number]
        draft.tokens = [5 + draft.sample] * skipped + draft.tokens
    return drafts


def flags_of(objective: str) -> dict[str, Any]:
    config = CONFIGS / f"{objective}_70b.yaml"
    model = scratch_folder()
    shutil.copy(SAMPLES / "shapes/llama-2-70b.json", model / "config.json")
    tiny_tokenizer().save_pretrained(model)
    context = read_settings(config, {}).data.context_length
    flags = longest_rows(objective, context, RECORDS[objective])
    return flags | {"model_name": model, "total_batch_size": RECORDS[objective]}


def peak_of(objective: str, rank: int) -> int:
    flags = flags_of(objective) | {"output_dir": scratch_folder()}
    settings = read_settings(CONFIGS / f"{objective}_70b.yaml", flags)
    with simulated(H100, rank, 2) as device, ExitStack() as stack:
        for patched in [
            patch.object(
                language_job, "with_weights", lambda spec, _: with_placeholder_weights(spec)
            ),
            patch.object(language_job, "with_choice", lambda job: job),
            patch.object(assembly, "fill", return_value={}),
            patch.object(ModelSpec, "start_digest", return_value="no weights"),
            patch.object(Decoder, "decode", decode_ends),
        ]:
            stack.enter_context(patched)
        job = language_job.prepare(settings)
        place = Place.of(make_mesh(job.layout))
        task = stack.enter_context(closing(job.phases[0].load(job, place, None)))
        trained = list(map(local, task.trainer.updater.trained.values()))
        moments = [torch.empty_like(weight) for weight in trained + trained]  # As in a later step.
        meter = RankMeter("cuda")
        meter.track([list(task.model.parameters()), moments])
        device.watchers.append(partial(count_call, meter))
        with meter.watching_resizes(), patch.object(task.trainer.updater, "update", return_value=1):
            first_step(task)
    return meter.peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RECORDS, default=RECORDS)
    print("| Config | Stage | Peak, GiB | Planned |")
    for objective in parser.parse_args().only:
        name = f"{objective}_70b.yaml"
        records = RECORDS[objective]
        planned = plan(CONFIGS / name, gpu_memory=23.6, total_batch_size=records)
        for rank, stage in enumerate(planned["stages"]):
            with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
                peak = peak_of(objective, rank)
            print(
                f"| `{name}` | {rank} | {peak / GIB:.2f} | {sum(stage.values()):.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
