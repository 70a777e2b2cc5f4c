"""Today's families and their makers' formats, as tiny models, against one CPU process in fp32."""

from functools import partial

from fsdp_qlora import Run
from fsdp_qlora.families.examples import example_checkpoint
from fsdp_qlora.loading.examples import quantized_checkpoint
from report.context import Context
from report.results import Verdict
from report.runs import Flags, compare, in_new_folder, train, train_reference
from report.training import ACCUMULATING, LIMITS, language_flags
from report.trials import Trial, run_trials

HOST_EMBEDDING = {"use_embedding_cpu_offload": True}
# A family, the format of its checkpoint, and more flags.
CASES = [
    ("gpt_oss", "mxfp4", HOST_EMBEDDING),
    ("qwen3_5_moe", "fp8", {"lora_expert_rank": 1}),
    ("nemotron_h", "nvfp4_modelopt", {}),
    ("deepseek_v3", "int4", {}),
    ("mistral3", "fp8_tensor", {"train_type": "lora"}),
    ("gemma4", None, HOST_EMBEDDING),
    ("lfm2", None, {}),
]


def _against_reference(flags: Flags, reference: Run) -> Verdict:
    if flags["precision"] == "fp32":
        return compare(train(flags), reference, LIMITS["fp32"])
    # In 16 bits a router may choose another expert, which moves a tiny model's gradient a lot.
    return compare(train(flags), reference, LIMITS["bf16"], names=("loss", "eval_loss"))


def against_the_cpu(context: Context) -> None:
    common = language_flags() | ACCUMULATING | {"max_steps": 2}
    trials = []
    for family, kind, more in CASES[:2] if context.options.tiny else CASES:
        folder = example_checkpoint(family)
        if kind:
            folder, _ = quantized_checkpoint(folder, kind)
        flags = common | more | {"model_name": folder}
        reference = train_reference(context, flags)
        for precision in "fp32", context.machine.half:
            own = in_new_folder(context, flags | {"precision": precision})
            function = partial(_against_reference, own, reference)
            trials.append(Trial(f"in {precision}", f"{family}, {kind or 'unquantized'}", function))
    run_trials(context, trials, ranks=1)
