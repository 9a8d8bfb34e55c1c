"""Mesa's rusticl ends a work-item's loops after 65,535 iterations, and says nothing."""

import numpy as np
from harness import Case, device


class Rusticl(Case):
    def test_the_probe_finds_the_cap_on_loops(self):
        self.assertTrue(device()["caps_loops"])

    def test_variants_with_long_loops_refuse(self):
        self.refused("check --variant cpu --type u32", "cuts long loops short")

    def test_the_default_choice_is_right_far_past_the_cap(self):
        results = self.results(
            "bench reduce scan segscan pack --size 2^22+3 --time 1ms --no-baseline"
        )
        results += self.results("bench sort --size 2^18+3 --time 1ms --no-baseline")
        self.assertEqual([r["status"] for r in results], ["ok"] * 5)

    def test_sums_of_bytes_are_right(self):
        self.results(
            "check reduce segscan --variant portable --type u8 --op add,last --size 1,5001"
        )

    def test_the_library_chooses_what_is_right(self):
        np.save("x.npy", np.arange(1 << 22, dtype=np.uint64))
        self.assertEqual(
            int(self.primtune("run reduce --input x.npy").stdout), (1 << 43) - (1 << 21)
        )
