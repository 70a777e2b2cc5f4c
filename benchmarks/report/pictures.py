"""Each family that reads pictures, against the CPU."""

from functools import partial

from fsdp_qlora import Run
from fsdp_qlora.pictures.examples import seeing_checkpoint, shapes_file
from report.context import Context
from report.results import Verdict
from report.runs import Flags, compare, in_new_folder, train, train_reference
from report.trials import Trial, run_trials

FAMILIES = ["idefics3", "qwen2_5_vl", "qwen3_vl", "qwen3_5", "gemma3", "gemma4", "mistral3"]


def _flags(family: str) -> Flags:
    flags = {"model_name": seeing_checkpoint(family), "dataset": shapes_file(), "precision": "fp32"}
    flags |= {"train_type": "qlora", "lora_rank": 4, "train_projector": True, "adapt_tower": True}
    return flags | {"optimizer": "sgd", "lr": 0.01, "max_steps": 2, "total_batch_size": 4}


def _as_on_the_cpu(flags: Flags, reference: Run) -> Verdict:
    """cuDNN computes a tower's convolution in TF32, so even fp32 differs a little."""
    if flags["precision"] == "fp32":
        return compare(train(flags), reference, 1e-2, ["loss", "grad_norm", "tokens"])
    return compare(train(flags), reference, 5e-2, ["loss"])


def seeing(context: Context) -> None:
    references = {family: train_reference(context, _flags(family)) for family in FAMILIES}

    def trial(family: str, case: str, changes: Flags) -> Trial:
        flags = in_new_folder(context, _flags(family) | changes)
        function = partial(_as_on_the_cpu, flags, references[family])
        return Trial("pictures, against the CPU", f"{family}, {case}", function)

    precisions = "fp32", context.machine.half
    alone = [trial(family, each, {"precision": each}) for family in FAMILIES for each in precisions]
    run_trials(context, alone, ranks=1)
    layouts = {
        "sharded": {"sharding_strategy": "full_shard"},
        "pipeline": {"pipeline_parallel_degree": 2},
    }
    run_trials(context, [trial("qwen3_vl", *layout) for layout in layouts.items()], ranks=2)
