"""Does our adapter load in the stock tools with the loss that we reported, and match TRL's?"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import peer
import torch
from peft import PeftModel
from transformers import AutoTokenizer

from fsdp_qlora import train


@torch.no_grad()
def stock_loss(adapter: Path, rows: list[dict[str, str]]) -> float:
    """The mean loss of the answers' tokens under the stock tools, a record at a time."""
    model = PeftModel.from_pretrained(peer.four_bit_model(), adapter)
    tokenizer = AutoTokenizer.from_pretrained(peer.MODEL)
    total = 0.0
    count = 0
    for row in rows:
        prompt = len(tokenizer(row["question"] + "\n").input_ids)
        ids = tokenizer(f"{row['question']}\n{row['answer']}").input_ids
        ids = [*ids, tokenizer.eos_token_id][:512]
        inputs = torch.tensor(ids, device=model.device)
        logits = model(input_ids=inputs[None]).logits[0]
        total += torch.nn.functional.cross_entropy(
            logits[prompt - 1 : -1], inputs[prompt:], reduction="sum"
        ).item()
        count += len(ids) - prompt
    return total / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="GSM8K's training set, as JSONL")
    parser.add_argument("test", type=Path, help="its test set")
    arguments = parser.parse_args()
    held_out = peer.read_rows(arguments.test, 200)
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test.jsonl").write_text("".join(json.dumps(row) + "\n" for row in held_out))
        data = {"dataset": arguments.train, "eval_dataset": folder / "test.jsonl"}
        run = train(
            **peer.OURS,
            **data,
            world_size=2,
            batch_size=4,
            max_steps=40,
            output_dir=folder / "ours",
        )
        trainer = peer.make_trainer(
            peer.as_pairs(peer.read_rows(arguments.train)),
            name,
            1,
            max_steps=40,
            pad_to_multiple_of=None,
        )
        trainer.train()
        trainer.save_model(folder / "trl")
        ours = stock_loss(run.folder, held_out)
        theirs = stock_loss(folder / "trl", held_out)
        before, reported = run.values("eval_loss")
    print(f"| Before training, our `eval_loss` | {before:.4f} | |")
    print(f"| After training, our `eval_loss` | {reported:.4f} | |")
    print(
        f"| Our adapter in the stock tools | {ours:.4f} "
        f"| {ours / reported - 1:+.4%} of our `eval_loss` |"
    )
    print(
        f"| TRL's adapter in the stock tools | {theirs:.4f} "
        f"| ours is {ours / theirs - 1:+.2%} of it |"
    )


if __name__ == "__main__":
    main()
