"""`generate`, and answers that are sampled during a run, against the CPU."""

import json
from functools import partial
from pathlib import Path

from fsdp_qlora import Run, export, generate
from fsdp_qlora.examples import SAMPLES, tiny_checkpoint
from fsdp_qlora.families.examples import example_checkpoint
from report.context import Context
from report.results import Verdict, expect
from report.runs import Flags, in_new_folder, train, train_reference
from report.training import language_flags
from report.trials import Trial, run_trials

QUESTIONS = {
    "dataset": SAMPLES / "sql_eval.jsonl",
    "dataset_samples": 3,
    "batch_size": 3,
    "max_new_tokens": 4,
}


def _answers(model: Run | Path, precision: str) -> list[str]:
    """To one prompt, and to a batch."""
    alone = generate(model, prompt="Hi", max_new_tokens=4, precision=precision)
    answers = [each["answer"] for each in alone + generate(model, precision=precision, **QUESTIONS)]
    expect(len(answers) == 4 and all(answers), f"four answers were expected, not {answers}")
    return answers


def _same_answers(ours: list[str], expected: list[str]) -> Verdict:
    expect(ours == expected, f"the answers are {ours}, against {expected}")
    return Verdict("ok", f"the same {len(ours)} answers")


def _as_on_the_cpu(run: Run, expected: list[str]) -> Verdict:
    return _same_answers(_answers(run, "fp32"), expected)


def _as_its_export(flags: Flags, folder: Path) -> Verdict:
    run = train(flags)
    return _same_answers(_answers(run, "fp32"), _answers(export(run, output_dir=folder), "fp32"))


def _in_16_bits(run: Run, precision: str, expected: list[str]) -> Verdict:
    """Rounding may change a choice between two nearly as likely tokens, and all that follows."""
    ours = _answers(run, precision)
    same = sum(one == other for one, other in zip(ours, expected, strict=True))
    expect(2 * same >= len(expected), f"the answers are {ours}, against {expected} in fp32")
    return Verdict(
        "ok", f"{same} of {len(expected)} answers are as in fp32 on the CPU, and half must be"
    )


def _generation_trials(context: Context) -> list[Trial]:
    flags = language_flags()
    run = train_reference(context, flags)
    expected = _answers(run, "fp32")
    offloaded = in_new_folder(context, flags | {"use_cpu_offload": True})
    half = context.machine.half
    return [
        Trial("`generate` in fp32, against the CPU", "", partial(_as_on_the_cpu, run, expected)),
        Trial(
            "`generate` from a run, against its `export`",
            "",
            partial(_as_its_export, offloaded, context.new_folder()),
        ),
        Trial(f"`generate` in {half}", "", partial(_in_16_bits, run, half, expected)),
    ]


def _sampled_in(run: Run) -> list[str]:
    file = max((run.folder / "answers").glob("step-*.jsonl"))
    return [json.loads(line)["answer"] for line in file.read_text().splitlines()]


def _samples_as_on_the_cpu(flags: Flags, reference: Run) -> Verdict:
    return _same_answers(_sampled_in(train(flags)), _sampled_in(reference))


def _sampling_trials(context: Context, cases: dict[str, Flags]) -> list[Trial]:
    """Answers that a run samples after its last step, three at a time."""
    common = language_flags(head_dim=32, intermediate_size=128) | {"max_steps": 1}
    common |= {"eval_metrics": "exact_match", "max_new_tokens": 6, "max_num_seqs": 3}
    common |= {"temperature": 1, "num_samples": 2, "eval_samples": 4}
    trials = []
    for case, changes in cases.items():
        model = {name: changes[name] for name in changes.keys() & {"model_name"}}
        reference = train_reference(context, common | model)
        flags = in_new_folder(context, common | changes)
        function = partial(_samples_as_on_the_cpu, flags, reference)
        trials.append(Trial("answers sampled during a run, in fp32", case, function))
    return trials


def generating(context: Context) -> None:
    families = {name: {"model_name": example_checkpoint(name)} for name in ("gpt_oss", "qwen3_5")}
    families["bloom"] = {"model_name": tiny_checkpoint("bloom")}
    run_trials(context, _generation_trials(context) + _sampling_trials(context, families), ranks=1)
    layouts = {
        "sharded": {"sharding_strategy": "full_shard"},
        "tensor": {"tensor_parallel_degree": 2},
        "pipeline": {"pipeline_parallel_degree": 2},
    }
    run_trials(context, _sampling_trials(context, layouts), ranks=2)
