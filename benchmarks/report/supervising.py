"""Runs the parts within the budget, keeps the report current, and leaves no process behind."""

import os
import pickle
import pkgutil
import re
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import SkipTest

from report.context import Context, Options
from report.machine import Machine, probe
from report.processes import LOGS, Child, start_function
from report.results import RESULTS_FILE, WHOLE_PART, Result, Verdict, read_results
from report.table import render, with_endings

REPORT_FILE = "report.md"
LOG_FILE = "log.txt"
NOT_COMPILED = re.compile(r"warning:.*is not compiled.*")


@dataclass(frozen=True)
class Part:
    name: str
    function: str  # As module:name. It takes a `Context`, and runs in a process that sees no GPU.
    seconds: int  # Its claim on the budget. What is left is shared out in these proportions.
    timed: bool = False  # Whether it must have the machine to itself.


def _end_with_supervisor() -> None:
    os.read(0, 1)  # This returns when the supervisor's end of the pipe closes, even by SIGKILL.
    os.killpg(0, signal.SIGKILL)


def _run_part(part: Part, context: Context) -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    try:
        pkgutil.resolve_name(part.function)(context)
    except SkipTest as reason:
        context.record("all of it", Verdict("skipped", str(reason)))


def _end_groups(leaders: list[Child], first_signal: int) -> None:
    """Kill the leaders' process groups, and wait: they hold GPU memory until they have gone."""
    left = list(leaders)
    start = time.monotonic()
    while left and time.monotonic() < start + 5:
        for leader in list(left):
            leader.process.poll()
            try:
                os.killpg(
                    leader.process.pid,
                    first_signal if time.monotonic() < start + 0.5 else signal.SIGKILL,
                )
            except (ProcessLookupError, PermissionError):
                left.remove(leader)
        first_signal = 0
        time.sleep(0.05)


