"""`devices`, `list`, `bench`, suites and the options that all commands share."""

import json
import os
from pathlib import Path

import numpy as np
from harness import ROOT, Case, device, validated

BRIEFLY = "--time 1ms"


class Usage(Case):
    def test_each_command_has_help_with_an_example(self):
        for command in (
            "devices",
            "list",
            "check",
            "run",
            "bench",
            "tune",
            "compare",
            "report",
            "convert",
            "export",
        ):
            self.assertIn(f"example: primtune {command}", self.primtune(f"{command} --help").stdout)

    def test_a_typo_gets_the_choices(self):
        for line, phrases in {
            "frobnicate": ["unknown command", "bench"],
            "bench --siez 4": ["--siez", "--size"],
            "bench scna": ["'scna'", "quick", "scan"],
            "bench --type u23": ["'u23'", "u32"],
            "bench --data gauss": ["'gauss'", "zipf"],
            "bench --size 1,000,000": ["separators"],
            "bench --variant nope": ["'nope'", "scan/chained"],
            "bench scan --variant 'radix*'": ["no variant of scan"],
            "bench --device nope": ["'nope'", device()["name"]],
            "bench --config scan/chained:tlie=4": ["'tlie'", "tile"],
            "bench --config scan/chained:vector=5": ["4, 8, 16"],
            "tune --budget soon": ["'soon'"],
            "bench --seed": ["needs a value"],
        }.items():
            self.refused(line, *phrases)

    def test_without_a_device_the_status_is_3(self):
        self.refused("devices", "no OpenCL device", status=3, env={"OCL_ICD_VENDORS": os.getcwd()})

    def test_an_unregistered_nvidia_library_is_pointed_out(self):
        Path("libnvidia-opencl.so.1").touch()
        here = os.getcwd()
        env = {"OCL_ICD_VENDORS": here, "LD_LIBRARY_PATH": here}
        self.refused(
            "devices", f"export OCL_ICD_VENDORS={here}/libnvidia-opencl.so.1", status=3, env=env
        )

    def test_each_primitive_has_a_cpu_a_gpu_an_fpga_and_a_portable_variant(self):
        listed = {
            (v["primitive"], v["class"]) for v in json.loads(self.primtune("list --json").stdout)
        }
        for primitive in ("reduce", "scan", "segscan", "pack", "sort"):
            self.assertLessEqual(
                {(primitive, kind) for kind in ("cpu", "gpu", "fpga", "portable")}, listed
            )

    def test_affinity_limits_the_usable_cores(self):
        if device()["type"] != "cpu":
            self.skipTest("it is the host's cores that are limited")
        core = str(min(os.sched_getaffinity(0)))
        line = f"devices --json --device {device()['number']}"
        listed = json.loads(self.primtune(line, under=["taskset", "-c", core]).stdout)
        self.assertEqual(listed["devices"][0]["cores"], 1)


