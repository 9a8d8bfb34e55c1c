"""Variants that are wrong, crash, hang or do not build are caught, and cost nothing else."""

import json
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

from harness import FAULTY, Case, device, validated

OPS = ["add", "mul", "min", "max", "and", "or", "xor", "first", "last"]
EVERY_OP = f"reduce scan --type u32 --op {','.join(OPS)} --size 8192"
ROGUES = "fake-slow,fake-drop,fake-partial,fake-crash,fake-unbuildable,fake-fast"


class FaultCase(Case):
    program = FAULTY

    def setUp(self):
        super().setUp()
        if device()["type"] != "cpu":
            self.skipTest("faults are planted only on a CPU device")

    def entries(self):
        return validated("p.json", "profile")["entries"]

    def winners(self):
        return [entry["config"].split(":")[0] for entry in self.entries()]


class DroppedTile(FaultCase):
    def test_check_catches_it_for_every_operator(self):
        results = self.results(f"check {EVERY_OP} --variant fake-drop", 1)
        results += self.results("check reduce --type f32 --op add,mul,min --variant fake-drop", 1)
        self.assertEqual([r["status"] for r in results], ["wrong"] * (2 * len(OPS) + 3))

    def test_the_printed_command_repeats_the_failure(self):
        first = self.primtune("check scan --type u32 --variant fake-partial", 1).stdout
        [line] = [text for text in first.splitlines() if "to repeat" in text]
        again = self.primtune(line.split("primtune ")[1], 1).stdout
        self.assertEqual(again.splitlines()[1:4], first.splitlines()[1:4])

    def test_bench_gives_it_no_time_for_any_operator(self):
        results = self.results(f"bench {EVERY_OP} --variant fake-drop --time 1ms", 1)
        self.assertEqual(
            [(r["status"], "time_ns" in r) for r in results], [("wrong", False)] * 2 * len(OPS)
        )

    def test_tune_passes_it_over_for_every_operator(self):
        done = self.primtune(f"tune {EVERY_OP} --variant fake-drop,fake-fast --budget 9 -o p.json")
        self.assertEqual(
            self.winners(), ["reduce/fake-fast"] * len(OPS) + ["scan/fake-fast"] * len(OPS)
        )
        self.assertEqual(done.stderr.count("wrong: "), 2 * len(OPS))


class Isolation(FaultCase):
    def test_bench_records_each_fault_and_measures_the_rest(self):
        variants = "fake-crash,fake-hang,fake-unbuildable,fake-fast"
        line = f"bench scan --variant {variants} --size 5000 --timeout 6"
        results = self.results(f"{line} --time 1ms", 1)
        self.assertEqual(
            [r["status"] for r in results], ["crashed", "timeout", "build-failed", "ok"]
        )
        self.assertIn("faults.cl:", results[2]["reason"])

    def test_no_worker_outlives_its_parent(self):
        parent = subprocess.Popen(
            self.command("check scan --type u32 --variant fake-hang --size 9"),
            stdout=subprocess.PIPE,
        )
        with parent:
            parent.stdout.readline()
            [worker] = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split()
            time.sleep(2)
            parent.kill()
        for _ in range(300):
            try:
                if "zombie" in Path(f"/proc/{worker}/status").read_text():
                    return
            except OSError:
                return
            time.sleep(0.1)
        os.kill(int(worker), signal.SIGKILL)
        self.fail("the worker is still there")


