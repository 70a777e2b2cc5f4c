"""Training runs, and how far one is from another."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest import SkipTest

import torch
from torch import nn
from torch.nn.modules.module import register_module_forward_hook
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils._python_dispatch import _get_current_dispatch_mode

from fsdp_qlora import Run, launch
from fsdp_qlora.commands.arguments import read_settings
from fsdp_qlora.commands.tasks import task_of
from fsdp_qlora.planning.blocks import empty_model
from fsdp_qlora.planning.estimates import Estimate, estimate
from fsdp_qlora.planning.hardware import find_hardware
from fsdp_qlora.runs.job import Job
from fsdp_qlora.runs.run import run_job
from fsdp_qlora.settings.commands import PlanSettings
from fsdp_qlora.settings.sections import NOTHING_CHOSEN
from report.context import Context
from report.processes import PEER_TIMEOUT, job_variables
from report.results import Verdict, expect

Flags = dict[str, Any]
CURVES = ("loss", "grad_norm", "eval_loss", "tokens", "lr", "step")


def train(flags: Flags) -> Run:
    """Train as one rank of the job that this process has joined."""
    quiet = {"log_to": "stdout", "peer_timeout": PEER_TIMEOUT}
    settings = read_settings(None, NOTHING_CHOSEN | flags | quiet)
    run_job(task_of(settings).prepare(settings))
    return Run(settings.output.output_dir)


def in_new_folder(context: Context, flags: Flags) -> Flags:
    return flags | {"output_dir": context.new_folder()}


def train_reference(context: Context, flags: Flags) -> Run:
    """Train on the CPU, in the part's own process, which becomes a job of one rank."""
    if "RANK" not in os.environ:
        os.environ.update(job_variables(context, ranks=1)[0])
    return launch(train, in_new_folder(context, flags), ranks=1)[0]


def planned(job: Job) -> Estimate:
    """The planner's figures on one of this machine's devices, for a job's longest records."""
    phase = job.phases[0]
    lengths = job.data.training.longest(phase.batches.total_batch_size)
    hardware = find_hardware(PlanSettings(), world_size=1)
    return estimate(phase.spec, empty_model(phase.spec), job.settings, hardware, lengths)


def require_precision(context: Context, precision: str) -> None:
    if precision.startswith("bf16") and not context.machine.has_bf16:
        raise SkipTest("this GPU has no bf16")


def _difference(run: Run, reference: Run, name: str) -> float:
    ours = run.values(name)
    expected = reference.values(name)
    expect(
        ours and len(ours) == len(expected),
        f"{name} was logged {len(ours)} times, against {len(expected)}",
    )
    expect(None not in ours + expected, f"{name} is not finite: {ours}, against {expected}")
    return max(
        abs(one - other) / max(abs(other), 1e-12) for one, other in zip(ours, expected, strict=True)
    )


def compare(run: Run, reference: Run, limit: float, names: Sequence[str] = CURVES) -> Verdict:
    """Whether each value of the metrics `names` is within a relative `limit` of the reference's."""
    differences = {name: _difference(run, reference, name) for name in names}
    shown = [name for name in names if name in ("loss", "grad_norm") or differences[name] > limit]
    detail = ", ".join(f"{name} differs by {differences[name]:.1e}" for name in shown)
    worst = max(differences.values())
    return Verdict(
        "ok" if worst <= limit else "FAILED", f"{detail}, of at most {limit:.0e}", worst / limit
    )


@contextmanager
def noting_dtypes() -> Iterator[dict[str, set[Any]]]:
    """Where a language model computes, and the dtypes of its outputs, weights and optimizer."""
    seen: dict[str, set[Any]] = {
        name: set() for name in ("devices", "activations", "norms", "rotary", "trained")
    }

    def after_module(module: nn.Module, inputs: Any, output: Any) -> None:
        if _get_current_dispatch_mode():
            return  # The probe's pass or the planner's, which come before the run.
        kind = type(module).__name__
        if kind.endswith(("DecoderLayer", "RMSNorm", "QuantizedLinear", "LoraLinear")):
            seen["activations"].add(output.dtype)
            seen["devices"].add(output.device.type)
        if kind.endswith("RMSNorm"):
            seen["norms"].add(module.weight.dtype)
        if kind.endswith("RotaryEmbedding"):
            seen["rotary"].add(module.inv_freq.dtype)

    def after_step(optimizer: torch.optim.Optimizer, *_: Any) -> None:
        for piece, state in optimizer.state.items():
            seen["trained"] |= {
                tensor.dtype
                for tensor in (piece, piece.grad, state["exp_avg"], state["exp_avg_sq"])
            }

    with register_module_forward_hook(after_module), register_optimizer_step_post_hook(after_step):
        yield seen
