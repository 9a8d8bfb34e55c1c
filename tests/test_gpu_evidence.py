"""What can be known of the GPU variants without a GPU."""

import json
import os
import re
import subprocess

import numpy as np
from harness import OCLGRIND, Case


class Traffic(Case):
    """Bytes of global memory that all kernels load and store, counted by Oclgrind. An atomic counts
    as one word. Work-groups run in order, so each look-back ends at its first step."""

    def moved(self, line, count):
        generator = np.random.default_rng(1)
        np.save("x.npy", generator.integers(0, 1 << 32, count, dtype=np.uint32))
        np.save("flags.npy", generator.random(count) < 0.5)
        under = [OCLGRIND[0], "--inst-counts", "--num-threads", "1", "--local-mem-size", "65536"]
        counts = self.primtune(f"run {line} --input x.npy -o y.npy --no-cache", under=under).stdout
        plain = re.findall(r"(?:load|store) global \((\d+) bytes\)", counts)
        atomics = re.findall(r"(\d+) - call _Z\d+atomic_\w+?PU3AS1", counts)
        self.assertNotIn("memcpy.p1", counts, "a copy that this does not count")
        self.assertTrue(plain and atomics, counts)
        moved = sum(map(int, plain)) + 4 * sum(map(int, atomics))
        print(f"{line}: {moved / (4 * count):.3f} n")
        return moved

    def test_scan_moves_at_most_2_1_n(self):
        count = 6 * 8192
        moved = self.moved("scan --config scan/lookback:group=256,run=4,rows=8,window=64", count)
        self.assertTrue(2 * 4 * count <= moved <= 2.1 * 4 * count, moved)

    def test_pack_moves_its_input_flags_and_output_and_at_most_5_percent_more(self):
        count = 6 * 256 * 4 * 11
        config = "pack/lookback:group=256,run=4,rows=11,window=64"
        moved = self.moved(f"pack --flags flags.npy --config {config}", count)
        least = 5 * count + np.load("y.npy").nbytes
        self.assertTrue(least <= moved <= 1.05 * least, moved / least)

    def test_onesweep_moves_at_most_9_5_n(self):
        count = 16 * 384 * 22
        moved = self.moved("sort --config sort/radix-onesweep:group=384,items=22", count)
        self.assertTrue(9 * 4 * count <= moved <= 9.5 * 4 * count, moved / (4 * count))


class Ptx(Case):
    """This is LLVM's compiler and not NVIDIA's own, so it is a hint and not proof."""

    def test_suggested_configs_assemble_for_sm_90_without_spills(self):
        variants = json.loads(self.primtune("list --json --variant gpu").stdout)
        self.assertTrue(variants)
        for variant in variants:
            name = f"{variant['primitive']}/{variant['variant']}"
            pairs = [["u32", "u32"]] if variant["primitive"] == "sort" else []
            for types in [["u32"], ["f64"], *pairs]:
                with self.subTest(config=name, types=types):
                    report = self.assemble(name, types)
                    self.assertEqual(set(re.findall(r"(\d+) bytes spill", report)), {"0"}, report)

    def assemble(self, config, types):
        source = subprocess.check_output([os.environ["NVIDIA_SOURCE"], config, *types])
        self.assertIn(b"#define BACKEND_PTX 1", source)
        compiler = [
            os.environ["CLANG"],
            "-x",
            "cl",
            "-cl-std=CL1.2",
            "-O3",
            "-w",
            "-S",
            "-",
            "-o",
            "k.ptx",
        ]
        compiler += ["-target", "nvptx64-nvidia-nvcl", "-march=sm_80"]
        for option in ("-mlink-builtin-bitcode", os.environ["LIBCLC"], "-target-feature", "+ptx70"):
            compiler += ["-Xclang", option]
        subprocess.run(compiler, input=source, check=True)
        assembler = [os.environ["PTXAS"], "-arch=sm_90", "-v", "k.ptx"]
        return subprocess.run(assembler, capture_output=True, text=True, check=True).stderr
