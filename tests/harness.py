"""What the tests of the command line share. CTest says where things are in the environment."""

import functools
import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parent.parent
PRIMTUNE = os.environ["PRIMTUNE"]
FAULTY = os.environ["PRIMTUNE_FAULTY"]

# Oclgrind's findings go to standard error, and leave the exit status alone.
OCLGRIND = [
    os.environ.get("OCLGRIND", "oclgrind"),
    "--data-races",
    "--uniform-writes",
    "--check-api",
]

ON_A_DEVICE = ("check", "run", "bench", "tune", "export")


@functools.cache
def device():
    """A CPU device if there is one: a planted hang must not freeze a display."""
    listed = subprocess.run([PRIMTUNE, "devices", "--json"], capture_output=True, check=True)
    return min(json.loads(listed.stdout)["devices"], key=lambda d: d["type"] != "cpu")


def validated(path, schema):
    document = json.loads(Path(path).read_text())
    jsonschema.validate(
        document, json.loads((ROOT / f"results/schema/{schema}.schema.json").read_text())
    )
    return document


class Case(unittest.TestCase):
    """Each test has an empty folder to itself."""

    program = PRIMTUNE
    reuses_builds = True

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def command(self, line, under=()):
        words = shlex.split(line)
        if (
            not under
            and words[0] in ON_A_DEVICE
            and not ("--device" in words or "--format fpga" in line)
        ):
            words += ["--device", str(device()["number"])]
        if words[0] == "check" and self.reuses_builds:
            words.insert(1, "--reuse-builds")
        return [*under, self.program, *words]

    def primtune(self, line, status=0, under=(), env=None):
        command = self.command(line, under)
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | (env or {}), check=False
        )
        settings = [f"{name}={value}" for name, value in (env or {}).items()]
        done.story = f"\nto repeat: {shlex.join(settings + command)}\n{done.stdout}{done.stderr}"
        self.assertEqual(done.returncode, status, done.story)
        return done

    def shell(self, words, env=None):
        """Runs another program, which must succeed, and returns what it printed."""
        done = subprocess.run(
            words, capture_output=True, text=True, env=os.environ | (env or {}), check=False
        )
        self.assertEqual(done.returncode, 0, f"{words}\n{done.stdout}{done.stderr}")
        return done.stdout

    def refused(self, line, *phrases, status=2, **how):
        done = self.primtune(line, status, **how)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr, done.story)
        return done

    def results(self, line, status=0, **how):
        done = self.primtune(f"{line} -o results.json", status, **how)
        if how.get("under"):
            findings = [
                text
                for text in done.stderr.splitlines()
                if text and "generated." not in text and not text.startswith("results are in")
            ]
            self.assertEqual(findings, [], done.story)
        return validated("results.json", "results")["results"]
