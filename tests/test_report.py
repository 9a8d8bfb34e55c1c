"""`report` and `convert`."""

import csv
import io
import json
import os
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
from harness import ROOT, Case
from runs import HOSTILE, hostile_run, run, save


class Page(HTMLParser):
    def __init__(self, path="primtune-report.html"):
        super().__init__()
        self.tags, self.attributes, self.sections, self.section = set(), set(), {}, None
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= set(attrs)
        self.section = dict(attrs)["id"] if tag == "h2" else self.section

    def handle_data(self, data):
        text = f"{self.sections.get(self.section, '')} {data}"
        self.sections[self.section] = re.sub(r"\s+", " ", text)


class Report(Case):
    def page(self, *documents):
        self.primtune("report " + " ".join(save(f"{i}.json", d) for i, d in enumerate(documents)))
        return Page()

    def test_the_answer_and_the_crossovers_follow_from_the_times(self):
        sections = self.page(run(1, sizes=(1 << 10, 1 << 12, 1 << 14, 1 << 20))).sections
        self.assertRegex(
            sections["Best"], r"scan u32 2\^20 (0\.9|1\.0)\d [78]\.\d\d 2.00× - scan/chained"
        )
        self.assertIn(
            "Beats serial: from 2^14 . With transfers: not yet at the largest size",
            sections["Sizes"],
        )
        self.assertFalse({"Devices", "History", "Failures"} & sections.keys())

    def test_devices_configs_and_runs_are_set_against_each_other(self):
        runs = [run(1, processes=1), run(2, processes=1, name="E"), run(3, processes=1)]
        for document, times in zip(runs, ((100, 300), (800, 400), (200, 600)), strict=True):
            document["results"] = [
                document["results"][0] | {"config": config, "time_ns": {"median": ns}}
                for config, ns in zip(("r/a:n=1", "r/a:n=2", "r/b"), (*times, 1024), strict=True)
            ]
        sections = self.page(*reversed(runs)).sections
        self.assertIn("1 · D 5.12 2 · E 2.56", sections["Devices"])
        self.assertIn("r/a 5.12 r/b 1.00", sections["Variants"])
        self.assertIn("n 1 1.00× 2 3.00×", sections["Parameters"])
        self.assertIn("1 · D 2.00× 2 · E 3.00×", sections["Portability"])
        self.assertIn("200 ns 2.00×", sections["History"])

    def test_text_stays_text_and_nothing_is_fetched(self):
        page = self.page(hostile_run(1), hostile_run(2), run(3, emulated=True))
        self.assertIn(HOSTILE[:40], page.sections["Failures"])
        self.assertIn("D [emulated]", page.sections["Best"])
        self.assertFalse({"script", "link", "img"} & page.tags)
        self.assertEqual(
            [v for k, v in page.attributes if k in ("src", "href") and v[0] != "#"], []
        )

    def test_every_recorded_run_opens(self):
        runs = [p for p in (ROOT / "results/reference").glob("*/*.json") if "profile" not in p.name]
        self.primtune("report " + " ".join(f"'{path}'" for path in runs))
        self.assertLessEqual({"Devices", "History"}, Page().sections.keys())


class Convert(Case):
    def convert(self, document, form):
        return self.primtune(f"convert {save('r.json', document)} --to {form}").stdout

    def test_csv_has_the_numbers_and_no_formula(self):
        document = hostile_run(1)
        rows = list(csv.DictReader(io.StringIO(self.convert(document, "csv"))))
        self.assertEqual([r["status"] for r in rows], ["wrong"] + ["ok"] * 5)
        self.assertEqual(int(rows[1]["median_ns"]), document["results"][1]["time_ns"]["median"])
        self.assertTrue(rows[0]["device"].startswith("'" + HOSTILE[:40]))
        self.assertEqual([v for r in rows for v in r.values() if v.startswith(tuple("=+-@"))], [])

    def test_the_action_gets_one_named_value_for_each_time(self):
        document = hostile_run(1)
        entries = json.loads(self.convert(document, "github-action-benchmark"))
        self.assertEqual(len({entry["name"] for entry in entries}), 5)
        self.assertEqual(
            (entries[0]["unit"], entries[0]["value"]),
            ("ns", document["results"][1]["time_ns"]["median"]),
        )

    def test_googles_own_tool_finds_a_slowdown(self):
        tool = Path("/usr/share/benchmark/compare.py")
        for name, slowed in (("a", {}), ("b", {"scan": 1.5})):
            Path(name).write_text(self.convert(run(1, slowed), "google-benchmark"))
        self.assertEqual(len(json.loads(Path("a").read_text())["benchmarks"]), 6 * 20)
        if not tool.exists():
            self.skipTest("libbenchmark-tools is not installed")
        line = ["/usr/bin/python3", tool, "--dump_to_json", "out", "benchmarks", "a", "b"]
        subprocess.run(line, check=True, capture_output=True)
        tests = {
            r["name"]: r["utest"]["time_pvalue"]
            for r in json.loads(Path("out").read_text())
            if r["utest"]
        }
        self.assertEqual(
            [name for name, p in tests.items() if p < 0.01], ["scan u32 2^10", "scan u32 2^20"]
        )

    def test_t4_follows_its_schema(self):
        t4 = json.loads(self.convert(hostile_run(1), "t4"))
        self.assertEqual(t4["results"][1]["configuration"], {"variant": "chained", "tile": 1024})
        self.assertEqual([r["invalidity"] for r in t4["results"][:2]], ["correctness", "correct"])
        if not os.environ["T4_SCHEMA"]:
            self.skipTest("Kernel Tuner's schema is not at hand")
        jsonschema.validate(t4, json.loads(Path(os.environ["T4_SCHEMA"]).read_text()))