class Tuning(FaultCase):
    def line(self, variants=ROGUES, more="--size 4096 --budget 20"):
        return f"tune scan --variant {variants} {more} -o p.json"

    def start(self, line):
        quiet = subprocess.DEVNULL
        tuner = subprocess.Popen(self.command(line), stdout=quiet, stderr=quiet)
        self.addCleanup(tuner.wait)
        self.addCleanup(tuner.kill)
        return tuner

    def journal(self):
        lines = [
            line for path in Path().glob("*.journal") for line in path.read_text().split("\n")[:-1]
        ]
        return [json.loads(line) for line in lines]

    def wait_for(self, tuner, step):
        while not any(step in key for key, _ in self.journal()):
            self.assertIsNone(tuner.poll(), f"it ended before {step}")
            time.sleep(0.01)

    def test_the_fastest_right_variant_wins_among_rogues(self):
        self.primtune(self.line(ROGUES + ",fake-hang") + " --timeout 6 --record t4.json")
        [entry] = self.entries()
        self.assertEqual(self.winners(), ["scan/fake-fast"])
        self.assertEqual(entry["measured"]["outcome"], "improved")
        self.assertGreater(entry["measured"]["margin"]["low"], 1)
        recorded = json.loads(Path("t4.json").read_text())["results"]
        self.assertEqual(
            {r["configuration"]["variant"]: r["invalidity"] for r in recorded},
            {
                "fake-slow": "correct",
                "fake-fast": "correct",
                "fake-partial": "correct",  # at this size; the verification finds it out
                "fake-drop": "correctness",
                "fake-crash": "runtime",
                "fake-hang": "timeout",
                "fake-unbuildable": "compile",
            },
        )
        self.assertEqual(sorted(os.listdir()), ["p.json", "t4.json"])

    def test_in_a_tie_the_present_choice_stays(self):
        self.primtune(self.line("fake-slow,fake-twin"))
        self.assertEqual(self.winners(), ["scan/fake-slow"])
        self.assertIn(self.entries()[0]["measured"]["outcome"], ("kept", "tied"))

    def test_with_no_right_variant_there_is_no_profile(self):
        self.refused(self.line("fake-partial,fake-crash"), "nothing was tuned")
        self.assertFalse(os.path.exists("p.json"))

    def test_the_candidate_that_was_running_at_a_kill_is_not_tried_again(self):
        line = self.line("fake-slow,fake-hang,fake-fast") + " --timeout 1h"
        tuner = self.start(line)
        self.wait_for(tuner, "try scan/fake-hang")
        tuner.kill()
        tuner.wait()
        self.assertIn("resuming", self.primtune(line).stderr)
        self.assertEqual(self.winners(), ["scan/fake-fast"])

    def test_kills_at_random_moments_end_in_a_right_profile(self):
        moments = random.Random(5)
        line = self.line(more="--size 4096,2^18 --budget 20")
        for _ in range(8):
            tuner = self.start(line)
            time.sleep(moments.uniform(0.05, 1.5))
            tuner.kill()
            tuner.wait()
            if os.path.exists("p.json"):
                self.assertLessEqual(set(self.winners()), {"scan/fake-slow", "scan/fake-fast"})
            timed = [key for key, value in self.journal() if "samples_ns" in str(value)]
            self.assertEqual(len(timed), len(set(timed)), "finished work was repeated")
        self.primtune(line)
        self.assertEqual(len(self.entries()), 2)
        self.primtune("check scan --type u32 --variant fake-slow,fake-fast --profile p.json")
        self.assertLessEqual(set(self.winners()), {"scan/fake-slow", "scan/fake-fast"})

    def test_ctrl_c_saves_the_best_so_far(self):
        tuner = self.start(self.line("fake-slow,fake-fast"))
        self.wait_for(tuner, "race-0")
        tuner.send_signal(signal.SIGINT)
        self.assertEqual(tuner.wait(), -signal.SIGINT)
        self.assertEqual(self.winners(), ["scan/fake-fast"])
        self.assertIn("resuming", self.primtune(self.line("fake-slow,fake-fast")).stderr)

    def test_a_full_disk_stops_it_and_it_resumes(self):
        line = self.line("fake-slow,fake-twin,fake-fast")
        tuner = self.start(line)
        self.wait_for(tuner, "try scan/fake-twin")
        size = sum(path.stat().st_size for path in Path().glob("*.journal"))
        resource.prlimit(tuner.pid, resource.RLIMIT_FSIZE, (size + 400, size + 400))
        self.assertEqual(tuner.wait(), 2)
        self.assertIn("resuming", self.primtune(line).stderr)
        self.assertEqual(self.winners(), ["scan/fake-fast"])

    def test_tuners_that_share_a_profile_lose_no_entry(self):
        ops = ["add", "min", "max", "xor"]
        tuners = [self.start(self.line("fake-fast") + f" --op {op}") for op in ops]
        self.assertEqual([tuner.wait() for tuner in tuners], [0] * len(ops))
        self.assertEqual(sorted(entry["op"] for entry in self.entries()), sorted(ops))

    def test_a_profile_that_cannot_be_read_is_left_alone(self):
        for text, cause in (
            ('{"format": "primtune-pro', "not valid JSON"),
            ('{"format": "primtune-profile", "version": 99}', "newer"),
        ):
            Path("p.json").write_text(text)
            self.refused(self.line(), "p.json", cause)
            self.assertEqual(Path("p.json").read_text(), text)


class Disguises(FaultCase):
    def disguise(self, name, **more):
        return {"LD_PRELOAD": os.environ["DISGUISE"], "DISGUISE_AS": name, **more}

    def test_check_fails_when_an_advertised_feature_fails_its_probe(self):
        line = "check reduce --variant wide --type u32 --size 5000"
        [result] = self.results(line, 1, env=self.disguise("nvidia"))
        self.assertEqual((result["status"], result["subgroups"]), ("ok", "local"))
        [described] = validated("results.json", "results")["devices"]
        self.assertIn("ptx sub-groups of 32", described["failed_probe"])

    def test_on_a_gpu_the_cpu_variants_run_only_when_named(self):
        gpu = self.disguise("gpu")
        Path("s.json").write_text('{"primitive": "pack", "size": 9}')
        configs = [result["config"] for result in self.results("check s.json", env=gpu)]
        self.assertTrue(configs and not any("chained" in config for config in configs), configs)
        self.assertEqual(len(self.results("check s.json --variant chained", env=gpu)), 1)
        self.assertNotIn("chained", self.primtune("tune pack --explain", env=gpu).stdout)

    def test_idle_cores_build_ahead_for_a_gpu_and_leave_nothing_behind(self):
        os.mkdir("tmp")
        gpu = self.disguise("gpu", HWLOC_SYNTHETIC="core:4 pu:1", TMPDIR=os.path.abspath("tmp"))
        self.primtune("tune reduce --size 5000 --budget 4 -o p.json", env=gpu)
        self.assertEqual(self.entries()[0]["measured"]["evaluations"], 4)
        self.assertEqual(os.listdir("tmp"), [])

    def test_tuning_stops_when_the_device_stays_unhealthy(self):
        line = "tune scan --variant fake-slow,fake-crash,fake-fast --size 4096 -o p.json"
        self.refused(line, "is not usable", status=3, env=self.disguise("dying"))
        self.primtune(line)
        self.assertEqual(self.winners(), ["scan/fake-fast"])
