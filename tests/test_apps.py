"""The applications: in trials, and through `run` against answers that are known or are Python's."""

import json
import re
from pathlib import Path

import numpy as np
from harness import OCLGRIND, ROOT, Case, validated

RANDOM = np.random.default_rng(9)


class AppCase(Case):
    def line(self, app, *inputs, options=""):
        words = []
        for i, given in enumerate(inputs):
            if not isinstance(given, (str, Path)):
                np.save(f"in{i}.npy", given)
                given = f"in{i}.npy"
            words.append(f"--input {given}")
        return f"run {app} {' '.join(words)} {options} -o out.npy"

    def solve(self, app, *inputs, options=""):
        self.primtune(self.line(app, *inputs, options=options))
        return np.load("out.npy")


class Answers(AppCase):
    def test_addition_is_pythons_with_a_carry_through_every_limb(self):
        n = 20011
        ones = np.full(n, 2**64 - 1, np.uint64)
        for a, b in (
            RANDOM.integers(0, 2**64, (2, n), np.uint64),
            (ones, np.eye(1, n, dtype=np.uint64)[0]),
        ):
            total = int.from_bytes(a.tobytes(), "little") + int.from_bytes(b.tobytes(), "little")
            self.assertEqual(
                int.from_bytes(self.solve("addition", a, b).tobytes(), "little"), total
            )

    def test_recurrence_is_compound_interest(self):
        x = self.solve("recurrence", np.tile([1.0001, 5], (30000, 1)))
        np.testing.assert_allclose(x, 5 * (1.0001 ** np.arange(1, 30001) - 1) / 0.0001, 1e-9)

    def test_fibonacci_numbers_are_the_known_ones(self):
        x = self.solve("fibonacci", np.ones((20000, 2), int), [0, 1])
        self.assertEqual(list(x[:6]), [1, 2, 3, 5, 8, 13])
        self.assertEqual(int(x[93 - 2]), 12200160415121876738)
        a, b = 0, 1
        for _ in x:
            a, b = b, (a + b) % 2**64
        self.assertEqual(int(x[-1]), b)

    def test_a_dfa_finds_what_a_regular_expression_does_in_a_real_text(self):
        text = b"".join(path.read_bytes() for path in sorted(ROOT.glob("docs/*.md")))
        Path("text.txt").write_bytes(text)
        states = self.solve("dfa", "text.txt", ROOT / "docs/examples/scan.dfa.json")
        ends = [match.end() - 1 for match in re.finditer(rb"[Ss]can", text)]
        self.assertGreater(len(ends), 20)
        self.assertEqual(list(np.flatnonzero(states == 4)), ends)

    def test_a_dfa_of_many_states_counts_lines(self):
        text = RANDOM.choice(list(b"a\n"), 50001).astype(np.uint8)
        Path("text").write_bytes(text.tobytes())
        for k in (1, 16, 37):
            table = {
                "start": k - 1.0,
                "classes": ["\n"],
                "table": [[(s + 1) % k, s] for s in range(k)],
            }
            Path("dfa.json").write_text(json.dumps(table), encoding="utf-8-sig")
            np.testing.assert_equal(
                self.solve("dfa", "text", "dfa.json"), (np.cumsum(text == 10) - 1) % k
            )
        Path("text").write_bytes(b"")
        self.assertEqual(self.solve("dfa", "text", "dfa.json").size, 0)

    def test_counting_sort_is_stable(self):
        keys = RANDOM.integers(0, 2**16, 300001) >> RANDOM.integers(0, 16, 300001)
        np.testing.assert_equal(
            self.solve("counting-sort", keys, options="--values-output order.npy"), np.sort(keys)
        )
        np.testing.assert_equal(np.load("order.npy"), np.argsort(keys, kind="stable"))

    def test_a_list_is_ranked_and_summed_in_both_directions(self):
        order = RANDOM.permutation(5003)
        links = np.full(order.size, -1)
        links[order[:-1]] = order[1:]
        values = RANDOM.integers(-99, 99, order.size)
        sums = self.solve("list-prefix", links, values)
        np.testing.assert_equal(sums[order, 0], np.cumsum(values[order]))
        np.testing.assert_equal(sums[order[::-1], 1], np.cumsum(values[order[::-1]]))
        ranks = self.solve("list-rank", links, options="--variant jumping")
        np.testing.assert_equal(ranks[order].T, [range(order.size), range(order.size)[::-1]])

    def test_a_tree_that_can_be_numbered_by_eye(self):
        numbers = self.solve("tree", [2, 2, -1, 0, 0])  # 2(0(3, 4), 1)
        pre, order, post = ([2, 0, 3, 4, 1], [3, 0, 4, 2, 1], [3, 4, 0, 1, 2])
        np.testing.assert_equal(np.argsort(numbers[:, :3], axis=0).T, [pre, order, post])
        np.testing.assert_equal(
            numbers[:, 3:].T, [[1, 1, 0, 2, 2], [2, 0, 2, 0, 0], [3, 1, 5, 1, 1]]
        )

    def test_an_expression_is_horners_rule(self):
        nodes, value = [[0, -7, 0]], -7
        for digit in range(1000):
            top = len(nodes) - 1
            nodes += [[0, 31, 0], [2, top, top + 1], [0, digit, 0], [1, top + 3, top + 2]]
            value = value * 31 + digit
        self.assertEqual(int(self.primtune(self.line("expression", nodes)).stdout), value % 2**64)

    def test_a_tridiagonal_system_is_solved_at_any_scale(self):
        rows = RANDOM.uniform(-1, 1, (300, 4)) + [0, 3, 0, 0]
        matrix = np.diag(rows[1:, 0], -1) + np.diag(rows[:, 1]) + np.diag(rows[:-1, 2], 1)
        for scale in (1, 1e200, 1e-200):
            np.testing.assert_allclose(
                self.solve("tridiagonal", rows * scale),
                np.linalg.solve(matrix, rows[:, 3]),
                atol=1e-12,
            )

    def test_products_are_numpys(self):
        matrix = RANDOM.random((37, 53), np.float32) * (RANDOM.random((37, 53)) < 0.05)
        x = RANDOM.integers(-9, 9, 53)
        np.testing.assert_allclose(
            self.solve("matvec", np.asfortranarray(matrix), x[:, None]), matrix @ x
        )
        starts = np.cumsum([0, *np.count_nonzero(matrix, axis=1)])
        for variant in ("rows", "segreduce"):
            y = self.solve(
                "csr",
                matrix[matrix != 0],
                matrix.nonzero()[1],
                starts,
                x,
                options=f"--variant {variant}",
            )
            np.testing.assert_allclose(y, matrix @ x)

    def test_jacobi_converges_or_says_why_not(self):
        matrix, b = RANDOM.random((50, 50)), RANDOM.random(50)
        dominant = matrix + 50 * np.eye(50)
        np.testing.assert_allclose(
            self.solve("jacobi", dominant, b), np.linalg.solve(dominant, b), atol=1e-10
        )
        self.refused(self.line("jacobi", dominant, b, options="--steps 2"), "has not converged")
        self.refused(self.line("jacobi", matrix, b), "diverges")

    def test_heat_reaches_the_analytic_steady_state(self):
        """A harmonic polynomial of degree 2 is the steady state of the five-point stencil too."""
        y, x = np.mgrid[:12, :17]
        steady = x * x - y * y + 3.0 * x * y
        grid = steady.copy()
        grid[1:-1, 1:-1] = 0
        for variant in ("strips", "blocks"):
            np.testing.assert_allclose(
                self.solve("heat", grid, options=f"--steps 1500 --variant {variant}"),
                steady,
                atol=1e-9,
            )