def _waves(parts: list[Part], machine: Machine) -> list[list[Part]]:
    """The parts in groups that run side by side."""
    width = max(2, machine.cores // 2)
    untimed = [part for part in parts if not part.timed]
    together = [untimed[start : start + width] for start in range(0, len(untimed), width)]
    return together + [[part] for part in parts if part.timed]


@dataclass
class Supervisor:
    parts: list[Part]
    context: Context
    budget: int
    start: float = field(default_factory=time.monotonic)
    stopped_by: str = ""
    bytes_logged: dict[Path, int] = field(default_factory=dict)
    warnings_seen: set[tuple[str, str]] = field(default_factory=set)
    results_shown: int = 0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.start

    def stop(self, number: int, _: object) -> None:
        self.stopped_by = signal.Signals(number).name

    def record(self, part: str, name: str, verdict: Verdict) -> None:
        replace(self.context, part=part).record(name, verdict)

    def results(self) -> list[Result]:
        return with_endings([part.name for part in self.parts], read_results(self.context.folder))

    def _log(self, source: str, lines: list[str]) -> None:
        with (self.context.folder / LOG_FILE).open("a", encoding="utf-8") as log:
            log.writelines(f"{self.seconds:6.1f} [{source}] {line}\n" for line in lines)
        part = source.split()[0]
        for warning in NOT_COMPILED.findall("\n".join(lines)):
            if (part, warning) not in self.warnings_seen:
                self.warnings_seen.add((part, warning))
                self.record(part, "torch.compile", Verdict("FAILED", warning))

    def follow_logs(self, to_the_end: bool = False) -> None:
        for path in sorted((self.context.scratch / LOGS).iterdir()):
            done = self.bytes_logged.get(path, 0)
            if path.stat().st_size == done:
                continue
            with path.open("rb") as file:
                file.seek(done)
                new = file.read()
            if not to_the_end:
                new = new[: new.rfind(b"\n") + 1]
            self.bytes_logged[path] = done + len(new)
            self._log(path.name.partition("@")[0], new.decode(errors="replace").splitlines())

    def write_report(self) -> str:
        text = render(self.results(), self.context.machine, self.context.options.tiny, self.seconds)
        draft = self.context.folder / f".{REPORT_FILE}"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.context.folder / REPORT_FILE)
        return text

    def show_progress(self) -> None:
        self.follow_logs()
        new = read_results(self.context.folder)[self.results_shown :]
        self.results_shown += len(new)
        if new:
            self.write_report()
        for result in new:
            line = (
                f"{self.seconds:4.0f} s  {result.verdict.outcome:11}{result.part:14}{result.title}"
            )
            with suppress(OSError):  # A closed terminal must not end the report.
                print(f"{line} ({result.verdict.detail})", file=sys.stderr, flush=True)

    def look_at_machine(self) -> str:
        """Learn what the machine has, and return any reason why the parts cannot run."""
        file = self.context.scratch / "machine"
        child = start_function(self.context, "probe", partial(probe, file), leader=True)
        while child.process.poll() is None and not self.stopped_by and self.seconds < self.budget:
            time.sleep(0.05)
        status = child.process.poll()
        _end_groups([child], signal.SIGKILL)
        if status is None:
            return f"Stopped by {self.stopped_by or 'the budget'} before torch had answered."
        if status:
            return f"The machine cannot be examined: {child.cause()}"
        self.context = replace(self.context, machine=pickle.loads(file.read_bytes()))
        if not (self.context.machine.cards or self.context.options.tiny):
            return "torch sees no GPU. To rehearse the report on CPUs, pass --tiny."
        return ""

    def _start_part(self, part: Part) -> Child:
        context = replace(self.context, part=part.name)
        variables = {"CUDA_VISIBLE_DEVICES": ""}
        if context.options.tiny or not part.timed:  # Many processes share the cores.
            variables |= {"OMP_NUM_THREADS": "1", "TORCHINDUCTOR_COMPILE_THREADS": "1"}
        return start_function(
            context, "main", partial(_run_part, part, context), variables, leader=True
        )

    def run_wave(self, wave: list[Part], timeout: float) -> None:
        began = self.seconds
        running: dict[str, Child] = {}
        try:
            for part in wave:
                running[part.name] = self._start_part(part)
            while running and not self.stopped_by and self.seconds < began + timeout:
                time.sleep(0.2)
                for name in [
                    name for name, child in running.items() if child.process.poll() is not None
                ]:
                    child = running.pop(name)
                    _end_groups([child], signal.SIGKILL)
                    finished = Verdict("finished", f"in {self.seconds - began:.0f} s")
                    ending = (
                        Verdict("FAILED", child.cause()) if child.process.returncode else finished
                    )
                    self.record(name, WHOLE_PART, ending)
                self.show_progress()
        finally:
            cause = (
                f"{self.stopped_by or 'its timeout'} ended it after {self.seconds - began:.0f} s"
            )
            _end_groups(
                list(running.values()), signal.SIGABRT
            )  # On this signal, each logs its threads' stacks.
            for name in running:
                self.record(
                    name,
                    WHOLE_PART,
                    Verdict("UNFINISHED", f"{cause}; {LOG_FILE} shows where it was"),
                )
            self.follow_logs(to_the_end=True)
            self.show_progress()

    def run_parts(self) -> None:
        waves = _waves(self.parts, self.context.machine)
        claims = [max(part.seconds for part in wave) for wave in waves]
        for number, wave in enumerate(waves):
            left = self.budget - self.seconds
            if left > 0 and not self.stopped_by:
                self.run_wave(wave, left * claims[number] / sum(claims[number:]))
                continue
            for part in wave:
                cause = f"{self.stopped_by or 'the end of the budget'} came before it started"
                self.record(part.name, WHOLE_PART, Verdict("UNFINISHED", cause))


def make_report(parts: list[Part], folder: Path, options: Options, budget: int) -> int:
    """Run `parts` and print the table. Returns 1 if anything failed, and 2 if nothing could run."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Or SIGABRT would fill the disk.
    with TemporaryDirectory(prefix="report-", ignore_cleanup_errors=True) as scratch:
        Path(scratch, LOGS).mkdir()
        visible_devices = "" if options.tiny else os.environ.get("CUDA_VISIBLE_DEVICES")
        context = Context("report", options, Machine(), folder, Path(scratch), visible_devices)
        supervisor = Supervisor(parts, context, budget)
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, supervisor.stop)
        obstacle = supervisor.look_at_machine() or _clear_folder(folder)
        if obstacle:
            print(f"error: {obstacle}", file=sys.stderr)
            return 2
        supervisor.write_report()
        supervisor.run_parts()
        print(supervisor.write_report(), end="", flush=True)
        return int(any(result.verdict.bad for result in supervisor.results()))


def _clear_folder(folder: Path) -> str:
    """Empty the files of an earlier report, and return any reason why that cannot be done."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in RESULTS_FILE, LOG_FILE:
            (folder / name).write_bytes(b"")
    except OSError as error:
        return f"{folder} cannot be written to: {error.strerror}."
    return ""
