"""Wall time, CPU time and peak memory, of a program or of a function in a fresh process."""

import json
import multiprocessing
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
COST = "wall s", "CPU s", "peak MB"

# A child's peak memory starts at its parent's, so a bare interpreter launches each program.
_LAUNCHER = """
import json, os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.spawnlp(os.P_NOWAIT, "sh", "sh", "-c", sys.argv[1]), 0)
wall = time.perf_counter() - start
print(json.dumps([wall, used.ru_utime + used.ru_stime, used.ru_maxrss / 1e3]))
sys.exit(status != 0)
"""


@dataclass(order=True)
class Cost:
    """Seconds, seconds and megabytes. The lesser cost has the shorter wall time."""

    wall: float = 0
    cpu: float = 0
    memory: float = 0

    def cells(self) -> list[str]:
        """The three numbers, for the columns named in ``COST``."""
        return [f"{self.wall:.3g}", f"{self.cpu:.3g}", f"{self.memory:,.0f}"]

    @contextmanager
    def counted(self) -> Iterator[None]:
        """Add the cost of a block. Its memory is the peak of the whole process, on Linux."""
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self.wall += time.perf_counter() - wall
        self.cpu += time.process_time() - cpu
        self.memory = (
            int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1e3
        )


def best_of(runs: int, work: Callable[[], object]) -> Cost:
    """The quickest of some runs, which leaves out any compiling in the first."""
    costs = [Cost() for _ in range(runs)]
    for cost in costs:
        with cost.counted():
            work()
    return min(costs)


def of_command(command: str, folder: Path) -> Cost:
    """Run a shell command in ``folder``."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, command]
    run = subprocess.run(launch, cwd=folder, capture_output=True, text=True, errors="replace")
    if run.returncode:
        raise SystemExit(f"{command} failed:\n{run.stderr[-1000:]}")
    return Cost(*json.loads(run.stdout.splitlines()[-1]))


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function in a fresh process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