class BadInput(AppCase):
    def test_each_fault_is_named_and_nothing_is_written(self):
        Path("short.json").write_text('{"classes": ["a"], "table": [[0]]}')
        Path("state.json").write_text('{"classes": ["a"], "table": [[0, 1]]}')
        for app, inputs, phrase in [
            ("list-rank", [[1, -1, 3, 2]], "cycle"),
            ("list-rank", [[1, 0]], "cycle"),
            ("list-rank", [[2, 2, -1]], "two links"),
            ("list-rank", [[7, -1]], "neither"),
            ("list-rank", [[0.5, -1]], "0.5, which i32 cannot hold"),
            ("tree", [[-1, 2, 1]], "cycle"),
            ("tree", [[-1, -1]], "exactly one"),
            ("expression", [[[1, 1, 1], [0, 5, 0]]], "used twice"),
            ("expression", [[[0, 5, 0], [1, 1, 2], [0, 5, 0]]], "cycle"),
            ("counting-sort", [[70000]], "u16 cannot hold"),
            ("addition", [np.ones(2, np.uint32)] * 2, "u64 words"),
            ("addition", [[1, 2], [1]], "with n = 2"),
            ("addition", [[1, 2]], "--input <a> --input <b>"),
            ("recurrence", [np.ones((2, 9))], "(2,9), but steps needs (n,2)"),
            ("recurrence", [np.full((9000, 2), 2)], "not finite"),
            ("tridiagonal", [[[0, 0, 1, 1], [1, 0, 0, 1]]], "pivoting"),
            ("csr", [[1], [3], [0, 1], [1]], "indices"),
            ("jacobi", [[[0, 1], [1, 1]], [1, 1]], "zero on its diagonal"),
            ("heat", [np.ones((0, 3))], "empty"),
            ("dfa", ["short.json", "short.json"], "table[0] needs 2 entries"),
            ("dfa", ["state.json", "state.json"], "table[0][1] must be a state"),
        ]:
            with self.subTest(phrase):
                self.refused(self.line(app, *inputs), phrase)
                self.assertFalse(Path("out.npy").exists())

    def test_options_that_mean_nothing_are_refused(self):
        self.refused("bench heat --op mul", "--op does not apply")
        self.refused("bench heat --type u8", "heat works on f64")
        self.refused("bench scan --data star", "no data 'star'")
        self.refused("bench heat --distributed", "primtune-mpi")
        self.refused("export heat -o out", "only primitives")


