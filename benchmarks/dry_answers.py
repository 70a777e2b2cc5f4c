"""The real decoder at full size on simulated CUDA: Llama 2 70B in NF4, on two cards of 24 GB.

The layout and the number of answers at once are those that `generate` would choose.
"""

import simulation  # noqa: F401, I001 (it must come before torch)

from collections import Counter
from functools import partial

from counting import RankMeter
from dry_run import count_call
from simulation.device import Call
from simulation.jobs import full_size
from simulation.rules import tensors_in

from fsdp_qlora.building.resolving import resolve_model
from fsdp_qlora.examples import SAMPLES, scratch_folder
from fsdp_qlora.generation.batching import Request
from fsdp_qlora.generation.budget import Sizer, choose_serving
from fsdp_qlora.generation.decoder import Decoder
from fsdp_qlora.planning.hardware import GIB, Hardware
from fsdp_qlora.settings.parsing import parse_settings

CONFIG = (SAMPLES / "shapes/llama-2-70b.json").read_text()
FLAGS = {"world_size": 2, "lora_rank": 16, "precision": "bf16_autocast", "temperature": 1}
LENGTH = 1024
NEW_TOKENS = 3  # The cache is allocated whole, so more would only take longer.
SAMPLES_EACH = 4


def count_traffic(counts: Counter[str], call: Call) -> None:
    if call.compiled:
        return
    name = call.function._opname
    if call.function.namespace == "c10d" and name != "recv_":
        counts["sent"] += max(tensor.nbytes for tensor in tensors_in(call.args))
    counts[name] += 1


def main() -> None:
    folder = scratch_folder()
    (folder / "config.json").write_text(CONFIG)
    settings = parse_settings(FLAGS | {"model_name": folder, "top_p": 0.9})
    spec = resolve_model(settings.model, settings.lora)
    sizer = Sizer(spec, Hardware(ranks=2, ranks_per_node=2, memory_gib=23.6), LENGTH, LENGTH)
    serving = choose_serving(sizer, settings, answers=1000)
    rows = serving.budget.rows
    needs = sizer.needs(settings.with_flags(vars(serving.sharding)))
    print(f"{serving.layout}, {rows} answers of {LENGTH:,} tokens at once")
    print("| Rank | Peak, GiB | Planned | Sent, MiB | Fused products | Dequantized matrices |")
    request = Request([5] * (LENGTH - NEW_TOKENS), NEW_TOKENS, SAMPLES_EACH)
    for rank in range(2):
        with full_size(CONFIG, FLAGS | vars(serving.sharding), rank) as (device, runner):
            meter = RankMeter("cuda")
            meter.track(list(runner.model.parameters()))
            counts: Counter[str] = Counter()
            device.watchers += [partial(count_call, meter), partial(count_traffic, counts)]
            decoder = Decoder(
                runner.model, spec, runner.place, settings.decoding, 0, serving.budget, lambda _: 0
            )
            drafts = decoder.decode([request] * (rows // SAMPLES_EACH))
        assert [len(draft.tokens) for draft in drafts] == [NEW_TOKENS] * rows
        planned = needs[serving.layout.stage(rank)].peak(rows)
        sizes = f"{meter.peak / GIB:.2f} | {planned / GIB:.2f} | {counts['sent'] / 2**20:.0f}"
        print(f"| {rank} | {sizes} | {counts['gemm_4bit']} | {counts['dequantize_4bit']} |")


if __name__ == "__main__":
    main()
