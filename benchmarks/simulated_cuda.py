"""Every train type, strategy, offload and layout, on the engine's CUDA branches, with no GPU.

A case fails on a tensor on the wrong device, a collective that NCCL would refuse, a stream that
does not wait for another, or a new sync inside a block. Values are not computed. It needs a C++
compiler.
"""

import simulation  # noqa: F401, I001 (it must come before torch)

import argparse
import sys
import time
import traceback
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from typing import Any

import torch
from simulation.device import T4
from simulation.jobs import Case, simulate
from toy_objectives import focal, rows_for, total_surprise

from fsdp_qlora.examples import tiny_checkpoint, tiny_records, write_jsonl
from fsdp_qlora.families.examples import example_checkpoint
from fsdp_qlora.loading.examples import quantized_checkpoint
from fsdp_qlora.multimodal.examples import tiny_task
from fsdp_qlora.pictures.examples import seeing_checkpoint, shapes_file
from fsdp_qlora.settings.sections import NOTHING_CHOSEN

TWO = {"world_size": 2}
OFFLOAD = {"use_cpu_offload": True}
ACTIVATIONS = {"use_activation_cpu_offload": True}
HOST_EMBEDDING = {"use_embedding_cpu_offload": True}
TENSOR = TWO | {"tensor_parallel_degree": 2}
PIPELINE = TWO | {"pipeline_parallel_degree": 2, "microbatches": 2}
KEEP_GATHERED = {"sharding_strategy": "shard_grad_op"}
HYBRID = {"world_size": 4, "sharding_group_size": 2, "sharding_strategy": "hybrid_full_shard"}
HYBRID_GATHERED = HYBRID | {"sharding_strategy": "hybrid_shard_grad_op"}
FULL = {"train_type": "full"}

# Where a GPU has no grouped matmul, torch reads the groups' ends: in forward, and in backward.
LOOPING_OVER_EXPERTS = ("grouped.grouped_product", "runner.run")
# The other way needs a second copy of every gradient.
ADDING_ON_THE_HOST = "_fsdp_collectives.foreach_reduce"
# transformers copies an empty tensor to each layer, once for a batch of prompts.
STARTING_A_PADDED_CACHE = "cache_utils.lazy_initialization"


@cache
def model(family: str = "llama", **config: Any) -> dict[str, Any]:
    """The flags of a tiny job whose step is two passes on each of two ranks."""
    folder = tiny_checkpoint(
        family,
        torch.bfloat16,
        **{"hidden_size": 128, "head_dim": 32, "intermediate_size": 128} | config,
    )
    # Records that began alike would fit one pass, as a tree.
    records = write_jsonl({"input_ids": list(range(size, 2 * size))} for size in (20, 13, 17, 22))
    data = {"dataset": records, "eval_dataset": write_jsonl(tiny_records(1)), "context_length": 24}
    return data | {"model_name": folder, "lora_rank": 4, "total_batch_size": 4, "log_to": "stdout"}


def example(family: str, kind: str | None = None) -> dict[str, Any]:
    """The same job for one of today's families, perhaps as its maker quantizes it."""
    folder = example_checkpoint(family, torch.bfloat16)
    if kind:
        folder, _ = quantized_checkpoint(folder, kind)
    return model() | {"model_name": folder}


def alike() -> dict[str, Any]:
    """Flags for records that begin alike, so that each pass is a tree, and end with the targets."""
    rows = [[*range(5, 17), *range(last, last + 6)] for last in range(30, 34)]
    labelled = [{"input_ids": ids, "labels": [-100] * 12 + ids[12:]} for ids in rows]
    return {"dataset": write_jsonl(labelled), "batch_size": 2}


def answering(**flags: Any) -> dict[str, Any]:
    """Flags for more questions than the batch has rows, so that answers leave and enter it."""
    questions = {"eval_dataset": write_jsonl(tiny_records(3)), "eval_metrics": "exact_match"}
    return questions | {"max_new_tokens": 4, "max_num_seqs": 2} | flags


def aligning(objective: str, **flags: Any) -> dict[str, Any]:
    return rows_for(objective) | {"context_length": 48} | flags


def seeing(family: str, **flags: Any) -> dict[str, Any]:
    """Only Gemma 3's tower runs without values. The others' models can be a later stage."""
    data = {"dataset": shapes_file(), "eval_dataset": shapes_file(), "context_length": 96}
    return model() | data | {"model_name": seeing_checkpoint(family, torch.bfloat16)} | flags


