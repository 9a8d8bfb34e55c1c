"""Exports, compiled and run as a user would."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from harness import FAULTY, OCLGRIND, ROOT, Case, device


class Export(Case):
    def write_profile(self, name, config, **entry):
        model = {key: device()[key] for key in ("platform", "name", "cores")}
        entry = {
            "device": model,
            "primitive": config.split("/")[0],
            "type": "u32",
            "config": config,
        } | entry
        Path(name).write_text(
            json.dumps({"format": "primtune-profile", "version": 1, "entries": [entry]})
        )

    def compile(self):
        flags = [
            "-std=c11",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-I.",
            f"-I{os.environ['OPENCL_INCLUDE']}",
        ]
        sources = [ROOT / "docs/examples/exported.c", "order.c", "sums.c"]
        self.shell([os.environ["CC"], *flags, *sources, os.environ["OPENCL_LIBRARY"]])

    def test_two_exports_run_at_any_size_on_any_implementation(self):
        tuned = "sort/radix-buckets:vector=8,mean=6,burst=16,bucket=2048"
        self.write_profile(
            "p.json",
            tuned,
            min_size=4096,
            driver="*/ ??/\\",
            measured={"size": 8192, "time_ns": 5e4},
        )
        self.primtune("export sort --profile p.json --prefix order -o .")
        self.primtune(
            "export scan pack --only-tuned --config scan/blocked:tile=4096 --prefix sums -o ."
        )
        header = Path("order.h").read_text()
        for fact in (device()["name"], device()["driver"], f"{tuned}: 50.0 us at size 2^13"):
            self.assertIn(fact, header)
        self.assertIn("onesweep", Path("order.c").read_text())
        self.assertNotIn("scan/lookback.cl", Path("sums.c").read_text())
        self.compile()
        for size in (1, 999, 300007):
            self.assertEqual(self.shell(["./a.out", str(size)]), f"{size} of {size} are right\n")
        if shutil.which(OCLGRIND[0]):
            self.assertIn("501 of 501", self.shell([OCLGRIND[0], "./a.out", "501"]))
        as_gpu = {"LD_PRELOAD": os.environ["DISGUISE"], "DISGUISE_AS": "gpu"}
        self.assertIn("20011 of 20011", self.shell(["./a.out", "20011"], as_gpu))

    def test_the_tuned_config_is_the_one_that_runs_and_other_problems_are_refused(self):
        """It leaves its text, definitions and all, in the cache."""
        self.write_profile("p.json", "scan/blocked:block=512", in_place=True)
        self.primtune("export scan --profile p.json --prefix sums -o .")
        self.primtune("export reduce --prefix order -o .")
        example = (ROOT / "docs/examples/exported.c").read_text()
        options = '&(sums_options){.cache_folder = "cache"}, &scanner'
        Path("main.c").write_text(example.replace("NULL, &scanner", options))
        include = [f"-I{ROOT}/docs/examples", f"-I{os.environ['OPENCL_INCLUDE']}"]
        self.shell(
            [
                os.environ["CC"],
                *include,
                "main.c",
                "order.c",
                "sums.c",
                os.environ["OPENCL_LIBRARY"],
            ]
        )
        done = subprocess.run(["./a.out"], capture_output=True, text=True, check=False)
        self.assertIn("order_sort: sort u32 was not exported", done.stderr)
        self.assertTrue(
            any(b"#define BLOCK 512" in path.read_bytes() for path in Path("cache").iterdir())
        )

    def test_a_wrong_config_is_not_written(self):
        self.program = FAULTY
        self.refused("export scan --config scan/fake-drop -o out", "nothing was written", status=1)
        self.assertFalse(Path("out").exists())

    def test_bad_usage_is_explained(self):
        self.write_profile("p.json", "scan/blocked")
        for line, phrase in {
            "export sort": "needs -o",
            "export sort -o . --prefix ../x": "--prefix",
            "export sort -o . --profile p.json": "no profile has an entry for sort",
            "export sort -o . --no-int64": "--format fpga",
        }.items():
            self.refused(line, phrase)