class Bench(Case):
    def test_ratios_follow_from_the_recorded_times(self):
        [result] = self.results(f"bench scan --size 2^16 {BRIEFLY}")
        median = result["time_ns"]["median"]
        self.assertAlmostEqual(median, np.median(result["samples_ns"]), delta=1)
        for ratio, reference in (("speedup", "baseline"), ("limit_fraction", "limit")):
            expected = result[reference]["time_ns"]["median"] / median
            self.assertAlmostEqual(result[ratio] / expected, 1, places=4)
        self.assertEqual((result["chosen_by"], result["bytes"]), ("suggested", 8 << 16))

    def test_each_sort_faces_its_own_kind_of_baseline(self):
        rows = self.results(f"bench quick --size 5000 {BRIEFLY}")[-2:]
        faced = [(r["config"][:10], r["baseline"]["name"], r["baseline"]["status"]) for r in rows]
        expected = [("sort/radix", "serial-radix", "ok"), ("sort/quick", "serial-introsort", "ok")]
        self.assertEqual(faced, expected)

    def test_variant_gives_a_row_for_each_match(self):
        rows = self.results(f"bench scan --variant gpu --in-place --size 999 {BRIEFLY}")
        outcomes = {r["config"].split(":")[0]: r["status"] for r in rows}
        self.assertEqual(outcomes, {"scan/two-pass": "ok", "scan/lookback": "refused"})

    def test_a_sweep_and_borrowed_configs_add_rows(self):
        rows = self.results(
            f"bench --config reduce/vectors:vector=4,shares=3 --size 99 --sweep {BRIEFLY}"
        )
        self.assertEqual(len({r["config"] for r in rows}), 1 + 2 + 6)
        best = min(rows, key=lambda r: r["time_ns"]["median"])["config"]
        Path("results.json").rename("other.json")
        rows = self.results(
            f"bench reduce --size 99 --variant portable --configs-from other.json {BRIEFLY}"
        )
        self.assertEqual([r["config"] for r in rows[1:]], [best])

    def test_each_relative_has_a_baseline_and_a_limit_that_are_right(self):
        rows = self.results(f"bench relatives --size 5003 {BRIEFLY}")
        for row in rows:
            if device()["type"] == "cpu" or "baseline" in row:
                self.assertEqual(
                    (row["baseline"]["status"], row["limit"]["status"]), ("ok", "ok"), row
                )

    def test_a_named_config_runs_or_fails(self):
        self.refused("bench --config scan/lookback --in-place --size 99", "cannot work in place")

    def test_the_users_own_floats_are_measured(self):
        np.save("x.npy", np.random.default_rng(1).normal(size=70001).astype(np.float32))
        rows = self.results(f"bench reduce scan --input x.npy {BRIEFLY}")
        facts = {
            (r["type"], r["size"], r["data"], r["status"], r["baseline"]["status"]) for r in rows
        }
        self.assertEqual(facts, {("f32", 70001, "file", "ok", "ok")})

    def test_a_size_that_cannot_fit_gets_the_largest_that_does(self):
        self.refused("bench scan --size 2^45", "largest size that fits is")

    def test_an_unwritable_output_is_reported_before_measuring(self):
        self.assertEqual(
            self.refused("bench -o nowhere/r.json", "cannot write nowhere/r.json").stdout, ""
        )

    def test_peers_are_verified_and_timed(self):
        if not list(Path(self.program).parent.glob("peers/*.so")):
            self.skipTest("none was built")
        rows = self.results(f"bench reduce scan pack sort --size 70001 --peers {BRIEFLY}")
        self.assertEqual({peer["status"] for row in rows for peer in row["peers"]}, {"ok"})

    def test_recorded_runs_follow_the_schema(self):
        runs = list((ROOT / "results/reference").glob("**/*.json"))
        self.assertTrue(runs)
        for path in runs:
            validated(path, json.loads(path.read_text())["format"].removeprefix("primtune-"))


class Suites(Case):
    def test_axes_multiply_and_cases_inherit(self):
        cases = [
            {"primitive": "reduce", "op": ["add", "xor"]},
            {"primitive": "pack", "kept": "10%"},
        ]
        text = json.dumps({"size": "2^4..2^5", "cases": cases}, indent=1)
        Path("s.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        rows = self.results(f"bench s.json {BRIEFLY}")
        self.assertEqual(
            [(r["primitive"], r.get("op", r.get("kept")), r["size"]) for r in rows],
            [
                (p, x, n)
                for p, x in (("reduce", "add"), ("reduce", "xor"), ("pack", 0.1))
                for n in (16, 32)
            ],
        )

    def test_a_typo_is_reported_with_its_place_and_the_choices(self):
        for text, phrases in {
            '{"cases": [{}, {"type": ["u32", "flaot"]}]}': ["cases[1].type[1]", "'flaot'", "f32"],
            '{"cases": [{"sizes": 4}]}': ["cases[0].sizes", "segment_length"],
            '{"size": 4,\n}': ["s.json:2:1"],
            '{"size": 4, "size": 5}': ["duplicate"],
            '{"size": 1.5}': ["not a size"],
            '{"size": []}': ["empty"],
            "[]": ["expected an object"],
            '{"format": "primtune-suite", "version": 2}': ["newer"],
            '{"format": "primtune-results", "version": 1}': ["not a primtune-suite"],
        }.items():
            Path("s.json").write_text(text)
            self.refused("bench s.json", "s.json", *phrases)

    def test_built_in_suites_follow_the_schema_and_expand(self):
        for path in (ROOT / "suites/builtin").glob("*.json"):
            validated(path, "suite")
            if path.stem in ("network", "distributed"):
                self.refused(f"list {path.stem}", "needs primtune-mpi")
            else:
                self.assertIn("sort/", self.primtune(f"list {path.stem}").stdout)
