"""The peak memory of each variant of packed attention, forward and backward, on the CPU.

One record, in fp32. The peak counts every tensor, the inputs and their gradients too, and not what
a kernel allocates inside itself. Beside it is the textbook formula with a full mask, measured on
tensors without values. `--mixers` measures the layers that carry state instead.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fsdp_qlora.families.examples import example_model
from fsdp_qlora.packing.attention import attend_within_records
from fsdp_qlora.packing.records import Packing
from fsdp_qlora.packing.state import mix_within_records, mixers
from fsdp_qlora.packing.tiles import Variant
from fsdp_qlora.planning.meter import Meter

HEADS = 4
MIB = 2**20


@dataclass(frozen=True)
class Case:
    key_size: int = 64
    value_size: int = 64
    window: int | None = None
    softcap: float | None = None
    sinks: bool = False


CASES = {
    "plain": Case(),
    "window of 128": Case(window=128),
    "softcap": Case(softcap=50.0),
    "sinks": Case(sinks=True),
    "sinks, window of 128": Case(window=128, sinks=True),
    "keys of 192, values of 128": Case(key_size=192, value_size=128),
    "heads of 512": Case(key_size=512, value_size=512),
}


def packed(query: Tensor, key: Tensor, value: Tensor, variant: Variant) -> Tensor:
    return attend_within_records(query, key, value, Packing.of([len(query)], query.device), variant)


def full_mask(query: Tensor, key: Tensor, value: Tensor, variant: Variant) -> Tensor:
    length = len(query)
    square = torch.ones(length, length, dtype=torch.bool, device=query.device)
    visible = square.tril().triu(1 - (variant.window or length))
    scores = torch.einsum("qhd,khd->hqk", query, key) * variant.scale
    if variant.softcap is not None:
        scores = torch.tanh(scores / variant.softcap) * variant.softcap
    scores = scores.masked_fill(~visible, -torch.inf)
    if variant.sinks is not None:
        scores = torch.cat([scores, variant.sinks[:, None, None].expand(-1, length, 1)], -1)
    return torch.einsum("hqk,khd->qhd", scores.softmax(-1)[..., :length], value)


def peak_mib(function: Callable[..., Tensor], case: Case, length: int, device: str) -> float:
    with Meter(device) as meter:
        heads = [
            torch.randn(length, HEADS, size, device=device, requires_grad=True)
            for size in (case.key_size, case.key_size, case.value_size)
        ]
        sinks = torch.zeros(HEADS, device=device, requires_grad=True) if case.sinks else None
        variant = Variant(case.key_size**-0.5, 0.0, case.window, case.softcap, sinks)
        function(*heads, variant).sum().backward()
    return meter.peak / MIB


def report_attention(lengths: list[int]) -> None:
    print(f"{HEADS} heads\n")
    print("| Variant | Tokens | MiB | With a full mask | Seconds |\n|---|---|---|---|---|")
    peak_mib(packed, CASES["sinks"], 8, "cpu")  # The first call imports much of torch.
    for name, case in CASES.items():
        for length in lengths:
            start = time.process_time()
            ours = peak_mib(packed, case, length, "cpu")
            seconds = time.process_time() - start
            theirs = peak_mib(full_mask, case, length, "meta")
            print(f"| {name} | {length:,} | {ours:,.0f} | {theirs:,.0f} | {seconds:.2f} |")


def mixer_peak_mib(mixer: torch.nn.Module, lengths: list[int], padded: bool) -> float:
    device = next(mixer.parameters()).device
    with Meter(device.type) as meter:
        hidden = torch.randn(sum(lengths), 64, device=device, requires_grad=True)
        if padded:
            outputs = mixer(pad_sequence(list(hidden.split(lengths)), batch_first=True))
        else:
            outputs = mix_within_records(mixer, hidden, Packing.of(lengths, device))
        outputs.sum().backward()
    return meter.peak / MIB


def report_mixers() -> None:
    uneven = [2000] + [5] * 200
    print("MiB for 3,000 tokens in a tiny mixer\n")
    print("| Family | One record | One of 2,000 and 200 of 5 | Those, padded |\n|---|---|---|---|")
    families = {"qwen3_5": {}, "nemotron_h": {"chunk_size": 256}, "lfm2": {}}
    for family, options in families.items():
        mixer = mixers(example_model(family, **options))[0]
        whole = mixer_peak_mib(mixer, [sum(uneven)], padded=False)
        ours = mixer_peak_mib(mixer, uneven, padded=False)
        padded = mixer_peak_mib(mixer.to("meta"), uneven, padded=True)
        print(f"| {family} | {whole:,.0f} | {ours:,.0f} | {padded:,.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lengths", type=int, nargs="+", default=[1024, 2048, 4096])
    parser.add_argument("--mixers", action="store_true")
    arguments = parser.parse_args()
    if arguments.mixers:
        report_mixers()
    else:
        report_attention(arguments.lengths)


if __name__ == "__main__":
    main()
