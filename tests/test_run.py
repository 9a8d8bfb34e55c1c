"""`run` on files as NumPy writes them, with NumPy as a second oracle."""

import os
from pathlib import Path

import numpy as np
from harness import Case

RANDOM = np.random.default_rng(3)


class Answers(Case):
    def run_on(self, line, x, **files):
        np.save("x.npy", x)
        for option, array in files.items():
            np.save(f"{option}.npy", array)
            line += f" --{option} {option}.npy"
        self.primtune(f"run {line} --input x.npy -o y.npy")
        return np.load("y.npy")

    def same(self, got, expected):
        self.assertEqual(got.dtype, expected.dtype)
        self.assertEqual(got.tobytes(), expected.tobytes(), f"{got} is not {expected}")

    def test_scan_of_64_bit_numbers_does_not_wrap_at_32(self):
        x = RANDOM.integers(-(1 << 40), 1 << 40, 300001)
        self.same(self.run_on("scan", x), np.cumsum(x))

    def test_exclusive_scan_starts_from_the_identity_or_the_initial_value(self):
        x = np.array([3, -7, 5], np.int32)
        self.assertEqual(self.run_on("scan --op max --exclusive", x).tolist(), [-(1 << 31), 3, 3])
        self.assertEqual(
            self.run_on("scan --op max --exclusive --initial -9", x).tolist(), [-9, 3, 3]
        )

    def test_segscan_takes_bool_flags_and_element_0_starts_a_segment(self):
        flags = np.array([False, False, True, False])
        x = np.array([1, 2, 3, 4], np.uint32)
        self.assertEqual(self.run_on("segscan", x, flags=flags).tolist(), [1, 3, 3, 7])

    def test_pack_takes_any_nonzero_integer_as_true(self):
        x = np.arange(4, dtype=np.float32)
        self.same(self.run_on("pack", x, flags=np.array([256, 0, -1, 0])), x[[0, 2]])

    def test_descending_sort_with_values_is_stable(self):
        keys = RANDOM.integers(0, 50, 100003, dtype=np.uint32)
        values = np.arange(keys.size, dtype=np.uint32)
        order = np.argsort(-keys.astype(np.int64), kind="stable")
        self.same(
            self.run_on("sort --descending --values-output w.npy", keys, values=values), keys[order]
        )
        self.same(np.load("w.npy"), values[order])

    def test_relatives_agree_with_numpy(self):
        x = RANDOM.integers(0, 3, 5003, dtype=np.uint32)
        heads = np.flatnonzero(np.diff(x, prepend=9))
        self.same(self.run_on("run-length --values-output w.npy", x), x[heads])
        self.assertEqual(list(np.load("w.npy")), list(np.diff(heads, append=x.size)))
        self.assertEqual(list(self.run_on("argsort", x)), list(np.argsort(x, kind="stable")))
        self.same(self.run_on("partition --predicate 'x == 1'", x), np.r_[x[x == 1], x[x != 1]])
        self.assertEqual(self.primtune("run argmax --input x.npy").stdout, f"{x.argmax()} 2\n")

    def test_offsets_may_mark_out_empty_segments_but_must_ascend(self):
        x = np.array([5, 3, 9, 1], np.uint32)
        offsets = np.array([0, 2, 2, 4], np.int32)
        self.assertEqual(list(self.run_on("segreduce-offsets", x, offsets=offsets)), [8, 0, 10])
        self.assertEqual(list(self.run_on("segsort", x, offsets=offsets)), [3, 5, 1, 9])
        np.save("offsets.npy", np.array([0, 3, 2, 4]))
        self.refused("run segsort --input x.npy --offsets offsets.npy -o y.npy", "offset 2 is less")

    def test_an_operator_file_as_an_editor_saves_it_and_a_mistake_in_it(self):
        text = "\ufefftypedef uint2 element;\r\nelement combine(element f, element g)\r\n{ %s }\r\n"
        Path("op.cl").write_bytes((text % "return (uint2)(f.x * g.x, f.y * g.x + g.y);").encode())
        maps = np.array([[2, 1], [3, 4], [5, 0]], np.uint32)
        line = "scan --fields 2 --operator op.cl"
        self.assertEqual(self.run_on(line, maps).tolist(), [[2, 1], [6, 7], [30, 35]])
        Path("op.cl").write_bytes((text % "return h;").encode())
        self.refused(f"run {line} --input x.npy -o y.npy", ":3:", "'h'", status=3)

    def test_floats_sort_in_total_order_and_keep_their_bits(self):
        bits = [
            0xFFC00001,
            0xFF800000,
            0xBF800000,
            0x80000000,
            0,
            1,
            0x7F800000,
            0x7F800001,
            0x7FC00000,
        ]
        ordered = np.array(bits, np.uint32).view(np.float32)
        self.same(self.run_on("sort", ordered[::-1]), ordered)

    def test_float_min_propagates_nan_and_orders_the_zeros(self):
        x = np.array([np.inf, 0.0, -0.0, 0.0, np.nan, -1], np.float32)
        got = self.run_on("scan --op min", x)
        self.same(got[:4], np.array([np.inf, 0.0, -0.0, -0.0], np.float32))
        self.assertTrue(np.isnan(got[4:]).all())

    def test_empty_input_succeeds(self):
        empty = np.zeros(0, np.uint32)
        self.assertEqual(self.run_on("reduce --op min", empty).tolist(), [0xFFFFFFFF])
        self.same(self.run_on("sort", empty), empty)
        self.same(self.run_on("pack", empty, flags=np.zeros(0, bool)), empty)

    def test_reduce_prints_its_result(self):
        np.save("x.npy", np.array([-100, -28], np.int8))
        self.assertEqual(self.primtune("run reduce --input x.npy").stdout, "-128\n")


