"""One rank of a real job on the simulated device: loading, a step, evaluating and saving."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
import torch.distributed as dist
from torch import nn

from fsdp_qlora import collectives
from fsdp_qlora.building import assembly
from fsdp_qlora.building.resolving import resolve_model
from fsdp_qlora.building.weight_sources import with_placeholder_weights
from fsdp_qlora.commands.tasks import task_of
from fsdp_qlora.examples import scratch_folder
from fsdp_qlora.objectives import reference
from fsdp_qlora.ranks.layout import choose_layout, make_mesh
from fsdp_qlora.runs.job import load_task
from fsdp_qlora.runs.task import Task
from fsdp_qlora.settings.parsing import parse_settings
from fsdp_qlora.settings.sections import NOTHING_CHOSEN
from fsdp_qlora.tokens.passes import Example
from fsdp_qlora.tokens.tokenizing import count_targets
from fsdp_qlora.training.runner import Accumulation
from simulation.device import H100, Call, Card, Device, simulated
from simulation.rules import Refused


@dataclass(frozen=True)
class Case:
    """A job, the rank to simulate, and places in its blocks that are known to stall the host."""

    flags: dict[str, Any]
    rank: int = 0
    card: Card = H100
    known_syncs: tuple[str, ...] = ()


@dataclass
class Seen:
    """What a step and an evaluation did: syncs by their place, and collectives by their name."""

    dtype: str = ""
    syncs: Counter[str] = field(default_factory=Counter)
    collectives: Counter[str] = field(default_factory=Counter)
    compiled: set[str] = field(default_factory=set)

    def note(self, call: Call) -> None:
        if call.compiled:
            self.compiled.add(call.function.__name__)
        elif call.function.namespace == "c10d":
            self.collectives[call.function._opname.strip("_")] += 1


def _blocks(model: nn.Module) -> list[nn.Module]:
    return [
        block for module in model.modules() if isinstance(module, nn.ModuleList) for block in module
    ]


def _watch(device: Device, model: nn.Module, case: Case) -> Seen:
    """From now on, refuse a sync in a block or in backward, unless the case knows of it."""
    seen = Seen()
    running: list[nn.Module] = []

    def leave(block: nn.Module, inputs: Any, outputs: Any) -> None:
        running.pop()
        hidden = outputs[0] if isinstance(outputs, tuple) else outputs
        seen.dtype = str(hidden.dtype).removeprefix("torch.")

    def on_sync(place: str) -> None:
        in_backward = torch._C._current_graph_task_id() != -1
        if (running or in_backward) and place not in case.known_syncs:
            raise Refused(f"{place} makes the host wait for the device, inside a block.")
        seen.syncs[place] += 1

    for block in _blocks(model):
        block.register_forward_pre_hook(lambda block, _: running.append(block), prepend=True)
        block.register_forward_hook(leave)
    device.on_sync = on_sync
    device.watchers.append(seen.note)
    return seen


def _generate(task: Any) -> None:
    """Every token that is read from the device is the same, so we say which end their answers."""
    endings = cycle([False, False, True, False, False])
    decoder = replace(task.examiner.decoder, has_ended=lambda tokens: next(endings))
    decoder.decode(task.examiner.exams["eval"].requests)
    task.examiner = replace(task.examiner, decoder=None)  # Only the first rank could score them.


@contextmanager
def _as_if_told() -> Iterator[None]:
    """No other rank is there, so this one stands in for the first, and makes up their scores."""
    own_log_probs = reference.own_log_probs

    def with_others(runner: Any, batches: Any, examples: list[Example]) -> dict[int, Any]:
        made_up = {
            member: [np.ones(count_targets(each.labels)) for each in example.sequences]
            for member, example in enumerate(examples)
        }
        return made_up | own_log_probs(runner, batches, examples)

    with (
        patch.object(reference, "own_log_probs", with_others),
        patch.object(collectives, "rank_and_count", return_value=(0, dist.get_world_size())),
    ):
        yield


def first_step(task: Task) -> None:
    with _as_if_told():
        task.begin(None)
        task.trainer.fit(task.get_step, [lambda report: True])


def simulate(case: Case) -> Seen:
    """Raises what the job would on a GPU, or `Refused`."""
    common = NOTHING_CHOSEN | {"world_size": 1, "output_dir": scratch_folder()}
    settings = parse_settings(common | case.flags)
    ranks = settings.launch.world_size
    with simulated(case.card, case.rank, ranks) as device, ExitStack() as stack:
        job = task_of(settings).prepare(settings)
        task = stack.enter_context(closing(load_task(job, job.phases[-1])))
        seen = _watch(device, task.trainer.runner.model, case)
        first_step(task)
        if settings.validation.eval_metrics:
            _generate(task)
        with _as_if_told():
            task.evaluate()
        seen = deepcopy(seen)
        if settings.relora.relora:
            task.after_step(settings.relora.relora + 1)
        if job.layout.pipeline == 1:  # Stages must hear from each other what they hold.
            task.save(scratch_folder() if case.rank == 0 else None)
    return seen


@contextmanager
def full_size(
    config: str, flags: dict[str, Any], rank: int = 0
) -> Iterator[tuple[Device, Accumulation]]:
    """The device, and a rank's runner for a model whose `config` is that JSON, with no weights."""
    folder = scratch_folder()
    (folder / "config.json").write_text(config)
    settings = parse_settings({"world_size": 1} | flags | {"model_name": folder})
    ranks = settings.launch.world_size
    with simulated(H100, rank, ranks) as device:
        spec = with_placeholder_weights(resolve_model(settings.model, settings.lora))
        mesh = make_mesh(choose_layout(settings.sharding, ranks, ranks))
        with patch.object(assembly, "fill", return_value={}):
            model = assembly.load_model(spec, mesh, settings.sharding, seed=0, progress=False)
        yield device, assembly.make_runner(model, spec, mesh, settings.sharding)
