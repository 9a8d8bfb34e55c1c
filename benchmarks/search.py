#!/usr/bin/env python3
"""How near the search comes to the optimum of recorded T4 spaces, for several budgets."""

import argparse
import json
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from pathlib import Path

PRIMTUNE = Path(__file__).resolve().parent.parent / "build/primtune"


def fraction_of_optimum(space: Path, strategy: str, budget: int, seed: int) -> float:
    options = ["--strategy", strategy, "--budget", str(budget), "--seed", str(seed), "--json"]
    outcome = json.loads(subprocess.check_output([PRIMTUNE, "tune", "--replay", space, *options]))
    return float(outcome["optimum"] / outcome["best"]) if outcome["best"] else 0.0


def print_row(name: str, figures: list[float]) -> None:
    print(f"{name:32}" + "".join(f"{figure:8.3f}" for figure in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spaces", nargs="+", type=Path)
    parser.add_argument("--budgets", nargs="+", type=int, default=[50, 100, 200])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--strategy", default="model")
    args = parser.parse_args()

    print(f"{'evaluations':32}" + "".join(f"{budget:8}" for budget in args.budgets))
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    rows = []
    with ThreadPoolExecutor(cpu_count()) as pool:
        for space in args.spaces:
            searches = [partial(fraction_of_optimum, space, args.strategy, n) for n in args.budgets]
            rows.append([statistics.mean(pool.map(search, seeds)) for search in searches])
            print_row(space.stem, rows[-1])
    print_row("mean", [statistics.mean(column) for column in zip(*rows)])


if __name__ == "__main__":
    main()
