#!/usr/bin/env python3
"""How many evaluations the search needs on primtune's own spaces, with and without topology.

It records each CPU variant's whole space once, which takes minutes, and replays the search on it.
"""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

from search import PRIMTUNE, fraction_of_optimum

VARIANTS = [
    "reduce/vectors",
    "scan/chained",
    "segscan/chained",
    "pack/chained",
    "sort/radix-buckets",
]
BUDGETS = [*range(1, 26), 30, 35, 40, 50, 60, 80, 100, 150, 200, 400]
SEEDS = range(1, 21)


def record(path: Path, variant: str, options: list[str]) -> None:
    if not path.exists():
        files = ["--record", str(path), "-o", str(path.with_suffix(".profile"))]
        command = [
            str(PRIMTUNE),
            "tune",
            "--variant",
            variant,
            "--data",
            "uniform",
            *options,
            *files,
        ]
        subprocess.run(command, check=True, capture_output=True)


def start_elsewhere(space: Path, start: Path, changed: Path) -> None:
    configuration = json.loads(start.read_text())["results"][0]["configuration"]
    t4 = json.loads(space.read_text())
    for result in t4["results"]:
        result["start"] = result["configuration"] == configuration
    changed.write_text(json.dumps(t4))


def median_evaluations(space: Path) -> str:
    """The least budget with which half the seeds come within 5% of the best time."""
    for budget in BUDGETS:
        fractions = [fraction_of_optimum(space, "model", budget, seed) for seed in SEEDS]
        if statistics.median(fractions) >= 1 / 1.05:
            return str(budget)
    return f"over {BUDGETS[-1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the recordings are kept")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--size", default="2^22")
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    options = ["--device", args.device, "--size", args.size]

    print("| Variant | Configs | Start | Evaluations | Start, no topology | Evaluations |")
    print("|---|--:|--:|--:|--:|--:|")
    for variant in VARIANTS:
        space, start, blind = (
            args.folder / f"{variant.split('/')[0]}-{x}.json" for x in ("all", "start", "blind")
        )
        record(space, variant, [*options, "--strategy", "exhaustive"])
        record(start, variant, [*options, "--budget", "1", "--no-topology"])
        start_elsewhere(space, start, blind)
        cells = [str(len(json.loads(space.read_text())["results"]))]
        for path in (space, blind):
            cells += [f"{fraction_of_optimum(path, 'model', 1, 1):.0%}", median_evaluations(path)]
        print(f"| `{variant}` | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
