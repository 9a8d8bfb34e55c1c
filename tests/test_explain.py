"""`explain`: traces of the real kernels, against the textbooks' formulas."""

import json
import xml.etree.ElementTree as ET
from collections import Counter

from harness import Case

N, LOG = 32, 5
# Work and depth. A scan ends by joining each element to what is before it: N - 1 more, in one step.
FORMULAS = {
    "reduce/interleaved": (N - 1, LOG),
    "reduce/sequential": (N - 1, LOG),
    "reduce/first-add": (N - 1, LOG),
    "reduce/sequential:group=4": (N - 1, LOG),
    "scan/hillis-steele": (N * LOG - (N - 1) + N - 1, LOG + 1),
    "scan/hypercube": (N * LOG + N - 1, 2 * LOG + 1),
    "scan/blelloch": ((N - 2) + (N - 1 - LOG) + N - 1, 2 * (LOG - 1) + 1),
    "scan/pairwise": ((N - 1) + (N - 1 - LOG) + N - 1, LOG + (LOG - 1) + 1),
}


def execute(system):
    """The rules once more, without primtune."""
    held = Counter({("global", i): i + 1 for i in range(system["size"])})
    for step in system["steps"]:
        taken = [held[rule["from"], rule["symbol"]] for rule in step["rules"]]
        for rule in step["rules"]:
            held[rule["from"], rule["symbol"]] *= rule["stays"]
        for rule, count in zip(step["rules"], taken, strict=True):
            held[rule["to"], rule["product"]] += count
    return [held["global", output["symbol"]] for output in system["outputs"]]


class Explain(Case):
    def system(self, variant, size=N):
        return json.loads(self.primtune(f"explain {variant} --size {size} --json").stdout)

    def test_each_system_has_the_kernels_result_legal_edges_and_the_known_cost(self):
        for variant, cost in FORMULAS.items():
            with self.subTest(variant):
                system = self.system(variant)
                sums = [i * (i + 1) // 2 for i in range(1, N + 1)][-len(system["outputs"]) :]
                self.assertEqual([output["kernel"] for output in system["outputs"]], sums)
                self.assertEqual(execute(system), sums)
                self.assertEqual((system["work"], system["depth"]), cost)
                self.assertEqual(system["brent_bound"], cost[0] / system["processors"] + cost[1])
                for step in system["steps"]:
                    for ends in ({rule["from"], rule["to"]} for rule in step["rules"]):
                        self.assertEqual(len(ends), 1 if step["kind"] == "rewriting" else 2)
                        self.assertEqual(
                            len({end // system["group"] for end in ends - {"global"}}), 1
                        )

    def test_the_reductions_differ_in_their_edges_and_their_idle_work_items(self):
        def edges(system):
            ends = [(r["from"], r["to"]) for step in system["steps"] for r in step["rules"]]
            return sorted(pair for pair in ends if "global" not in pair and pair[0] != pair[1])

        def idle(system):
            return [step["idle"] for step in system["steps"] if step["kind"] == "rewriting"]

        interleaved, sequential, first_add = (
            self.system(f"reduce/{name}", 4) for name in ("interleaved", "sequential", "first-add")
        )
        self.assertEqual(edges(interleaved), [(1, 0), (2, 0), (3, 2)])
        self.assertEqual(edges(sequential), [(1, 0), (2, 0), (3, 1)])
        self.assertEqual((idle(sequential), idle(first_add)), ([2, 3], [0, 1]))

    def test_an_odd_size_is_drawn_as_text_and_as_svg(self):
        self.assertIn("both give 66", self.primtune("explain reduce/sequential --size 11").stdout)
        self.primtune("explain reduce/sequential --size 11 -o picture.svg")
        self.assertEqual(len(ET.parse("picture.svg").findall(".//{*}circle")), 10)

    def test_bad_usage_is_explained(self):
        self.refused("explain scan/chained", "textbook")
        self.refused("explain reduce/nothing", "reduce/harris-3")
        self.refused("explain reduce/sequential --size 2^20", "from 2 to 256")
