"""The gate: its verdicts on runs whose truth is known, and the whole of it on a real device."""

import json
import os
import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

from harness import Case, device, validated
from runs import HOSTILE, fail, hostile_run, run, save


class Verdicts(Case):
    def verdicts(self, base, new, status, options=""):
        self.primtune(
            f"compare {save('a.json', base)} {save('b.json', new)} -o c.json {options}", status
        )
        self.comparison = validated("c.json", "comparison")
        return {c["name"]: c["verdict"] for c in self.comparison["cases"] if c["verdict"] != "same"}

    def test_unchanged_code_passes(self):
        for seed in range(2, 12):
            self.assertEqual(self.verdicts(run(1), run(seed), 0), {})

    def test_a_slowdown_is_found_with_its_size(self):
        found = self.verdicts(run(1), run(2, {"scan": 1.25, "pack": 0.5}), 1)
        expected = {
            f"{p} u32 2^{n}": v
            for p, v in (("scan", "slower"), ("pack", "faster"))
            for n in (10, 20)
        }
        self.assertEqual(found, expected)
        case = self.comparison["cases"][2]
        self.assertAlmostEqual(case["ratio"], 1.25, delta=0.02)
        self.assertTrue(case["interval"][0] < 1.25 < case["interval"][1])

    def test_the_threshold_decides_what_fails(self):
        self.assertEqual(self.verdicts(run(1), run(2, {"scan": 1.25}), 0, "--threshold 50%"), {})
        self.refused("compare a.json b.json --threshold 5", "--threshold", "50%")

    def test_a_busier_machine_is_no_slowdown_and_hides_none(self):
        self.assertNotIn("slower", self.verdicts(run(1), run(2, load=1.3), 0).values())
        self.assertEqual(
            self.verdicts(run(1), run(2, {"scan": 1.3}, 0.8), 1)["scan u32 2^20"], "slower"
        )

    def test_the_drivers_own_times_are_gated_and_cancel_nothing(self):
        slowed = dict.fromkeys(("reduce", "scan", "pack", "limit", "launch", "build"), 1.3)
        found = self.verdicts(run(1), run(2, slowed), 1)
        self.assertEqual(list(found.values()), ["slower"] * 9)
        self.assertLessEqual({"limit of pack u32 2^20", "empty launch", "build"}, set(found))

    def test_a_case_that_is_wrong_refused_or_gone_fails(self):
        for status in ("wrong", "refused", "crashed", None):
            new = run(2)
            if status:
                fail(new["results"][0], status, "why")
            else:
                del new["results"][0]
            self.assertEqual(
                self.verdicts(run(1), new, 1),
                {"reduce u32 2^10": "broken" if status else "missing"},
            )

    def test_a_case_that_is_new_or_was_always_refused_does_not(self):
        base, new = run(1), run(2)
        for document in (base, new):
            fail(document["results"][0], "refused", "why")
        del base["results"][1]
        self.assertEqual(
            self.verdicts(base, new, 0), {"reduce u32 2^10": "skipped", "reduce u32 2^20": "added"}
        )

    def test_it_says_when_it_cannot_judge(self):
        for new, reason in (
            (run(2, name="another"), "different hardware"),
            (run(2, sizes=(7,)), "no case in common"),
            (run(2, {"scan": 2}, processes=1), "several processes"),
        ):
            self.verdicts(run(1), new, 2)
            self.assertIn(reason, self.comparison["reason"])

    def test_it_says_what_differs(self):
        new = run(2, driver="2.0")
        new["results"][0]["config"] = "reduce/other"
        self.verdicts(run(1), new, 0)
        table = self.primtune("compare a.json b.json").stdout
        self.assertIn('driver: "1.0" -> "2.0"', table)
        self.assertIn("reduce/chained:tile=1024 -> reduce/other", table)

    def test_pairs_are_sharper(self):
        base, new = (run(1, slowed) | {"pairing": "p"} for slowed in ({}, {"pack": 1.06}))
        self.assertEqual(set(self.verdicts(base, new, 1).values()), {"slower"})
        self.assertEqual(set(self.verdicts(base, new | {"pairing": "q"}, 0).values()), {"unsure"})

    def test_text_stays_text(self):
        line = f"compare {save('a.json', hostile_run(1))} {save('b.json', hostile_run(2))}"
        self.assertNotIn("\x1b", self.primtune(line, 1).stdout)
        suite = ET.fromstring(self.primtune(f"{line} --format junit", 1).stdout)[0]
        self.assertEqual((suite.get("tests"), suite.get("failures")), (str(len(suite)), "1"))
        self.assertIn(HOSTILE[:40], suite[0][0].get("message"))
        rows = self.primtune(f"{line} --format markdown", 1).stdout.splitlines()
        for row in rows:
            if row.startswith("|"):
                self.assertEqual(row.replace("\\|", "").count("|"), 8, row)
            self.assertNotIn("<script", "".join(row.split("``")[::2]))


