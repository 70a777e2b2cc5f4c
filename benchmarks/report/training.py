"""Tiny models under every train type, precision and layout, against one CPU process in fp32."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import torch
from torch.testing import assert_close
from toy_objectives import focal, total_surprise

from fsdp_qlora import Run
from fsdp_qlora.examples import tiny_checkpoint, tiny_records, write_jsonl
from fsdp_qlora.settings.sections import NOTHING_CHOSEN
from fsdp_qlora.testing import checkpoint_after, saved_tensors
from report.context import Context
from report.processes import start_command
from report.results import Verdict, expect
from report.runs import (
    CURVES,
    Flags,
    compare,
    in_new_folder,
    noting_dtypes,
    require_precision,
    train,
    train_reference,
)
from report.trials import Trial, run_trials

TRAIN_TYPES = ("qlora", "hqq_lora", "bnb_dora", "hqq_dora", "lora", "full")
REHEARSED_TYPES = (
    "qlora",
    "hqq_dora",
    "full",
)  # Between them they have each quantizer and each kind of adapter.
DTYPES = {"fp32": torch.float32, "fp16": torch.float16, "bf16": torch.bfloat16}
LIMITS = {"fp32": 2e-3, "fp16": 5e-3, "bf16": 4e-2}
RESUMING_LIMIT = 5e-3

ACCUMULATING = {"batch_size": 1, "use_gradient_checkpointing": True}
LAYOUTS = {
    "full_shard": {},
    "both offloads": ACCUMULATING | {"use_cpu_offload": True, "use_activation_cpu_offload": True},
    "ddp": {
        "sharding_strategy": "ddp",
        "use_gradient_checkpointing": True,
        "reentrant_checkpointing": True,
    },
}
PIPELINE = ACCUMULATING | {"pipeline_parallel_degree": 2, "use_activation_cpu_offload": True}
TENSOR = ACCUMULATING | {"tensor_parallel_degree": 2}


def language_flags(**shape: int) -> Flags:
    """Eleven records in steps of five leave a rank idle in one step, and reach a second epoch."""
    flags = {
        "model_name": tiny_checkpoint(attention_bias=True, **shape),
        "context_length": 24,
        "precision": "fp32",
    }
    flags |= {
        "dataset": write_jsonl(tiny_records(11)),
        "eval_dataset": write_jsonl(tiny_records(7, seed=1)),
    }
    flags |= {"total_batch_size": 5, "batch_size": 5, "max_steps": 4, "lr": 3e-3, "lora_rank": 2}
    flags |= {
        "apply_gradient_clipping": True,
        "grad_norm": 1.0,
        "use_gradient_checkpointing": False,
    }
    flags["adam_eps"] = 1e-4  # Or a gradient that is zero but for rounding becomes a full step.
    return flags


def _longer(flags: Flags, steps: int, save_every: int) -> Flags:
    return flags | {
        "max_steps": steps,
        "save_every": save_every,
        "eval_every": 4,
        "lr_scheduler": "cosine",
    }


def _against_reference(context: Context, flags: Flags, reference: Run) -> Verdict:
    precision = flags["precision"]
    require_precision(context, precision)
    with noting_dtypes() as seen:
        run = train(flags)
    seen["saved"] = {tensor.dtype for tensor in saved_tensors(run).values()}
    compute = DTYPES[precision[:4]]
    trained = (
        torch.bfloat16 if precision == "bf16" and flags["train_type"] == "full" else torch.float32
    )
    expected = {"devices": context.machine.device_type, "activations": compute, "norms": compute}
    expected |= {"rotary": torch.float32, "trained": trained, "saved": trained}
    for name, wanted in expected.items():
        expect(seen[name] == {wanted}, f"{name} should be {wanted}, not {seen[name]}")
    return compare(run, reference, LIMITS[precision[:4]])


@dataclass(frozen=True)
class Baseline:
    """A model with its data, and its run on the CPU under each train type."""

    context: Context
    flags: Flags
    runs: dict[str, Run]

    @classmethod
    def of(cls, context: Context, flags: Flags) -> "Baseline":
        types = REHEARSED_TYPES if context.options.tiny else TRAIN_TYPES
        runs = {name: train_reference(context, flags | {"train_type": name}) for name in types}
        return cls(context, flags, runs)

    def trials(
        self, name: str, layout: Flags, precision: str, types: tuple[str, ...] = ()
    ) -> list[Trial]:
        """One for each of `types`, or for every train type."""
        trials = []
        for train_type in types or self.runs:
            flags = in_new_folder(self.context, self.flags | layout | {"train_type": train_type})
            flags["precision"] = precision
            function = partial(_against_reference, self.context, flags, self.runs[train_type])
            trials.append(Trial(f"{name} in {precision}", train_type, function))
        return trials


def _going_on_from_the_cpu(flags: Flags, reference: Run) -> Verdict:
    """Resume the CPU's checkpoint, and then one that this has saved."""
    run = train(flags | {"resume_from": checkpoint_after(reference, 2)})
    train({"resume_from": checkpoint_after(run, 5)})
    for name in CURVES:
        assert_close(
            {name: run.values(name)}, {name: reference.values(name)}, atol=RESUMING_LIMIT, rtol=0
        )
    assert_close(saved_tensors(run), saved_tensors(reference), atol=RESUMING_LIMIT, rtol=0)
    return compare(run, reference, RESUMING_LIMIT)


def _resuming_itself(context: Context, first: Flags, second: Flags) -> Verdict:
    require_precision(context, first["precision"])
    unbroken = train(first)
    return compare(
        train(second | {"resume_from": checkpoint_after(unbroken, 2)}), unbroken, RESUMING_LIMIT
    )


