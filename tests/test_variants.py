"""Every variant, on each implementation. CTest runs a class for each row of the variant table."""

import fnmatch
import json
import os

from harness import OCLGRIND, Case, device

VARIANT = os.environ["VARIANT"]

# Variants, what the refused result must be like, and the reason. Any other refusal fails.
EXPECTED_REFUSALS = [
    ("*/lookback", lambda r: r.get("in_place"), "cannot work in place"),
    ("reduce/harris-[3-7]", lambda r: r["op"] in ("first", "last", "own"), "commutes"),
]
TEXTBOOK = [("*", lambda r: True, "only its plain primitive")]
IN_TINY_GROUPS = [
    (
        "*/lookback",
        lambda r: r.get("value_type", r["type"])[0] == "f" and r["op"] in ("add", "mul"),
        "chain of float",
    ),
]

# Shapes at which a few hundred elements are many tiles, groups and rounds: a simulator is slow.
SMALL = {"group": 24, "lanes": 8, "run": 2, "rows": 2, "items": 3, "window": 2, "bucket": 256}
SMALL |= {"width": 4, "leaf": 4}
SMALL_MACHINE = {"HWLOC_SYNTHETIC": "l3:1(size=16KB) l2:3(size=4KB) l1d:1(size=1KB) core:1 pu:1"}
ALL_TYPES = "i8,u8,i16,u16,i32,u32,i64,u64,f32,f64"
ALL_OPS = "add,mul,min,max,and,or,xor,first,last"


class VariantCase(Case):
    def setUp(self):
        super().setUp()
        [self.variant] = json.loads(self.primtune(f"list --json --variant {VARIANT}").stdout)
        self.parameters = {p["name"]: p["choices"] for p in self.variant["parameters"]}

    def config(self, **values):
        own = {name: value for name, value in values.items() if name in self.parameters}
        if "harris" in VARIANT and "group" in own:
            own["group"] = 1 << own["group"].bit_length() - 1
        return VARIANT + ":" + ",".join(f"{name}={value}" for name, value in own.items())

    def check(self, line, also_expected=(), **how):
        results = self.results(f"check {line}", **how)
        for result in results:
            if result["status"] != "ok":
                expected = any(
                    fnmatch.fnmatch(VARIANT, glob)
                    and reason in result["reason"]
                    and applies(result)
                    for glob, applies, reason in [*EXPECTED_REFUSALS, *also_expected]
                )
                self.assertTrue(expected, f"unexpected in `primtune check {line}`: {result}")
        return results


class Native(VariantCase):
    def setUp(self):
        super().setUp()
        if device()["type"] == "gpu" and self.variant["class"] in ("cpu", "fpga"):
            self.skipTest("one long launch could freeze a display")

    def test_is_right_as_suggested_at_awkward_sizes(self):
        most = 20011 if self.variant["class"] == "textbook" else 600011
        self.check(f"--variant {VARIANT} --max-size {most}")

    def test_is_right_for_random_problems_and_configs(self):
        count = 1 if self.variant["class"] in ("textbook", "portable") else 3
        results = self.check(f"--variant {VARIANT} --random {count} --max-size 70001 --seed 7")
        self.assertEqual([r["status"] for r in results], ["ok"] * count)

    def test_relatives_are_right_for_random_problems_and_configs(self):
        relative = {"scan": "enumerate", "segscan": "reduce-by-key", "pack": "unpack"}.get(
            self.variant["primitive"]
        )
        if not VARIANT.endswith("chained"):
            self.skipTest("its relatives have no vector code of their own")
        results = self.check(f"{relative} --variant {VARIANT} --random 4 --max-size 70001")
        self.assertEqual([(r["primitive"], r["status"]) for r in results], [(relative, "ok")] * 4)

    def test_products_of_bytes_and_streamed_products_of_longs_are_right(self):
        if VARIANT != "scan/chained":
            self.skipTest("they have no code of their own")
        line = f"--config {self.config(stream=0)} --type u8,u64 --op mul --size 70001"
        self.check(line)
        self.check(line + " --exclusive")

    def test_is_right_at_each_vector_width(self):
        """The host's own width decides what is suggested, so the others need asking for."""
        if "vector" not in self.parameters or "blocked" in VARIANT:
            self.skipTest("it has no vectors of its own")
        for vector in self.parameters["vector"]:
            self.check(f"--config {self.config(vector=vector)} --type u32 --max-size 20011")

    def test_relatives_are_right(self):
        if self.variant["class"] != "cpu" or "blocked" in VARIANT:
            self.skipTest("building them all takes long, so the others are left to the simulator")
        self.check(f"relatives --variant {VARIANT} --size 600011")

    def test_safeguards_give_the_same_answers(self):
        """Patience 0 takes the look-back's fallback at every tile; depth 0 bisects every pivot."""
        if "patience" not in self.parameters and 0 not in self.parameters.get("depth", ()):
            self.skipTest("it has none")
        types = "u32" if self.variant["primitive"] in ("sort", "pack") else "u32,f32"
        size = 600011 if self.variant["class"] == "cpu" else 30011
        for config in {self.config(patience=0, depth=0), self.config(patience=1, depth=0)}:
            self.check(f"--config {config} --type {types} --size {size}")

    def test_deferred_tiles_give_the_same_answers(self):
        """In place, patience 0 defers every tile but the first, and patience 1 some."""
        if VARIANT not in ("scan/chained", "segscan/chained"):
            self.skipTest("it defers none")
        for patience in (0, 1):
            config = self.config(patience=patience, tile=4096)
            self.check(f"--config {config} --in-place --type u32,f32 --size 600011")


