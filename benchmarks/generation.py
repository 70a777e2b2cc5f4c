"""Tokens a second of sampling, against transformers + PEFT + bitsandbytes at each batch size.

Both sides hold SmolLM2-135M in NF4 under the same adapter, compute in fp32, and draw 8 answers to
each of 32 GSM8K questions at a temperature of 1. Loading is not timed.
"""

import argparse
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import torch
from peer import MODEL, OURS, four_bit_model
from peft import PeftModel

from fsdp_qlora import train
from fsdp_qlora.devices import keeping_freed_memory
from fsdp_qlora.examples import scratch_folder
from fsdp_qlora.generation.asking import Asker
from fsdp_qlora.generation.exams import Exam
from fsdp_qlora.generation.serving import Service

QUESTIONS = 32
SAMPLES = 8


def brief_training(data: Path) -> Path:
    """An adapter that has learned to end its answers, so that they differ in length."""
    with redirect_stdout(StringIO()):
        flags = OURS | {"lr": 1e-3, "max_steps": 20, "world_size": 1}
        return train(**flags, dataset=data, output_dir=scratch_folder()).folder


def ours(asker: Asker, exam: Exam) -> tuple[int, float]:
    """The tokens that were written, and the seconds that it took."""
    sizes = exam.length, exam.longest_prompt
    service = Service.of(asker.spec, asker.settings, exam.ending, sizes, QUESTIONS * SAMPLES)
    decoder = service.alone()
    start = time.perf_counter()
    with keeping_freed_memory():
        drafts = decoder.decode(exam.requests)
    return sum(len(draft.tokens) for draft in drafts), time.perf_counter() - start


def theirs(model: PeftModel, exam: Exam, batch_size: int) -> tuple[int, float]:
    """The same. Prompts of like length share a batch, which saves them padding."""
    prompts = sorted((request.prompt for request in exam.requests), key=len)
    stops = torch.tensor(exam.ending.ids, device=model.device)
    torch.manual_seed(0)
    tokens = 0
    start = time.perf_counter()
    for first in range(0, len(prompts), batch_size // SAMPLES):
        rows = [torch.tensor(ids) for ids in prompts[first : first + batch_size // SAMPLES]]
        padded = torch.nn.utils.rnn.pad_sequence(rows, True, -1, "left").to(model.device)
        outputs = model.generate(
            input_ids=padded.clamp(min=0),
            attention_mask=(padded >= 0).long(),
            do_sample=True,
            top_k=0,
            num_return_sequences=SAMPLES,
            max_new_tokens=exam.settings.max_new_tokens,
            eos_token_id=exam.ending.ids,
            pad_token_id=exam.ending.ids[0],
        )
        ended = torch.isin(outputs[:, padded.shape[1] :], stops).cumsum(1) > 0
        tokens += int((~ended).sum() + ended[:, -1].sum())
    return tokens, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="GSM8K's training set, as JSON lines")
    parser.add_argument("--adapter", type=Path, help="by default, one is trained for 20 steps")
    parser.add_argument("--max_new_tokens", type=int, default=128)
    parser.add_argument("--batch_sizes", type=int, nargs="*", default=[64, 128, 256])
    options = parser.parse_args()
    adapter = options.adapter or brief_training(options.data)
    flags = {"dataset": options.data, "dataset_samples": QUESTIONS, "precision": "fp32"}
    flags |= {"temperature": 1, "num_samples": SAMPLES, "max_new_tokens": options.max_new_tokens}
    asker = Asker.of(str(adapter), flags | {"world_size": 1})
    exam = asker.data_set()

    def row(name: str, tokens: int, seconds: float) -> float:
        print(f"| {name} | {tokens:,} | {seconds:.0f} | {tokens / seconds:.0f} |", flush=True)
        return tokens / seconds

    print("| | Tokens | Seconds | Tokens/s |")
    our_rate = row("fsdp_qlora", *ours(asker, exam))
    model = PeftModel.from_pretrained(four_bit_model(MODEL), adapter).eval()
    rates = [
        row(f"transformers, {size} at once", *theirs(model, exam, size))
        for size in options.batch_sizes
    ]
    if rates:
        print(f"{our_rate / max(rates):.2f} times the best of those")


if __name__ == "__main__":
    main()
