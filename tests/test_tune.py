"""`tune` on the real variants, and what becomes of its profile."""

import json
from pathlib import Path

import numpy as np
from harness import Case, device, validated


class Profiles(Case):
    def chosen(self, more=""):
        [result] = self.results(f"bench reduce --size 5000 --time 1ms {more}")
        return result["chosen_by"]

    def edit(self, **changes):
        profile = json.loads(Path("p.json").read_text())
        profile["entries"][0] |= changes
        Path("p.json").write_text(json.dumps(profile))

    def test_a_profile_is_used_only_when_named_and_only_while_it_fits(self):
        self.primtune("tune reduce --size 5000 --budget 3 -o p.json")
        [entry] = validated("p.json", "profile")["entries"]
        self.assertEqual(entry["measured"]["evaluations"], 3)
        self.assertEqual(self.chosen(), "suggested")
        self.assertEqual(self.chosen("--profile p.json"), "profile")
        self.assertEqual(self.chosen("--profile p.json --type f32"), "suggested")
        self.edit(driver="0.1", future_key=1)
        self.assertEqual(self.chosen("--profile p.json"), "stale-profile")
        self.edit(config="reduce/since-removed:x=1")
        self.assertEqual(self.chosen("--profile p.json"), "suggested")
        self.edit(config=entry["config"], device=entry["device"] | {"cores": 999})
        self.assertEqual(self.chosen("--profile p.json"), "suggested")

    def test_without_a_size_the_ranges_cover_every_size(self):
        small = {"HWLOC_SYNTHETIC": "l3:1(size=1MB) l2:2(size=64KB) core:1 pu:1"}
        self.primtune("tune reduce --budget 1 -o p.json", env=small)
        entries = validated("p.json", "profile")["entries"]
        starts = [0] + [entry["max_size"] + 1 for entry in entries[:-1]]
        self.assertEqual([entry["min_size"] for entry in entries], starts)
        self.assertEqual((len(entries), "max_size" in entries[-1]), (3, False))

    def test_the_users_own_data_can_be_tuned_on(self):
        np.save("x.npy", np.arange(3000, dtype=np.int16))
        self.primtune("tune reduce --input x.npy --budget 2 -o p.json")
        [entry] = validated("p.json", "profile")["entries"]
        self.assertEqual((entry["type"], entry["measured"]["size"]), ("i16", 3000))
        checked = self.results(
            "check reduce --variant vectors --type u32 --size 9 --profile p.json"
        )
        self.assertEqual((checked[-1]["type"], checked[-1]["config"]), ("i16", entry["config"]))

    def test_explain_names_the_fact_behind_a_value(self):
        if device()["type"] != "cpu":
            self.skipTest("the host's caches decide only for a CPU")
        machine = {"HWLOC_SYNTHETIC": "l3:1(size=8388608) l2:2(size=262144) core:1 pu:1"}
        told = self.primtune("tune scan --explain", env=machine).stdout
        self.assertRegex(told, r"tile +16384 +from L2 cache a thread \(256 KiB\)")
        self.assertRegex(told, r"stream +4 +from last-level cache \(8 MiB\)")
        blind = self.primtune("tune scan --explain --no-topology", env=machine).stdout
        self.assertIn("L2 cache a thread (unknown)", blind)


class Replay(Case):
    def replay(self, options):
        return json.loads(self.primtune(f"tune --replay t4.json --json {options}").stdout)

    def test_a_recorded_search_replays_without_a_device(self):
        self.primtune(
            "tune reduce --variant vectors --size 5000 --strategy exhaustive --record t4.json"
        )
        times = [
            r["measurements"][0]["value"]
            for r in json.loads(Path("t4.json").read_text())["results"]
        ]
        self.assertEqual(len(times), 18)
        expected = {"best": min(times), "optimum": min(times), "evaluations": 18}
        self.assertEqual(self.replay("--budget 99"), expected)

    def test_failed_configs_count_as_evaluations(self):
        results = [
            {
                "configuration": {"x": x, "layout": layout},
                "invalidity": "correct" if x == 3 else "runtime",
                "measurements": [
                    {"name": "time", "value": 2.5 if x == 3 else "RuntimeFailedConfig"}
                ],
            }
            for x in range(6)
            for layout in ("rows", "columns")
        ]
        Path("t4.json").write_text(json.dumps({"results": results}))
        in_order = "--strategy exhaustive --budget"
        self.assertEqual(
            self.replay(f"{in_order} 6"), {"best": None, "optimum": 2.5, "evaluations": 6}
        )
        self.assertEqual(
            self.replay(f"{in_order} 7"), {"best": 2.5, "optimum": 2.5, "evaluations": 7}
        )
        self.assertEqual(self.replay("--budget 12")["best"], 2.5)

    def test_a_file_that_is_no_space_is_refused(self):
        Path("t4.json").write_text('{"results": [{"measurements": []}]}')
        self.refused("tune --replay t4.json --budget 5", "t4.json", "configuration")
