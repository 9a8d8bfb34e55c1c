#!/usr/bin/env python3
"""Prints a Markdown table from the result files of several runs of one `primtune bench` command.

Each ratio is taken within a run, and the table has its median over the runs.
"""

import argparse
import json
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any


def median_ns(timed: dict[str, Any]) -> float:
    return float(timed["time_ns"]["median"])


def figures_of(result: dict[str, Any]) -> dict[str, float]:
    """The time in milliseconds, and then each reference's time over it."""
    figures = {"ms": median_ns(result) / 1e6}
    if "limit_fraction" in result:
        figures["Of the limit"] = result["limit_fraction"]
    if "speedup" in result:
        figures["Serial"] = result["speedup"]
    for peer in result.get("peers", []):
        if peer["status"] == "ok":
            figures[peer["name"]] = median_ns(peer) / median_ns(result)
    return figures


def name_of(result: dict[str, Any]) -> str:
    """The variant, or the relative that it ran."""
    variant, primitive = result["config"].split(":")[0], result["primitive"]
    name = variant if variant.startswith(f"{primitive}/") else primitive
    return f"`{name}`" + (" in place" if result.get("in_place") and primitive == "scan" else "")


def cell(column: str, values: list[float]) -> str:
    if not values:
        return ""
    median = statistics.median(values)
    figure = f"{median:#.3g}".rstrip(".")
    return {"ms": figure, "Of the limit": f"{median:.0%}"}.get(column, f"{figure}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    rows: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run in parser.parse_args().runs:
        for result in json.loads(run.read_text())["results"]:
            size = result["size"]
            size_text = f"2^{size.bit_length() - 1}" if size & (size - 1) == 0 else size
            kind = "+".join(filter(None, (result["type"], result.get("value_type"))))
            case = f"{name_of(result)} | {kind} | {size_text}"
            for column, figure in figures_of(result).items():
                rows[case][column].append(figure)

    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    print("| Variant | Type | Size | " + " | ".join(columns) + " |")
    print("|---|---|---|" + "--:|" * len(columns))
    for case, row in rows.items():
        print(f"| {case} | " + " | ".join(cell(column, row[column]) for column in columns) + " |")


if __name__ == "__main__":
    main()
