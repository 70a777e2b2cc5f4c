"""DPO, KTO, ORPO, SimPO and GRPO, each against the CPU."""

import math
from functools import partial

from toy_objectives import rows_for

from fsdp_qlora import Run
from fsdp_qlora.examples import tiny_checkpoint
from report.context import Context
from report.results import Verdict, expect
from report.runs import Flags, compare, in_new_folder, train, train_reference
from report.trials import Trial, run_trials

CASES = {
    "dpo": {},
    "kto": {"train_type": "bnb_dora"},
    "orpo": {"train_type": "lora"},
    "simpo": {"train_type": "hqq_lora"},
    "grpo": {"beta": 0.5, "train_type": "full", "lr": 0.01},
}


def _flags(objective: str) -> Flags:
    model = tiny_checkpoint(chat=True, hidden_size=128, head_dim=32, intermediate_size=128)
    common = {"model_name": model, "train_type": "qlora", "lora_rank": 4, "precision": "fp32"}
    common |= {"optimizer": "sgd", "lr": 0.1, "max_steps": 3, "total_batch_size": 4}
    return common | rows_for(objective) | CASES[objective]


def _as_on_the_cpu(flags: Flags, reference: Run) -> Verdict:
    """GRPO's loss is near zero, so it has no relative error. Its entropy shows what it drew."""
    figure = "entropy" if flags["objective"] == "grpo" else "loss"
    return compare(train(flags), reference, 2e-3, [figure, "grad_norm", "tokens"])


def _starts_at_ln_2(flags: Flags) -> Verdict:
    """The reference's pass and the step's round differently, which must not look like a margin."""
    losses = train(flags).values("loss")
    expect(
        abs(losses[0] - math.log(2)) < 0.01 and losses[-1] < losses[0], f"the losses are {losses}"
    )
    return Verdict("ok", f"the first loss is ln 2 {losses[0] - math.log(2):+.1e}")


def _trials(context: Context, objectives: list[str], layout: Flags, case: str) -> list[Trial]:
    trials = []
    for objective in objectives:
        reference = train_reference(context, _flags(objective))
        flags = in_new_folder(context, _flags(objective) | layout)
        function = partial(_as_on_the_cpu, flags, reference)
        trials.append(Trial("an objective in fp32, against the CPU", objective + case, function))
    return trials


def aligning(context: Context) -> None:
    half = context.machine.half
    flags = in_new_folder(context, _flags("dpo") | {"precision": half})
    in_16_bits = Trial(f"dpo in {half}", "", partial(_starts_at_ln_2, flags))
    run_trials(context, [*_trials(context, list(CASES), {}, ""), in_16_bits], ranks=1)
    trials = _trials(context, ["dpo", "grpo"], {}, ", sharded")
    trials += _trials(context, ["dpo", "grpo"], {"pipeline_parallel_degree": 2}, ", pipeline")
    run_trials(context, trials, ranks=2)
