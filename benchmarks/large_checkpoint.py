"""Random checkpoints of real models' shapes, and a way to watch a process's memory."""

import json
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModelForCausalLM, GptOssConfig, LlamaConfig, LlamaForCausalLM

from fsdp_qlora.loading.examples import declaration, random_matrix

LLAMA_2_7B = {
    "hidden_size": 4096,
    "intermediate_size": 11008,
    "num_hidden_layers": 32,
    "vocab_size": 32000,
}
LLAMA_3_8B = LLAMA_2_7B | {
    "intermediate_size": 14336,
    "num_key_value_heads": 8,
    "vocab_size": 128256,
}
LLAMA_2_70B = {
    "hidden_size": 8192,
    "intermediate_size": 28672,
    "num_hidden_layers": 80,
    "vocab_size": 32000,
}
LLAMA_2_70B |= {"num_attention_heads": 64, "num_key_value_heads": 8}
TINY = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 4, "vocab_size": 384}
TINY |= {"num_attention_heads": 4, "num_key_value_heads": 2}


def _write_config(folder: Path, shape: dict[str, int]) -> dict[str, torch.Size]:
    """Returns the shape of each weight."""
    config = LlamaConfig(**shape, dtype=torch.bfloat16)
    config.save_pretrained(folder)
    with torch.device("meta"):
        return {
            name: tensor.shape for name, tensor in LlamaForCausalLM(config).state_dict().items()
        }


def write_checkpoint(folder: Path, shape: dict[str, int] = LLAMA_2_7B) -> None:
    """Weights in bf16, a block to a file, unless they are there already."""
    if (folder / "model.safetensors.index.json").exists():
        return
    shapes = _write_config(folder, shape)
    torch.manual_seed(0)
    files = {}
    for number, (_, names) in enumerate(groupby(shapes, key=lambda name: name.split(".")[:3])):
        tensors = {
            n: torch.empty(shapes[n]).normal_(float(len(shapes[n]) == 1), 0.02) for n in names
        }
        tensors = {name: tensor.bfloat16() for name, tensor in tensors.items()}
        save_file(tensors, folder / f"model-{number:05}.safetensors", metadata={"format": "pt"})
        files |= dict.fromkeys(tensors, f"model-{number:05}.safetensors")
    (folder / "model.safetensors.index.json").write_text(
        json.dumps({"metadata": {}, "weight_map": files})
    )


def write_repeating_checkpoint(folder: Path, shape: dict[str, int]) -> None:
    """Weights in bf16, with every block the same. Torch stores those once, so 70B takes 2.8 GB."""
    # Repeating these is far faster than drawing every weight. Their number is a prime, so no two
    # rows are alike.
    numbers = (0.02 * torch.randn(1_000_003, generator=torch.Generator().manual_seed(0))).bfloat16()
    tensors: dict[str, torch.Tensor] = {}
    for name, size in _write_config(folder, shape).items():
        in_first_block = re.sub(r"layers\.\d+\.", "layers.0.", name)
        if in_first_block in tensors:
            tensors[name] = tensors[in_first_block]
        elif len(size) == 1:
            tensors[name] = torch.ones(size, dtype=torch.bfloat16)
        else:
            numbers = numbers.roll(54_321)
            whole, rest = divmod(size.numel(), len(numbers))
            tensors[name] = torch.cat([numbers] * whole + [numbers[:rest]]).view(size)
    torch.save(tensors, folder / "pytorch_model.bin")


def _quantized_tensors(kind: str, name: str, size: torch.Size) -> dict[str, torch.Tensor]:
    if kind == "mxfp4" and len(size) == 3:
        count, inputs, outputs = size
        tensors = random_matrix(kind, count * outputs, inputs)
        return {f"{name}_{part}": it.unflatten(0, (count, -1)) for part, it in tensors.items()}
    if kind != "mxfp4" and name.endswith("_proj.weight"):
        tensors = random_matrix(kind, size[0], size[1], block=(128, 128))
        return {name.removesuffix("weight") + part: it for part, it in tensors.items()}
    return {name: torch.empty(size, dtype=torch.bfloat16).normal_(float(len(size) == 1), 0.02)}


def write_quantized_checkpoint(folder: Path, kind: str, blocks: int) -> None:
    """Random codes of `kind`, in blocks of gpt-oss-20b for MXFP4 and otherwise of Llama-2-7B."""
    small = {"num_hidden_layers": blocks, "vocab_size": 4096, "dtype": torch.bfloat16}
    if kind == "mxfp4":
        config = GptOssConfig(num_local_experts=32, **small)
    else:
        config = LlamaConfig(**LLAMA_2_7B | small)
    with torch.device("meta"):
        weights = AutoModelForCausalLM.from_config(config).state_dict()
    config.quantization_config = declaration(kind, ["lm_head"], block=(128, 128))
    config.save_pretrained(folder)

    torch.manual_seed(0)
    drawn: dict[str, dict[str, torch.Tensor]] = {}  # Every block is the same, which saves time.
    files = {}
    for number, (_, names) in enumerate(groupby(weights, key=lambda name: name.split(".")[:3])):
        tensors = {}
        for name in names:
            block = "".join(re.findall(r"^model\.layers\.\d+\.", name))
            inner = name.removeprefix(block)
            if inner not in drawn:
                drawn[inner] = _quantized_tensors(kind, inner, weights[name].shape)
            tensors |= {block + key: tensor for key, tensor in drawn[inner].items()}
        save_file(tensors, folder / f"model-{number:05}.safetensors", metadata={"format": "pt"})
        files |= dict.fromkeys(tensors, f"model-{number:05}.safetensors")
    (folder / "model.safetensors.index.json").write_text(
        json.dumps({"metadata": {}, "weight_map": files})
    )


def memory_status() -> dict[str, int]:
    """This process's sizes in bytes, such as `VmRSS`. Linux only."""
    sizes = re.findall(r"^(\w+):\s+(\d+) kB", Path("/proc/self/status").read_text(), re.M)
    return {name: int(kilobytes) * 1024 for name, kilobytes in sizes}


def anonymous_memory() -> int:
    """Resident bytes that no file backs, which are the ones that the kernel cannot reclaim."""
    return memory_status()["RssAnon"]


@contextmanager
def watching_memory(
    measure: Callable[[], int] = anonymous_memory, interval: float = 0.002
) -> Iterator[list[int]]:
    """A list of this process's memory, sampled every `interval` seconds."""
    samples = [measure()]
    done = threading.Event()

    def watch() -> None:
        while not done.wait(interval):
            samples.append(measure())

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()
        samples.append(measure())
