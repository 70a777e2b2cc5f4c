"""Gather the evidence that this package works on a GPU, and how fast, into FOLDER.

docs/gpu.md describes each part.
"""

import argparse
import re
import sys
from pathlib import Path

from report.context import Options
from report.supervising import Part, make_report

# In order of worth. Those that are not timed run first, side by side.
PARTS = [
    Part("check", "report.checks:check_and_cells", seconds=240),
    Part("training", "report.training:on_one_rank", seconds=240),
    Part("ranks", "report.training:on_two_ranks", seconds=240),
    Part("families", "report.families:against_the_cpu", seconds=240),
    Part("answers", "report.generation:generating", seconds=240),
    Part("alignment", "report.alignment:aligning", seconds=240),
    Part("pictures", "report.pictures:seeing", seconds=240),
    Part("speed", "report.speed:against_the_peer", seconds=150, timed=True),
    Part("70b", "report.seventy_billion:on_two_small_cards", seconds=180, timed=True),
    Part("70b_alignment", "report.seventy_billion:aligning_on_two_small_cards", 300, timed=True),
    Part("tasks", "report.tasks:other_tasks", seconds=240),
]


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def flag_list(text: str) -> str:
    if not re.fullmatch(r"(\w+=[^,=]+(,\w+=[^,=]+)*)?", text):
        raise argparse.ArgumentTypeError(f"takes flag=value,flag=value, not {text!r}")
    return text


def main() -> int:
    names = [part.name for part in PARTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="for report.md, results.jsonl and log.txt"
    )
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="the parts to run")
    parser.add_argument("--tiny", action="store_true", help="rehearse on CPUs, with tiny models")
    parser.add_argument(
        "--budget", type=count, help="seconds for the whole. Default: 570, or 1800 with --tiny"
    )
    parser.add_argument(
        "--rounds", type=count, default=3, help="speed: timed turns for each trainer"
    )
    parser.add_argument(
        "--ours",
        nargs="+",
        type=flag_list,
        default=[""],
        help="speed: our settings, each as flag=value,flag=value",
    )
    arguments = parser.parse_args()
    parts = [part for part in PARTS if part.name in arguments.only]
    budget = arguments.budget or (1800 if arguments.tiny else 570)
    options = Options(arguments.tiny, arguments.rounds, tuple(arguments.ours))
    return make_report(parts, arguments.folder.resolve(), options, budget)


if __name__ == "__main__":
    sys.exit(main())
