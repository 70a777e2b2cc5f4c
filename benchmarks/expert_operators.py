"""The operators in a microbatch of Qwen3-30B-A3B on simulated CUDA, forwards and backwards.

It is QLoRA with adapted experts, over 2,048 tokens. The count includes views and allocations, which
cost the host time and launch no kernel.
"""

import simulation  # noqa: F401, I001 (it must come before torch)

import json
from collections import Counter

from simulation.device import Call
from simulation.jobs import full_size
from simulation.rules import is_kernel

from fsdp_qlora.examples import SAMPLES
from fsdp_qlora.tokens.batches import heaviest_step

NARROW = {"hidden_size": 128, "moe_intermediate_size": 64, "head_dim": 16, "vocab_size": 384}


def count(changes: dict[str, int]) -> Counter[str]:
    config = json.loads((SAMPLES / "shapes/qwen3-30b-a3b.json").read_text()) | changes
    counts: Counter[str] = Counter()

    def note(call: Call) -> None:
        counts["operators"] += 1
        counts["kernels"] += call.compiled or is_kernel(call.function)

    with full_size(json.dumps(config), {"lora_rank": 16, "lora_expert_rank": 8}) as (
        device,
        runner,
    ):
        device.watchers.append(note)
        device.on_sync = lambda place: counts.update(["syncs"])
        runner.train(heaviest_step([2048], ranks=1, budget=2048, padded=False), 1.0)
    return counts


def main() -> None:
    print("| 48 blocks of 128 experts | Operators | Kernels | Syncs |")
    for name, changes in {"narrow": NARROW, "at full width": {}}.items():
        counts = count(changes)
        cells = [f"{counts[kind]:,}" for kind in ("operators", "kernels", "syncs")]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