def cases() -> dict[str, Case]:
    llama = model()
    short = model(num_hidden_layers=1)
    multimodal = tiny_task(8) | {"total_batch_size": 4, "batch_size": 1, "eval_samples": 2}
    return {
        "qlora": Case(llama),
        "qlora, full_shard": Case(llama | TWO),
        "qlora, ddp, no_sync": Case(llama | TWO | {"sharding_strategy": "ddp", "no_sync": True}),
        "lora, shard_grad_op": Case(llama | TWO | KEEP_GATHERED | {"train_type": "lora"}),
        "hqq_lora, hybrid": Case(short | HYBRID | {"train_type": "hqq_lora"}),
        "full, hybrid": Case(llama | HYBRID_GATHERED | FULL, rank=3),
        "bnb_dora, dropout": Case(llama | TWO | {"train_type": "bnb_dora", "lora_dropout": 0.1}),
        "hqq_dora, 3 bits": Case(short | TWO | {"train_type": "hqq_dora", "n_bits": 3}),
        "double quantization": Case(
            llama | TWO | {"use_double_quant": True, "reentrant_checkpointing": True}
        ),
        "full, pure bf16": Case(
            llama | TWO | FULL | {"precision": "bf16", "use_gradient_checkpointing": False}
        ),
        "offload, one rank": Case(llama | OFFLOAD | {"total_batch_size": 2}),
        "both offloads": Case(llama | TWO | OFFLOAD | ACTIVATIONS),
        "full, offload": Case(llama | TWO | FULL | OFFLOAD, known_syncs=(ADDING_ON_THE_HOST,)),
        "tensor": Case(llama | TENSOR | {"total_batch_size": 2}),
        "tensor, dora, offload": Case(
            llama | TENSOR | OFFLOAD | {"train_type": "bnb_dora", "total_batch_size": 2}, 1
        ),
        "tensor x sharded, full": Case(llama | TENSOR | FULL | {"world_size": 4}),
        "pipeline, first stage": Case(llama | PIPELINE | ACTIVATIONS),
        "pipeline, last stage": Case(
            llama | PIPELINE | OFFLOAD | {"pipeline_schedule": "gpipe"}, rank=1
        ),
        "pipeline, tied, full": Case(
            model(tie_word_embeddings=True) | PIPELINE | FULL | {"world_size": 4}
        ),
        "T4, qlora, pipeline": Case(llama | PIPELINE | ACTIVATIONS, rank=1, card=T4),
        "T4, lora, ddp": Case(
            short | TWO | {"train_type": "lora", "sharding_strategy": "ddp"}, card=T4
        ),
        "T4, hqq_lora, offload": Case(
            short | TWO | OFFLOAD | KEEP_GATHERED | {"train_type": "hqq_lora"}, card=T4
        ),
        "T4, hqq_dora": Case(short | TWO | {"train_type": "hqq_dora"}, card=T4),
        "T4, bnb_dora, tensor": Case(
            short | TENSOR | HYBRID_GATHERED | {"train_type": "bnb_dora"}, card=T4
        ),
        "T4, full, hybrid": Case(
            short | HYBRID | FULL | {"apply_gradient_clipping": True}, card=T4
        ),
        "relora": Case(
            short | TWO | {"relora": 2, "optimizer_random_pruning": 0.9, "train_scaling": True}
        ),
        "new tokens, trained head": Case(
            short | TWO | OFFLOAD | {"add_tokens": "<x>", "modules_to_save": "lm_head"}
        ),
        "objective, frozen head": Case(short | TWO | {"objective": total_surprise}),
        "objective, trained head": Case(short | TWO | FULL | {"objective": focal}),
        "gemma2": Case(model("gemma2") | TWO),
        "qwen3": Case(model("qwen3") | TWO | {"checkpoint_sublayers": True}),
        "gpt2": Case(model("gpt2") | TWO),
        "bloom, padded": Case(model("bloom") | TWO),
        "gpt_oss, mxfp4": Case(example("gpt_oss", "mxfp4") | TWO | HOST_EMBEDDING),
        "qwen3_5_moe, fp8 to nf4": Case(example("qwen3_5_moe", "fp8") | PIPELINE, rank=1),
        "gemma4": Case(example("gemma4") | TWO | HOST_EMBEDDING | ACTIVATIONS),
        "deepseek_v3, int4": Case(example("deepseek_v3", "int4") | TWO),
        "T4, nemotron_h, nvfp4": Case(
            example("nemotron_h", "nvfp4_modelopt") | TWO, card=T4, known_syncs=LOOPING_OVER_EXPERTS
        ),
        "T4, gpt_oss, fp8": Case(
            example("gpt_oss", "fp8") | {"train_type": "lora"},
            card=T4,
            known_syncs=LOOPING_OVER_EXPERTS,
        ),
        "trees, tiles, offload": Case(llama | alike() | TWO | ACTIVATIONS | {"tile_tokens": 8}),
        "trees, sinks, pipeline": Case(example("gpt_oss") | alike() | PIPELINE, rank=1),
        "trees, objective": Case(short | alike() | TENSOR | {"objective": focal}),
        "T4, trees": Case(llama | alike(), card=T4),
        "all chosen": Case(llama | alike() | TWO | dict.fromkeys(NOTHING_CHOSEN, "auto")),
        "answers, sharded": Case(llama | TWO | answering(temperature=0.7, top_p=0.9)),
        "answers, first stage": Case(llama | PIPELINE | answering(max_num_seqs=None)),
        "answers, stage 1, sinks": Case(example("gpt_oss") | PIPELINE | answering(), rank=1),
        "answers, tensor, dora": Case(short | TENSOR | answering(train_type="bnb_dora")),
        "answers, states": Case(example("falcon_h1") | answering(temperature=1, num_samples=2)),
        "answers, padded, offload": Case(
            model("bloom") | OFFLOAD | answering(), known_syncs=(STARTING_A_PADDED_CACHE,)
        ),
        "T4, answers": Case(short | answering(train_type="hqq_lora"), card=T4),
        "dpo, sharded": Case(llama | TWO | aligning("dpo", sft_weight=0.1)),
        "dpo, last stage, full": Case(llama | PIPELINE | FULL | aligning("dpo"), rank=1),
        "kto, tensor, dora": Case(short | TENSOR | aligning("kto", train_type="bnb_dora")),
        "orpo, offload": Case(short | TWO | OFFLOAD | aligning("orpo")),
        "T4, simpo": Case(short | aligning("simpo"), card=T4),
        "grpo, sharded, KL": Case(llama | TWO | aligning("grpo", beta=0.1, temperature=0.7)),
        "grpo, first stage": Case(llama | PIPELINE | aligning("grpo")),
        "grpo, last stage, offload": Case(llama | PIPELINE | OFFLOAD | aligning("grpo", beta=1), 1),
        "pictures, sharded": Case(seeing("gemma3", train_projector=True, adapt_tower=True) | TWO),
        "pictures, full": Case(seeing("gemma3", train_projector=True) | TWO | FULL),
        "pictures, offload": Case(
            seeing("gemma3") | OFFLOAD | answering(eval_dataset=shapes_file())
        ),
        "pictures, first stage": Case(seeing("gemma3") | PIPELINE),
        "pictures, M-RoPE, stage 1": Case(seeing("qwen3_vl") | PIPELINE, rank=1),
        "multimodal": Case(multimodal | TWO),
        "multimodal, offload": Case(multimodal | OFFLOAD | {"batch_size": 4}),
    }


