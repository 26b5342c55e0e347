"""Times whole processes side by side, and prints each comparison as a row of a table."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

Command = Sequence[str | Path]
Job = Sequence[Command | Callable[[], object]]
"""Commands, or calls in this process, that run one after another."""

_LONG_SECONDS = 30
# Each tool runs as installed: with its bytecode kept, and with all cores.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS")
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in _UNSET}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    printed: str = ""
    """By the last command."""


def bayesdb(*arguments: str | Path) -> Command:
    return [Path(sys.executable).with_name("bayesdb"), *arguments]


def own(script: str, *arguments: str | Path) -> Command:
    return [sys.executable, Path(__file__).parent / script, *arguments]


def peer(script: str, *arguments: str | Path) -> Command:
    return own(f"peers/{script}", *arguments)


def redirected(command: Command, sign: str, path: Path) -> Command:
    return ["sh", "-c", f'exec "$@" {sign} "$0"', path, *command]


def run(job: Job) -> Cost:
    start, peak, printed = time.perf_counter(), 0, ""
    for command in job:
        if callable(command):
            command()
            continue
        # Through `time`, because a child of this large process would inherit its peak memory.
        result = subprocess.run(
            ["time", "-f", "%M", *command], capture_output=True, text=True, env=_ENVIRONMENT
        )
        if result.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
        peak, printed = max(peak, int(result.stderr.split()[-1])), result.stdout
    return Cost(time.perf_counter() - start, peak / 1024, printed)


class Comparisons:
    def __init__(self, repeats: int) -> None:
        self._repeats = repeats
        self._long: dict[str, Cost] = {}
        print("| Work | bayesdb | Peer | Peer's cost | Ratio |\n" + "|---" * 5 + "|")

    def compare(
        self,
        work: str,
        ours: Job,
        peer_name: str,
        theirs: Job,
        *,
        reset: Callable[[], object] = lambda: None,
        scored: bool = False,
    ) -> float:
        """Medians of alternating runs, and their ratio. A peer that takes long is run once.

        If `scored`, bayesdb prints its JSON, and the peer its accuracy.
        """
        costs: tuple[list[Cost], list[Cost]] = ([], [])
        for _ in range(self._repeats):
            for job, seen in zip((ours, theirs), costs, strict=True):
                reset()
                os.sync()
                seen.append(self._long.get(str(job)) or run(job))
                if seen[-1].seconds > _LONG_SECONDS and job is theirs:
                    self._long[str(job)] = seen[-1]
        mine, other = map(_median, costs)
        ratio = other.seconds / mine.seconds
        shown = [_shown(mine), _shown(other)]
        if scored:
            shares = json.loads(mine.printed)["accuracy"], float(other.printed.split()[-1])
            shown = [
                f"{cost}, {share:.1%} right" for cost, share in zip(shown, shares, strict=True)
            ]
        print(f"| {work} | {shown[0]} | {peer_name} | {shown[1]} | {ratio:.2f}x |", flush=True)
        return ratio

    def alone(self, work: str, ours: Job) -> None:
        cost = _median([run(ours) for _ in range(self._repeats)])
        print(f"| {work} | {_shown(cost)} | none | | |", flush=True)


def _median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        median(c.seconds for c in costs), median(c.megabytes for c in costs), costs[0].printed
    )


def _shown(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s" + (f", {cost.megabytes:,.0f} MB" if cost.megabytes else "")
