"""Pre-training and ReLoRA, and the multimodal task, each against the CPU."""

import json
from functools import partial

from fsdp_qlora import Run, evaluate, generate
from fsdp_qlora.examples import SAMPLES, tiny_checkpoint, write_jsonl
from fsdp_qlora.multimodal.examples import tiny_task
from report.context import Context
from report.results import Verdict, expect
from report.runs import Flags, compare, in_new_folder, require_precision, train, train_reference
from report.trials import Trial, run_trials


def _pretraining(context: Context, flags: Flags, reference: Run) -> Verdict:
    require_precision(context, flags["precision"])
    run = train(flags)
    if "relora" in flags:
        expect(run.values("relora_noise"), "the adapters were never merged")
    # In a merge, two devices may round a quantized weight to different levels.
    if flags.get("train_type") == "qlora":
        return compare(run, reference, 1e-2, ["loss"])
    if flags.get("train_type") == "hqq_lora":
        return compare(run, reference, 2e-3, ["loss"])
    return compare(run, reference, 2e-3)


def _pretraining_trials(context: Context) -> list[Trial]:
    rows = [
        json.loads(line) for line in (SAMPLES / "sql_train.jsonl").read_text().splitlines()[:40]
    ]
    texts = write_jsonl(
        {"text": list(row.values())[-1][: 10 + 3 * number]} for number, row in enumerate(rows)
    )
    llama = tiny_checkpoint(attention_bias=True)
    gpt2 = tiny_checkpoint("gpt2")
    common = {
        "model_config": llama,
        "dataset": texts,
        "eval_split": 0.1,
        "context_length": 24,
        "precision": "fp32",
    }
    common |= {"total_batch_size": 5, "batch_size": 2, "max_steps": 4, "lr": 3e-3, "adam_eps": 1e-4}
    relora = {"relora": 3, "relora_start": 2, "max_steps": 12, "lora_rank": 2}
    at_random = relora | {"optimizer_random_pruning": 0.5}
    by_magnitude = relora | {"optimizer_magnitude_pruning": 0.8}
    trained = {
        "model_config": None,
        "model_name": llama,
        "train_type": "lora",
        "num_freeze_layers": 1,
    }
    cases = {
        "full rank": {},
        "ReLoRA": relora,
        "random pruning": at_random | {"train_scaling": True},
        "magnitude pruning": by_magnitude | {"model_config": gpt2},
        "from trained weights": relora | trained,
        "over NF4": by_magnitude | {"train_type": "qlora", "use_double_quant": True},
        "over HQQ": at_random | {"train_type": "hqq_lora", "n_bits": 8, "relora_start": 0},
        "over NF4 in bf16": relora
        | {"train_type": "qlora", "precision": "bf16_autocast", "model_config": gpt2},
    }
    trials = []
    for number, (case, changes) in enumerate(cases.items()):
        reference = train_reference(context, common | changes)
        flags = in_new_folder(context, common | changes | {"use_cpu_offload": number % 2 == 1})
        trials.append(Trial("pre-training", case, partial(_pretraining, context, flags, reference)))
    return trials


def _multimodal(flags: Flags, reference: Run) -> Verdict:
    run = train(flags)
    logged = run.values("eval_loss")[-1]
    scored = evaluate(run, precision=flags["precision"])["loss"]
    expect(
        abs(scored - logged) < 1e-3, f"`eval` gives a loss of {scored}, and the run logged {logged}"
    )
    (sample,) = generate(
        run, inputs={"caption": "white"}, targets="codes", guidance=2, precision=flags["precision"]
    )
    expect(
        len(sample["codes"]) == 9, f"`generate` gave {len(sample['codes'])} codes for a grid of 9"
    )
    if flags["precision"] == "fp32":
        return compare(run, reference, 2e-3)
    return compare(run, reference, 2e-2, ["loss"])


def _multimodal_trials(context: Context) -> list[Trial]:
    """Two sets with different modalities, so most passes lack one. Two steps are frozen."""
    common = tiny_task(7)
    other = tiny_task(5)["data_config"]
    data = common["data_config"]
    sets = data["train"]["datasets"]
    sets["toy"]["mixture"] = [
        {"input": {"pixels": 9}, "target": 0.05},
        {"weight": 2, "input": 0.05, "target": 0.05},
    ]
    sets["grids"] = other["train"]["datasets"]["toy"] | {
        "in_domains": "codes-caption",
        "out_domains": "codes",
    }
    data["train"]["weights"] = [2, 1]
    data["val"]["datasets"]["grids"] = other["val"]["datasets"]["toy"]
    common |= {
        "total_batch_size": 5,
        "batch_size": 2,
        "epoch_size": 11,
        "max_steps": 5,
        "lr": 3e-3,
        "adam_eps": 1e-4,
    }
    common |= {
        "min_input_tokens": 0,
        "frozen_model_tokens": 160,
        "frozen_model_blr": 0.1,
        "lr_scheduler": "linear",
    }
    common |= {"fixed_eval": True, "fixed_eval_input_tokens": 3, "fixed_eval_target_tokens": 5}
    cases = {
        "loss by modality": {},
        "loss by token": {
            "loss_type": "token",
            "num_register_tokens": 2,
            "frozen_embedding_domain": "caption",
        },
    }
    trials = []
    for case, changes in cases.items():
        reference = train_reference(context, common | changes)
        for precision, workers in ("fp32", 0), (context.machine.half, 1):
            flags = in_new_folder(
                context, common | changes | {"precision": precision, "num_workers": workers}
            )
            name = f"multimodal `train`, `eval` and `generate` in {precision}"
            trials.append(Trial(name, case, partial(_multimodal, flags, reference)))
    return trials


def other_tasks(context: Context) -> None:
    run_trials(context, _pretraining_trials(context) + _multimodal_trials(context), ranks=1)