# One of each kind of GPU code, for the quick tests.
QUICK = (
    "qlora",
    "qlora, ddp, no_sync",
    "hqq_dora, 3 bits",
    "bnb_dora, dropout",
    "full, hybrid",
    "full, offload",
    "offload, one rank",
    "both offloads",
    "tensor",
    "pipeline, first stage",
    "T4, qlora, pipeline",
    "relora",
    "objective, trained head",
    "bloom, padded",
    "gpt_oss, mxfp4",
    "T4, nemotron_h, nvfp4",
    "trees, tiles, offload",
    "answers, sharded",
    "dpo, sharded",
    "grpo, sharded, KL",
    "pictures, sharded",
    "multimodal",
)


def report(name: str, case: Case, verbose: bool) -> bool:
    start = time.perf_counter()
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as warnings:
            seen = simulate(case)
        assert "is not compiled" not in warnings.getvalue(), warnings.getvalue()
    except Exception as error:
        print(f"FAILED {name}\n{''.join(traceback.format_exception(error))}", flush=True)
        return False
    counts = (
        f"{seen.collectives.total():3} collectives, {seen.syncs.total():3} syncs, "
        f"{len(seen.compiled)} compiled"
    )
    print(f"ok     {name:30}{seen.dtype:9}{counts}{time.perf_counter() - start:5.1f} s", flush=True)
    if verbose:
        print(
            f"       {dict(seen.collectives)}\n"
            f"       {dict(seen.syncs)}\n"
            f"       {sorted(seen.compiled)}"
        )
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the cases to run; by default all")
    parser.add_argument(
        "--verbose", action="store_true", help="list the collectives, and the place of each sync"
    )
    parser.add_argument("--quick", action="store_true", help="one case of each kind of GPU code")
    arguments = parser.parse_args()
    known = cases()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"there is no case {min(unknown)!r}. They are: {'; '.join(known)}")
    names = arguments.names or (QUICK if arguments.quick else known)
    passed = [report(name, known[name], arguments.verbose) for name in names]
    print(f"{sum(passed)} of {len(passed)} configurations pass")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