class Oclgrind(VariantCase):
    def simulate(self, line, *options, also_expected=IN_TINY_GROUPS):
        under = [*OCLGRIND, "--compute-units", "3", *options]
        return self.check(line, also_expected, under=under, env=SMALL_MACHINE)

    def test_has_no_race_and_stays_in_bounds(self):
        size = 1201 if self.variant["class"] == "cpu" else 401
        self.simulate(f"--config {self.config(**SMALL)} --size 0,1,97,{size}")

    def test_relatives_have_no_race_and_stay_in_bounds(self):
        if self.variant["class"] == "textbook" and self.variant["primitive"] == "pack":
            self.skipTest("it has only the plain primitive")
        size = 1201 if self.variant["class"] == "cpu" else 151
        expected = IN_TINY_GROUPS + TEXTBOOK * (self.variant["class"] == "textbook")
        self.simulate(
            f"relatives --config {self.config(**SMALL)} --size 0,{size}", also_expected=expected
        )

    def test_has_no_race_among_cores_or_in_the_fallback(self):
        if VARIANT.endswith(("chained", "blocked")):
            line = f"--config {self.config(tile=2048, patience=2)} --type u64 --size 70001"
            self.simulate(line)
            if self.variant["primitive"] != "pack":
                self.simulate(line + " --in-place")
        elif "patience" in self.parameters:
            self.simulate(f"--config {self.config(**SMALL, patience=0)} --type u32 --size 401")
        else:
            self.skipTest("it has no more of either than the other tests reach")

    def test_is_right_when_work_groups_are_limited_to_12(self):
        self.simulate(f"--variant {VARIANT} --type u16 --size 5,1301", "--max-wgsize", "12")
        if "group" in self.parameters:
            config = self.config(group=12, items=3, rows=1, window=12)
            self.simulate(f"--config {config} --type u16 --size 301", "--max-wgsize", "12")

    def test_is_right_when_work_groups_are_limited_to_1(self):
        line = f"check --variant {VARIANT} --type u16 --size 5,601"
        if "harris" in VARIANT:
            self.refused(
                line, "larger than the device allows", under=[*OCLGRIND, "--max-wgsize", "1"]
            )
        else:
            self.simulate(line.removeprefix("check "), "--max-wgsize", "1")


class Matrix(VariantCase):
    def test_is_right_for_every_type_and_operator(self):
        primitive = self.variant["primitive"]
        axes = {"pack": "", "sort": "--value-type none,u16"}.get(primitive, f"--op {ALL_OPS}")
        config = self.config(**SMALL | {"group": 8, "lanes": 4, "vector": 8})
        size = 301 if self.variant["class"] == "cpu" else 75
        self.check(
            f"--config {config} --type {ALL_TYPES} {axes} --size {size}",
            IN_TINY_GROUPS,
            under=OCLGRIND[:1],
        )

    def test_relatives_are_right_for_each_kind_of_type(self):
        if self.variant["class"] in ("textbook", "portable") or "two-pass" in VARIANT:
            self.skipTest("its steps are those of another variant")
        line = {
            "reduce": "argmin argmax --type i8,u16,f32,i64,f64",
            "scan": "scan --reverse --exclusive --type u8,f64 --op add,first",
            "segscan": "segreduce reduce-by-key --type u8,f64 --value-type i16,f32 --op add,last",
            "pack": "partition unpack unique --type u8,f64",
            "sort": "argsort segsort --type i8,f64 --descending --out-of-place",
        }[self.variant["primitive"]]
        size = 701 if self.variant["class"] == "cpu" else 75
        config = self.config(**SMALL | {"group": 8, "lanes": 4, "vector": 8})
        self.check(f"{line} --config {config} --size {size}", IN_TINY_GROUPS, under=OCLGRIND[:1])


class Subgroups(VariantCase):
    """Runs on Intel's CPU runtime."""

    def test_is_right_with_real_subgroups_of_each_size(self):
        if "lanes" not in self.parameters or self.variant["class"] == "portable":
            self.check(f"--variant {VARIANT} --type f32 --max-size 20011")
            return
        for lanes, element in ((8, "u8"), (16, "f64"), (32, "u32"), (64, "i16")):
            # Without AVX-512, its compiler takes minutes over long runs in wide sub-groups.
            short = {"run": 2, "rows": 3, "items": 3} if lanes > 16 else {}
            config = self.config(lanes=lanes, group=128, **short)
            [result] = self.check(f"--config {config} --type {element} --max-size 20011")
            self.assertEqual(result["subgroups"], "khronos")
