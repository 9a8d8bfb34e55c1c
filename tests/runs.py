"""Made-up result files whose truth is known, for the tests of what reads them."""

import json
import random
from pathlib import Path

import numpy as np

HOSTILE = "=1+1 <script>alert('x')</script> &amp; \"q\" |`tick`| @all \x1b[31m\ufffe"


def timed(ns, rng, drift):
    processes = [[round(ns * d * rng.gauss(1, 0.01)) for _ in range(5)] for d in drift]
    samples = np.concatenate(processes)
    summary = {"median": np.median(samples), "min": samples.min(), "p90": np.quantile(samples, 0.9)}
    return {
        "status": "ok",
        "time_ns": {key: int(value) for key, value in summary.items()},
        "samples_by_process_ns": processes,
    }


def run(seed, slowed=None, load=1.0, processes=20, sizes=(1 << 10, 1 << 20), **device):
    """`slowed` maps a primitive, "limit", "launch" or "build" to a factor. The machine's speed
    wanders from process to process, and `load` slows all that runs on it."""
    rng = random.Random(seed)
    slowed = slowed or {}
    drift = [load * rng.uniform(0.9, 1.1) for _ in range(processes)]

    def measured(name, ns):
        host = {kind: timed(1e5, rng, drift) | {"name": kind} for kind in ("memory", "compute")}
        return timed(ns * slowed.get(name, 1), rng, drift) | {"host": host}

    results = [
        {"device": 0, "primitive": primitive, "type": "u32", "size": size, "data": "uniform"}
        | {"config": f"{primitive}/chained:tile=1024", "bytes": 8 * size, "speedup": 2.0}
        | {"baseline": {"name": "serial", "status": "ok"} | timed(4 * size, rng, [1])}
        | {"transfer_ns": {"to_device": 2 * size, "to_host": 2 * size}}
        | measured(primitive, 20000 + size)
        for primitive in ("reduce", "scan", "pack")
        for size in sizes
    ]
    results[-1]["limit"] = {"name": "stream"} | timed(1e6 * slowed.get("limit", 1), rng, drift)
    facts = {"platform": "P", "name": "D", "type": "gpu", "driver": "1.0", "cores": 8} | device
    gauges = {name: {"name": name} | measured(name, 1e5) for name in ("launch", "build")}
    return {
        "format": "primtune-results",
        "version": 1,
        "date": f"2027-01-{seed:02}T00:00:00Z",
        "host": {"primtune": "0.1.0", "processor": "H", "cores": 2, "compiler": "C"},
        "devices": [facts | gauges],
        "results": results,
    }


def fail(result, status, reason):
    for key in ("time_ns", "samples_by_process_ns", "limit"):
        result.pop(key, None)
    result.update(status=status, reason=reason)


def hostile_run(seed):
    document = run(seed, name=HOSTILE, driver=HOSTILE) | {"label": HOSTILE, "command": [HOSTILE]}
    fail(document["results"][0], "wrong", HOSTILE + "\nline two")
    for result in document["results"][2:]:
        result.update(input=HOSTILE, config=HOSTILE + f":{HOSTILE}={result['size']}")
    return document


def save(name, document):
    Path(name).write_text(json.dumps(document))
    return name