class Trials(AppCase):
    def methods(self):
        return json.loads(self.primtune("list apps --json").stdout)

    def test_each_method_is_right_at_awkward_sizes_and_on_chains_and_stars(self):
        names = " ".join({method["primitive"] for method in self.methods()})
        results = self.results(f"check {names} --max-size 300007")
        self.assertEqual([r["status"] for r in results], ["ok"] * len(self.methods()))

    def test_each_method_has_no_race_in_work_groups(self):
        small = {"limbs": 4, "length": 16, "spacing": 16, "walks": 4, "rows": 4, "columns": 4}
        for method in self.methods():
            choices = {p["name"]: p["choices"] for p in method["parameters"]}
            values = "".join(f",{k}={v}" for k, v in small.items() if v in choices.get(k, ()))
            config = f"{method['primitive']}/{method['variant']}:group=4,stretch=1{values}"
            with self.subTest(config):
                [result] = self.results(f"check --config {config} --size 131", under=OCLGRIND)
                self.assertEqual(result["status"], "ok")

    def test_the_suite_has_baselines_and_reaches_the_report(self):
        results = self.results("bench apps --size 5003 --time 1ms")
        self.assertEqual({r["baseline"]["status"] for r in results}, {"ok"})
        self.primtune("report results.json -o report.html")
        self.assertIn("tridiagonal", Path("report.html").read_text())

    def test_tuning_searches_the_scan_within_and_the_profile_is_used(self):
        self.primtune("tune fibonacci --size 5003 --budget 3 -o p.json --record t4.json")
        [entry] = validated("p.json", "profile")["entries"]
        self.assertRegex(entry["config"], r"^fibonacci/scan.*\+scan/")
        self.assertEqual(len(json.loads(Path("t4.json").read_text())["results"]), 3)
        results = self.results("bench fibonacci scan --size 5003 --time 1ms --profile p.json")
        self.assertEqual([r["chosen_by"] for r in results], ["profile", "suggested"])

    def test_the_users_files_are_measured(self):
        np.save("grid.npy", RANDOM.random((5, 7)))
        [result] = self.results("bench heat --input grid.npy --steps 3 --time 1ms")
        self.assertEqual((result["size"], result["extents"][:2], result["steps"]), (35, [7, 5], 3))
