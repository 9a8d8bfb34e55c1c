"""Times the same work through `bench`, the library, an export and `run`, on the first device.

usage: interfaces.py BUILD_FOLDER

Processes take turns, and each figure is a median over them.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
TURNS = 15


def output(*words: str | Path) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def build_callers(build: Path, folder: Path) -> None:
    output(
        build / "primtune",
        *["export", "reduce", "scan", "pack", "sort", "--device", "0", "-o"],
        folder,
    )
    common = ["cc", "-O2", "-D_GNU_SOURCE", str(HERE / "calls.c")]
    library = [f"-I{build}/include", f"-L{build}", f"-Wl,-rpath,{build}", "-lprimtune"]
    output(*common, "-DCALLS_HEADER=<primtune.h>", *library, "-lOpenCL", "-o", folder / "library")
    output(
        *common,
        "-DCALLS_HEADER=<pt.h>",
        f"-I{folder}",
        folder / "pt.c",
        "-lOpenCL",
        "-o",
        folder / "export",
    )


def call(program: Path, primitive: str, count: int, runs: int) -> tuple[float, float]:
    whole, outside = output(program, primitive, str(count), str(runs)).split()
    return float(whole), float(outside)


def bench(build: Path, folder: Path, primitive: str, count: int) -> float:
    options = ["--size", str(count), "--device", "0", "--no-baseline", "--time", "0.1s"]
    output(build / "primtune", "bench", primitive, *options, "-o", folder / "r.json")
    return float(json.loads((folder / "r.json").read_text())["results"][0]["time_ns"]["median"])


def seconds(*words: str | Path) -> float:
    start = time.perf_counter()
    output(*words)
    return time.perf_counter() - start


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_callers(build, folder)
        for primitive, count in (("sort", 3000017), ("scan", 20000003)):
            ratios: dict[str, list[float]] = {"library": [], "export": []}
            for _ in range(TURNS):
                reported = bench(build, folder, primitive, count)
                for caller, list_ in ratios.items():
                    list_.append(call(folder / caller, primitive, count, 15)[0] / reported)
            for caller, list_ in ratios.items():
                ratio = statistics.median(list_)
                print(f"{primitive} of {count}: the {caller} takes {ratio:.3f} of bench's time")
        for primitive in ("reduce", "scan", "pack", "sort"):
            outside = call(folder / "library", primitive, 1000, 5000)[1]
            print(f"{primitive} of 1000: {outside / 1e3:.1f} us on the host beyond the enqueue")
            small, large = (call(folder / "library", primitive, n << 26, 3)[0] / n for n in (1, 10))
            print(f"{primitive}: an element of 10 x 2^26 takes {large / small:.2f} of one of 2^26")

        (folder / "x").write_bytes(bytes(4000))
        run = [
            f"{build}/primtune",
            *["run", "scan", "--type", "u32", "--device", "0", "--input"],
            f"{folder}/x",
        ]
        extra = [
            seconds(*run, "-o", folder / "y") - seconds(folder / "library", "open")
            for _ in range(TURNS)
        ]
        print(f"run of 1000: {1e3 * statistics.median(extra):.0f} ms beyond opening the device")


if __name__ == "__main__":
    main()
