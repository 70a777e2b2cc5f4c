"""Run the notebooks as `nbdev_test` does, and report each one as it ends."""

import sys
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from nbdev.config import get_config
from nbdev.doclinks import nbglob
from nbdev.test import test_nb

# The folders with long notebooks go first, so that no worker is left alone with one at the end.
TURNS = {"tutorials": 0, "course": 1, "tests": 2}


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="Default: all of them.")
    parser.add_argument("--flags", default="", help="Also run the cells with these marks.")
    arguments = parser.parse_args()
    config = get_config()
    root = config.config_path
    notebooks = sorted(path.resolve() for path in arguments.notebooks or nbglob(as_path=True))
    notebooks.sort(key=lambda path: TURNS.get(path.parent.name, len(TURNS)))
    marks = config.tst_flags.split(), arguments.flags.split()

    failed = []
    with ProcessPoolExecutor(max_workers=2) as pool:
        runs = {pool.submit(test_nb, path, *marks, basepath=root): path for path in notebooks}
        for number, run in enumerate(as_completed(runs), 1):
            name = runs[run].relative_to(root)
            if error := run.exception():  # A worker died. `test_nb` prints a cell's own error.
                print(repr(error), file=sys.stderr)
            passed, seconds = (False, 0) if error else run.result()
            verdict = "ok" if passed else "FAILED"
            print(f"{number:3}/{len(runs)} {verdict:6} {seconds:4.0f}s {name}", flush=True)
            if not passed:
                failed.append(name)
    for name in failed:
        print(f"FAILED {name}")
    print(f"{len(notebooks) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not notebooks else 0


if __name__ == "__main__":
    sys.exit(main())