def _tree_trials(baseline: Baseline) -> list[Trial]:
    """Records that begin alike, against a CPU that computes each of them whole."""
    start = tiny_records(1, longest=12, seed=2)[0]["input_ids"] + list(range(5, 13))
    rows = [{name: start + own[:4] for name, own in row.items()} for row in tiny_records(11)]
    flags = baseline.flags | {"dataset": write_jsonl(rows), "train_type": "qlora"}
    reference = train_reference(baseline.context, flags | {"share_prefixes": False})
    alike = Baseline(baseline.context, flags, {"qlora": reference})
    layouts = {
        "prefix trees": {},
        "trees, in tiles, offloaded": ACCUMULATING
        | {"tile_tokens": 8, "use_activation_cpu_offload": True},
        "the planner's choice": dict.fromkeys(NOTHING_CHOSEN, "auto"),
    }
    half = baseline.context.machine.half
    return [trial for name, own in layouts.items() for trial in alike.trials(name, own, half)]


def _common_trials(baseline: Baseline) -> list[Trial]:
    """Those of one precision are together, since a process compiles again for each dtype."""
    context = baseline.context
    trials = [
        trial for name, layout in LAYOUTS.items() for trial in baseline.trials(name, layout, "fp32")
    ]
    saving = _longer(baseline.flags, steps=8, save_every=1)
    reference = train_reference(context, saving)
    for case, offload in ("resident", False), ("offloaded", True):
        flags = in_new_folder(
            context, {"precision": "fp32", "save_every": 1, "use_cpu_offload": offload}
        )
        trials.append(
            Trial(
                "resuming the CPU's checkpoint",
                case,
                partial(_going_on_from_the_cpu, flags, reference),
            )
        )
    for precision in "fp16_autocast", "bf16":
        trials += baseline.trials("accumulating", ACCUMULATING, precision)
        flags = _longer(baseline.flags, steps=6, save_every=2) | {"precision": precision}
        resuming = partial(
            _resuming_itself, context, in_new_folder(context, flags), in_new_folder(context, flags)
        )
        trials.append(Trial("resuming, against an unbroken run", precision, resuming))
    for precision in "bf16_autocast", "bf16_buffers_autocast":
        trials += baseline.trials("accumulating", ACCUMULATING, precision, ("full",))
    for train_type, objective in ("qlora", total_surprise), ("full", focal):
        flags = baseline.flags | {"train_type": train_type, "objective": objective}
        own = Baseline(context, flags, {train_type: train_reference(context, flags)})
        trials += own.trials("an objective of one's own", ACCUMULATING, context.machine.half)
    for name in "both offloads", "ddp":
        trials += baseline.trials(name, LAYOUTS[name], context.machine.half, ("qlora", "full"))
    return trials + _tree_trials(baseline)


def _steps_logged(run: Run) -> int:
    return len(run.values("loss")) if (run.folder / "metrics.jsonl").exists() else 0


def _kill_and_resume(context: Context, flags: Flags) -> str:
    """SIGKILL the command line once it is past a checkpoint, and give the same command again."""
    words = ["train", "--autoresume", "--world_size=1", "--log_to=stdout"]
    words += [f"--{name}={value}" for name, value in flags.items()]
    run = Run(flags["output_dir"])
    victim = start_command(context, "killed", *words)
    while victim.process.poll() is None and _steps_logged(run) <= flags["save_every"]:
        time.sleep(0.01)
    victim.process.kill()
    status = victim.process.wait()
    expect(status == -signal.SIGKILL, f"the run was over before the kill: {victim.cause()}")
    reached = _steps_logged(run)
    expect(reached < flags["max_steps"], "the kill came after the last step")
    resumed = start_command(context, "resumed", *words)
    resumed.finish()
    said = resumed.log.read_text(errors="replace")
    expect(
        "Resuming from" in said and "takes no step" not in said,
        "the second command did not resume half way",
    )
    return f"killed after step {reached} of {flags['max_steps']}"


def _unbroken(flags: Flags, reference: Run) -> Verdict:
    return compare(train(flags), reference, LIMITS[flags["precision"][:4]])


def on_one_rank(context: Context) -> None:
    flags = language_flags()
    long = _longer(flags, steps=20, save_every=4)
    killed = in_new_folder(context, long | {"precision": context.machine.half})
    unbroken = in_new_folder(context, killed)
    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(_kill_and_resume, context, killed)
        whole_run = partial(_unbroken, unbroken, train_reference(context, long))
        trials = _common_trials(Baseline.of(context, flags))
        run_trials(
            context,
            [*trials, Trial(f"20 steps in {context.machine.half}", "qlora", whole_run)],
            ranks=1,
        )

    def judge_the_kill() -> Verdict:
        story = killing.result()
        verdict = compare(Run(killed["output_dir"]), Run(unbroken["output_dir"]), RESUMING_LIMIT)
        return Verdict(verdict.outcome, f"{story}; {verdict.detail}")

    context.attempt(
        f"SIGKILL and resume in {context.machine.half}, against an unbroken run", judge_the_kill
    )


def on_two_ranks(context: Context) -> None:
    baseline = Baseline.of(context, language_flags())
    # Each half of a layer must hold whole groups of 64 quantized weights.
    wide = Baseline.of(context, language_flags(head_dim=32, intermediate_size=128))
    trials = _common_trials(baseline)
    for precision, types in (context.machine.half, ("qlora", "full")), ("fp32", ()):
        trials += baseline.trials("pipeline", PIPELINE, precision, types)
        trials += wide.trials("tensor", TENSOR, precision, types)
    run_trials(context, trials, ranks=2)