class Files(Case):
    def test_each_reader_names_a_bad_file_and_the_cause(self):
        good = json.dumps(run(1))
        save("good.json", run(2))
        for text, cause in {
            good[:500]: "not valid JSON",
            "": "not valid JSON",
            '{"benchmarks": []}': "not a primtune-results file",
            good.replace('"version": 1', '"version": 2'): "newer",
            good.replace('"device": 0', '"device": 4'): "results[0]: there is no device 4",
            good.replace('"size": 1024', '"size": "big"'): "results[0]",
            good.replace(
                '"samples_by_process_ns": [[', '"samples_by_process_ns": [[-1, '
            ): "from 0 up",
        }.items():
            Path("bad.json").write_text(text)
            for line in (
                "compare good.json bad.json",
                "report bad.json",
                "convert bad.json --to csv",
            ):
                self.refused(line, "bad.json", cause)

    def test_a_huge_file_is_refused_unread(self):
        with open("huge.json", "wb") as file:
            file.truncate(1 << 40)
        self.refused("convert huge.json --to csv", "huge.json is larger than the limit")

    def test_an_input_is_never_overwritten(self):
        save("a.json", run(1))
        for line in ("compare a.json a.json", "report a.json", "convert a.json --to t4"):
            self.refused(f"{line} -o ./a.json", "would be overwritten")


class OnADevice(Case):
    def bench(self, options):
        line = f"bench scan --size 2^12 --device {device()['number']} --reuse-builds {options}"
        return f"{shlex.quote(self.program)} {line}"

    def test_a_driver_that_slows_every_launch_fails_a_pair(self):
        layer = f"OPENCL_LAYERS={shlex.quote(os.environ['LAYER'])} LAYER_LAUNCH_US=5000"
        sides = [self.bench("--processes 12 -o a.json"), f"{layer} {self.bench('--processes 12')}"]
        self.primtune(f"compare --paired {shlex.join(sides)} -o c.json", 1)
        comparison = validated("c.json", "comparison")
        slower = {c["name"] for c in comparison["cases"] if c["verdict"] == "slower"}
        self.assertLessEqual(
            {"scan u32 add 2^12", "limit of scan u32 add 2^12", "empty launch"}, slower
        )
        base = validated("a.json", "results")
        [result] = base["results"]
        self.assertEqual((comparison["paired"], len(result["samples_by_process_ns"])), (True, 12))
        self.assertLess(result["time_ns"]["low"], result["time_ns"]["high"])

    def test_a_side_that_gives_no_results_is_named(self):
        self.refused(
            f"compare --paired {shlex.quote(self.bench(''))} false", "'false' gave no results"
        )

    def test_rounds_and_checks_leave_the_program_caches_alone(self):
        os.mkdir("tmp")
        env = {name: os.path.abspath("cache") for name in ("POCL_CACHE_DIR", "PRIMTUNE_CACHE_DIR")}
        env["TMPDIR"] = os.path.abspath("tmp")
        self.reuses_builds = False
        self.primtune("bench reduce --size 9 --processes 2", env=env)
        self.primtune("check reduce --variant vectors --size 9 --type u32", env=env)
        self.assertEqual([p for p in Path().rglob("*") if p.is_file() and p.stat().st_size], [])

    def test_cold_caches_are_a_case_of_their_own(self):
        rows = self.results("bench reduce --size 999 --cache warm,cold --time 1ms")
        self.assertEqual(
            [(r.get("cache"), r["status"]) for r in rows], [(None, "ok"), ("cold", "ok")]
        )
