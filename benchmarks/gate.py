"""Measures the gate: how often it cries wolf, and how often it catches a slowdown.

usage: gate.py PRIMTUNE FOLDER [RUNS]

Fills FOLDER with RUNS (default 20) runs of `bench ci` on unchanged code, and as many in pairs,
keeping those that are there. Every two runs are compared, and every pair, both ways round, so the
comparisons overlap. A slowdown is one case's recorded samples, multiplied.
"""

import copy
import itertools
import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SLOWED_COMPARISONS = 60  # of the two-file ones, drawn at random


def fill_runs(program: str, folder: Path, count: int) -> list[Path]:
    runs = [folder / f"run-{i}.json" for i in range(count)]
    for run in runs:
        if not run.exists():
            subprocess.run([program, "bench", "ci", "-o", run], check=True, stdout=sys.stderr)
    return runs


def fill_pairs(program: str, folder: Path, count: int) -> list[tuple[Path, Path]]:
    pairs = [(folder / f"{i}-a.json", folder / f"{i}-b.json") for i in range(count)]
    for pair in pairs:
        if not all(side.exists() for side in pair):
            sides = [shlex.join([program, "bench", "ci", "-o", str(side)]) for side in pair]
            subprocess.run([program, "compare", "--paired", *sides], check=False, stdout=sys.stderr)
    return pairs


def compare(program: str, base: Path, new: Path) -> Json:
    done = subprocess.run([program, "compare", "--json", base, new], capture_output=True)
    comparison: Json = json.loads(done.stdout)
    return comparison


def gated(run: Json) -> Iterator[Json]:
    """In the order in which `compare` lists them."""
    for result in run["results"]:
        yield result
        if "samples_by_process_ns" in result["limit"]:
            yield result["limit"]
    yield run["devices"][0]["launch"]
    yield run["devices"][0]["build"]


def slow_each(program: str, base: Path, new: Path, factor: float) -> Iterator[tuple[str, bool]]:
    """For each case, its name and whether the gate failed because of it."""
    run = json.loads(new.read_text())
    with tempfile.NamedTemporaryFile() as file:
        for index, timed in enumerate(gated(run)):
            saved = copy.copy(timed)
            timed["samples_by_process_ns"] = [
                [round(ns * factor) for ns in process] for process in saved["samples_by_process_ns"]
            ]
            Path(file.name).write_text(json.dumps(run))
            timed.update(saved)
            case = compare(program, base, Path(file.name))["cases"][index]
            yield case["name"], case["verdict"] == "slower"


def report(program: str, mode: str, comparisons: list[tuple[Path, Path]], factor: float) -> None:
    outcomes = Counter(compare(program, *pair)["outcome"] for pair in comparisons)
    print(f"{mode}, unchanged: {dict(outcomes)} of {len(comparisons)}")
    drawn = random.Random(1).sample(comparisons, min(len(comparisons), SLOWED_COMPARISONS))
    caught: Counter[str] = Counter()
    for pair in drawn:
        for name, is_caught in slow_each(program, *pair, factor):
            caught[name] += is_caught
    tries = len(drawn) * len(caught)
    print(f"{mode}, {factor - 1:.0%} slower: caught {caught.total()} of {tries}")
    for name, count in caught.items():
        if count < 0.9 * len(drawn):
            print(f"  {name}: {count} of {len(drawn)}")


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    program, folder = sys.argv[1], Path(sys.argv[2])
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 20
    folder.mkdir(parents=True, exist_ok=True)
    runs = fill_runs(program, folder, count)
    pairs = fill_pairs(program, folder, count // 2)
    report(program, "two files", list(itertools.permutations(runs, 2)), 1.25)
    report(program, "paired", pairs + [(b, a) for a, b in pairs], 1.10)


if __name__ == "__main__":
    main()
