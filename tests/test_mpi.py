"""primtune-mpi on one machine. CTest says on how many ranks."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import Case, validated

RANKS = int(os.environ.get("RANKS", "3"))
RANDOM = np.random.default_rng(10)


class MpiCase(Case):
    program = os.environ["PRIMTUNE_MPI"]
    last_rank_has = ()  # settings of its own

    def command(self, line, under=()):
        words = super().command(line)
        first = ["-n", str(RANKS - 1), *words, ":"] if RANKS > 1 else []
        return [os.environ["MPIEXEC"], *first, "-n", "1", "env", *self.last_rank_has, *words]

    def fails_once(self, line, status, *phrases):
        done = self.primtune(line, status)
        self.assertEqual(done.stderr.count("primtune-mpi: "), 1, done.story)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr, done.story)


class Distributed(MpiCase):
    def all_ok(self, line, count):
        self.assertEqual([r["status"] for r in self.results(line)], ["ok"] * count)

    def test_primitives_are_right_on_uneven_and_empty_parts(self):
        self.all_ok(
            "check reduce scan segscan pack --distributed --variant '*/chained' --size 1,70001", 6
        )
        self.all_ok("check reduce --distributed --variant vectors --size 0,70001 --type f32", 2)
        self.all_ok("check sort --distributed --variant radix-buckets --size 1,70001", 2)

    def test_every_collective_is_right(self):
        self.all_ok("check network --size 1,9001", 2 * 19)

    def test_jacobi_and_heat_are_right_even_with_more_ranks_than_rows(self):
        self.all_ok("check jacobi heat --distributed --size 1,13,9001", 9)

    def test_run_gives_numpys_answer(self):
        keys = np.asfortranarray(RANDOM.integers(-5, 5, (101, 31)).astype(np.float32))
        np.save("keys.npy", keys)
        np.save("values.npy", np.arange(keys.size))
        self.primtune(
            "run sort --distributed --descending --input keys.npy --values values.npy"
            " -o y.npy --values-output w.npy"
        )
        np.testing.assert_equal(np.load("w.npy"), np.argsort(-keys.ravel(), kind="stable"))
        np.testing.assert_equal(np.load("y.npy"), -np.sort(-keys.ravel()))
        total = self.primtune("run reduce --distributed --input keys.npy").stdout
        self.assertEqual(float(total), keys.sum())


class Fleet(MpiCase):
    def test_one_file_holds_every_rank_and_a_slow_one_is_singled_out(self):
        self.last_rank_has = (f"OPENCL_LAYERS={os.environ['LAYER']}", "LAYER_LAUNCH_US=3000")
        done = self.primtune("bench scan reduce --size 1000,5000 --time 1ms -o r.json")
        document = validated("r.json", "results")
        self.assertEqual([d["rank"] for d in document["devices"]], list(range(RANKS)))
        self.assertEqual(
            sorted(r["device"] for r in document["results"]), sorted([*range(RANKS)] * 4)
        )
        self.assertNotIn("incomplete", document)
        self.assertEqual(done.stdout.count("reduce u32 add"), 2 * RANKS)
        self.primtune("report r.json -o r.html")
        for text in (done.stdout, Path("r.html").read_text()):
            self.assertRegex(text, rf"rank {RANKS - 1} on \S+ is slower than its twins")

    def test_the_network_is_fitted_and_the_report_projects_from_it(self):
        Path("s.json").write_text(
            '{"distributed": true, "size": 9001, "primitive": ["scan", "sort", "broadcast"]}'
        )
        scan, sort, broadcast = self.results("bench s.json --time 1ms")
        self.assertEqual(
            [r["baseline"]["name"] for r in (scan, sort, broadcast)],
            ["one-rank", "one-rank", "mpi"],
        )
        fit = validated("results.json", "results")["network"]
        levels = (RANKS - 1).bit_length()
        self.assertAlmostEqual(
            broadcast["predicted_ns"],
            levels * (fit["start_ns"] + fit["byte_ns"] * 8 * 9001),
            delta=1,
        )
        self.primtune("report results.json -o r.html")
        self.assertIn("A projection, not a measurement", Path("r.html").read_text())
        done = self.primtune("bench heat --distributed --variant '*' --size 9001 --time 1ms")
        self.assertIn("the model favours heat/halo-", done.stdout)

    def test_twins_split_the_candidates_and_one_profile_covers_each_model(self):
        self.last_rank_has = (
            "HWLOC_SYNTHETIC=l3:1(size=4MB) l2:2(size=64KB) l1d:1(size=16KB) core:1 pu:1",
        )
        done = self.primtune("tune reduce --variant vectors --size 5000 --budget 6 -o p.json")
        self.assertRegex(done.stdout, r"rank 1 on \S+ measured [1-9] of rank 0's candidates")
        entries = validated("p.json", "profile")["entries"]
        self.assertEqual(len({e["device"]["l2_bytes"] for e in entries}), 2)
        self.assertEqual([e["measured"]["evaluations"] for e in entries], [6, 6])

    def test_a_killed_tuning_resumes(self):
        line = "tune reduce --variant vectors --size 5000,2^20 --budget 12 -o p.json"
        job = subprocess.Popen(
            self.command(line), stdout=subprocess.DEVNULL, start_new_session=True
        )
        while job.poll() is None and not any(
            " try " in j.read_text() for j in Path().glob("*.journal")
        ):
            time.sleep(0.05)
        for rank in Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split():
            os.kill(int(rank), signal.SIGKILL)
        job.wait()
        self.assertIn("resuming", self.primtune(line).stderr)
        self.assertEqual(len(validated("p.json", "profile")["entries"]), 2)
        self.assertEqual(list(Path().glob("*.journal")), [])

    def test_the_built_in_suites_expand(self):
        self.assertEqual(self.primtune("list distributed").stdout.count("heat/halo-strips"), 1)

    def test_collectives_are_tuned_for_the_number_of_ranks(self):
        self.primtune("tune allreduce --size 64 --budget 4 -o p.json")
        [entry] = validated("p.json", "profile")["entries"]
        self.assertEqual((entry["ranks"], entry["measured"]["evaluations"]), (RANKS, 4))
        [row] = self.results("bench allreduce --size 64 --time 1ms --profile p.json")
        self.assertEqual((row["config"], row["chosen_by"]), (entry["config"], "profile"))


class Failures(MpiCase):
    program = os.environ["PRIMTUNE_MPI_FAULTY"]

    def test_a_rank_without_a_device_is_named(self):
        self.last_rank_has = ("OCL_ICD_VENDORS=/nowhere",)
        for line in ("bench scan --size 9", "tune scan", "bench scan --distributed --size 9"):
            self.fails_once(line, 3, f"rank {RANKS - 1} on ", "no OpenCL device")

    def test_bad_usage_is_said_once(self):
        self.fails_once("bench --nothing", 2, "no option --nothing")
        self.fails_once("bench scan barrier", 2, "a run of their own")

    def test_a_wrong_result_or_a_failed_build_ends_the_job_and_keeps_the_rest(self):
        for spread in ("", "--distributed"):
            for fault, phrase in (("drop", "wrong: scan"), ("unbuildable", "build-failed: scan")):
                line = (
                    f"bench reduce scan {spread} --config scan/fake-{fault} --size 5000 --time 1ms"
                )
                self.fails_once(f"{line} -o r.json", 1, "rank ", phrase)
                document = validated("r.json", "results")
                self.assertEqual(
                    (document["incomplete"], document["results"][0]["status"]), (True, "ok")
                )

    def test_the_watchdog_ends_a_hang_in_the_ranks(self):
        line = "bench reduce scan --distributed --size 5000 --time 1ms"
        self.primtune(f"{line} --config scan/fake-fast")  # so that no build is taken for the hang
        self.fails_once(
            f"{line} --config scan/fake-hang --timeout 8 -o r.json", 1, "rank 0 on ", "no progress"
        )
        self.assertEqual(validated("r.json", "results")["results"][0]["primitive"], "reduce")

    def test_the_watchdog_ends_a_hang_in_run(self):
        np.save("x.npy", np.arange(5000, dtype=np.uint32))
        line = "run scan --distributed --input x.npy -o y.npy --config scan/fake-hang --timeout 8"
        self.fails_once(line, 1, "rank 0 on ", "no progress")
        self.assertFalse(Path("y.npy").exists())

    def test_a_size_is_refused_if_the_ranks_on_one_machine_cannot_all_hold_it(self):
        small = {"HWLOC_SYNTHETIC": "numa:1(memory=3GB) core:2 pu:1"}
        [row] = self.results("bench scan --distributed --size 2^26", 2, env=small)
        self.assertIn("a rank's share of the host's memory", row["reason"])

    def test_workers_do_not_get_the_launchers_variables(self):
        job = subprocess.Popen(
            self.command("bench --config scan/fake-slow --size 9 --time 1s"),
            stdout=subprocess.DEVNULL,
        )
        self.addCleanup(job.wait)
        seen = b""
        while job.poll() is None and not seen:
            time.sleep(0.05)
            seen = environment_of_a_worker(job.pid)
        self.assertIn(b"PRIMTUNE_MPI=", seen)
        self.assertNotRegex(seen, rb"(^|\0)(OMPI|PMIX?)_")


def environment_of_a_worker(pid):
    """Of one among the process's descendants, or nothing."""
    try:
        if Path(f"/proc/{pid}/cmdline").read_bytes() == b"primtune\0worker\0":
            return Path(f"/proc/{pid}/environ").read_bytes()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:  # it has just ended
        return b""
    return b"".join(map(environment_of_a_worker, children))
