"""The offline flow, on a device that the layer makes a board of; and Intel's emulator."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
from harness import Case, device, validated

BOARD = {"OPENCL_LAYERS": os.environ["LAYER"], "LAYER_FPGA": "wide"}
NARROW_BOARD = BOARD | {"LAYER_FPGA": "narrow"}


class Flow(Case):
    def make_image(self, line, folder="."):
        self.primtune(
            f"export {line} --format fpga -o {folder}", env={"OCL_ICD_VENDORS": os.getcwd()}
        )
        self.shell(
            [os.environ["OFFLINE_COMPILE"], f"{folder}/primtune.cl", f"{folder}/primtune.aocx"]
        )
        return Path(folder, "primtune.cl").read_text()

    def assert_all_ok(self, line, count, env=BOARD):
        results = self.results(f"{line} --image primtune.aocx", env=env)
        self.assertEqual([r["status"] for r in results], ["ok"] * count)
        return results

    def test_without_an_image_the_three_steps_are_given(self):
        steps = ("1. primtune export", "2. compile", "3. give the result with --image")
        self.refused("bench scan", *steps, status=3, env=BOARD)
        self.assertIn(steps[0], self.primtune("devices", env=BOARD).stdout)

    def test_every_command_works_from_one_image(self):
        configs = "--config scan/pipeline:width=2 --config scan/pipeline:width=4"
        self.make_image(f"reduce scan segscan pack sort --type f32 {configs}")
        self.assertIn("aoc -board=BOARD primtune.cl", Path("primtune.commands.txt").read_text())
        self.assertEqual(len(validated("primtune.manifest.json", "image")["entries"]), 6)
        self.assert_all_ok("check --max-size 20011", 6)

        self.primtune(
            "tune scan --type f32 --size 2^19 --budget 9 --image primtune.aocx --record t4.json",
            env=BOARD,
        )
        tried = {
            r["configuration"]["width"] for r in json.loads(Path("t4.json").read_text())["results"]
        }
        self.assertEqual(tried, {2, 4})
        [result] = self.assert_all_ok(
            "bench scan --type f32 --size 2^19 --time 1ms --profile primtune-profile.json", 1
        )
        self.assertEqual((result["chosen_by"], result["limit"]["status"]), ("profile", "ok"))
        self.assertTrue(validated("results.json", "results")["devices"][0]["emulated"])
        self.assertIn(
            "[emulated]",
            self.primtune(
                "bench pack --type f32 --size 9 --processes 2 --image primtune.aocx", env=BOARD
            ).stdout,
        )

        np.save("x.npy", np.array([3, -1, 2], np.float32))
        self.primtune("run sort --input x.npy -o y.npy --image primtune.aocx", env=BOARD)
        self.assertEqual(list(np.load("y.npy")), [-1, 2, 3])

    def test_relatives_and_text_go_into_an_image(self):
        cases = [
            {"primitive": ["argmin", "segsort", "segreduce-offsets"]},
            {"primitive": "partition", "predicate": "x > 9"},
        ]
        Path("s.json").write_text(json.dumps({"cases": cases}))
        self.make_image("s.json")
        self.assert_all_ok("check --size 3001", 4)

    def test_a_board_without_64_bit_numbers(self):
        source = self.make_image("reduce segscan pack sort --variant 'fpga' --no-int64")
        code = self.shell([os.environ["CC"], "-E", "-P", "-x", "c", "primtune.cl"])
        self.assertEqual(
            re.findall(r"\b(?:u?long|double|atomic_\w+|barrier|get_\w+_id|\d+ul)\b", code), []
        )
        self.assertIn("restrict", source)
        self.assert_all_ok("check --max-size 5003", 5, NARROW_BOARD)
        self.refused("export scan --type u64 --format fpga --no-int64 -o .", "no 64-bit integers")

    def test_an_image_that_does_not_fit_is_explained(self):
        self.make_image("reduce")
        self.make_image("reduce --op max", "other")
        line = "bench reduce --size 9 --image primtune.aocx"
        self.refused(
            f"{line} --type i16",
            "lacks reduce i16 add",
            "reduce u32 add: reduce/pipeline",
            env=BOARD,
        )
        self.refused(line, "--no-int64", env=NARROW_BOARD)
        shutil.copy("other/primtune.aocx", ".")
        self.refused(line, "does not match its manifest", env=BOARD)
        Path("primtune.aocx").write_bytes(b"not an image" * 99)
        self.refused(line, "primtune.aocx", "damaged", env=BOARD)
        manifest = Path("primtune.manifest.json")
        manifest.write_text(re.sub(r'"k[0-9a-f]{10}_', '"k0_', manifest.read_text()))
        self.refused(line, "are not this primtune's", env=BOARD)
        manifest.unlink()
        self.refused(line, "the manifest of primtune.aocx", env=BOARD)


class Emulator(Case):
    """Runs on Intel's FPGA emulator, which has a compiler."""

    def test_check_tune_and_bench_use_the_pipelines(self):
        self.assertEqual((device()["type"], device()["emulated"]), ("accelerator", True))
        checked = self.results("check --type u32,f32 --max-size 20011")
        self.assertEqual(
            {(r["status"], "pipeline" in r["config"]) for r in checked}, {("ok", True)}
        )
        self.primtune("tune scan --size 2^14 --budget 4")
        rows = self.results("bench quick --size 2^14 --time 1ms --profile primtune-profile.json")
        self.assertEqual({(r["status"], r["limit"]["status"]) for r in rows}, {("ok", "ok")})
        self.assertEqual(rows[1]["chosen_by"], "profile")