class Files(Case):
    def scanned(self, options="--input x.npy"):
        self.primtune(f"run scan {options} -o y.npy")
        return np.load("y.npy").tolist()

    def test_every_version_byte_order_and_layout_reads_the_same(self):
        x = RANDOM.integers(0, 1000, (3, 4, 5), dtype=np.uint32)
        for version in ((1, 0), (2, 0), (3, 0)):
            for array in (
                x,
                x.astype(">u4"),
                np.asfortranarray(x),
                np.asfortranarray(x.astype(">u4")),
            ):
                with open("x.npy", "wb") as file:
                    np.lib.format.write_array(file, array, version)
                self.assertEqual(self.scanned(), np.cumsum(x).tolist())

    def test_a_scalar_is_one_element(self):
        np.save("x.npy", np.uint32(7))
        self.assertEqual(self.scanned(), [7])

    def test_raw_files_go_in_and_come_out(self):
        np.array([1, 2, 3], np.uint32).tofile("x.bin")
        self.primtune("run scan --input x.bin --type u32 -o y.bin")
        self.assertEqual(np.fromfile("y.bin", np.uint32).tolist(), [1, 3, 6])

    def test_a_bad_file_is_named_with_the_cause(self):
        np.save("good.npy", np.arange(10, dtype=np.uint32))
        good = Path("good.npy").read_bytes()
        Path("short.npy").write_bytes(good[:-1])
        Path("stub.npy").write_bytes(good[:20])
        Path("twice.npy").write_bytes(good + good)
        Path("empty.npy").write_bytes(b"")
        Path("newer.npy").write_bytes(good[:6] + b"\x09" + good[7:])
        Path("odd.bin").write_bytes(b"12345")
        Path("table.csv").write_text("1,2\n")
        np.save("half.npy", np.zeros(3, np.float16))
        np.save("complex.npy", np.zeros(3, np.complex64))
        np.save("dates.npy", np.zeros(3, "datetime64[s]"))
        np.save("records.npy", np.zeros(3, [("a", "u4")]))
        np.savez("many.npz", a=np.zeros(3))
        for options, cause in {
            "short.npy": "truncated",
            "stub.npy": "truncated inside its header",
            "twice.npy": "follow its array",
            "empty.npy": "empty, damaged",
            "newer.npy": "version 9",
            "odd.bin": "give their type",
            "odd.bin --type u32": "not a whole number of u32",
            "table.csv --type u32": "is text",
            "half.npy": "'<f2'",
            "complex.npy": "'<c8'",
            "dates.npy": "'<M8[s]'",
            "records.npy": "records",
            "many.npz --type u8": "archive",
            "good.npy --type f32": "holds u32, not f32",
            "absent.npy": "No such file",
        }.items():
            self.refused(f"run scan --input {options} -o y.npy", options.split()[0], cause)
        self.assertFalse(os.path.exists("y.npy"))

    def test_flags_must_match_the_input(self):
        np.save("x.npy", np.arange(10, dtype=np.uint32))
        np.save("few.npy", np.ones(9, bool))
        np.save("real.npy", np.ones(10))
        self.refused("run pack --input x.npy --flags few.npy -o y.npy", "9 elements", "has 10")
        self.refused(
            "run pack --input x.npy --flags real.npy -o y.npy", "flags are bool or integers"
        )

    def test_nothing_is_overwritten_by_mistake(self):
        np.save("x.npy", np.arange(10, dtype=np.uint32))
        np.save("v.npy", np.arange(10, dtype=np.uint32))
        self.refused("run sort --input x.npy -o ./x.npy", "would be overwritten")
        self.refused(
            "run sort --input x.npy --values v.npy -o y.npy --values-output ./y.npy", "same file"
        )

    def test_a_request_that_makes_no_sense_is_refused(self):
        np.save("x.npy", np.arange(10, dtype=np.float32))
        np.save("u.npy", np.arange(10, dtype=np.uint8))
        for line, cause in {
            "scan --input x.npy --op xor": "needs an integer type",
            "scan --input x.npy --op first --exclusive": "needs --initial",
            "scan --input u.npy --initial 256": "not a value of type u8",
            "scan --input u.npy --initial -1": "not a value of type u8",
            "scan --input x.npy --descending": "does not apply to scan",
            "pack --input x.npy": "needs --flags",
            "sort --input x.npy --values u.npy": "needs --values-output",
            "scan --input x.npy --config sort/radix-buckets": "is for sort",
        }.items():
            self.refused(f"run {line} -o y.npy", cause)


class Cache(Case):
    def total(self, folder):
        np.save("x.npy", np.arange(100, dtype=np.uint32))
        return self.primtune("run reduce --input x.npy", env={"PRIMTUNE_CACHE_DIR": folder}).stdout

    def test_damaged_entries_are_built_again(self):
        self.assertEqual(self.total("cache"), "4950\n")
        entries = list(Path("cache").iterdir())
        self.assertTrue(entries)
        for entry in entries:
            entry.write_bytes(b"\0" * 64 + entry.read_bytes()[64:])
        self.assertEqual(self.total("cache"), "4950\n")
        self.assertFalse(any(entry.read_bytes().startswith(b"\0" * 64) for entry in entries))

    def test_an_unwritable_folder_means_no_cache(self):
        Path("file").touch()
        self.assertEqual(self.total("file/cache"), "4950\n")
