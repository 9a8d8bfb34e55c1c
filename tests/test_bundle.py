"""The archive from cpack runs from anywhere, on its own libraries."""

import os
import subprocess
from pathlib import Path

from harness import PRIMTUNE, Case


class Bundle(Case):
    def test_it_runs_after_being_moved(self):
        config = Path(PRIMTUNE).parent / "CPackConfig.cmake"
        subprocess.run(
            [os.environ["CPACK"], "--config", config, "-B", "."], check=True, capture_output=True
        )
        [archive] = Path().glob("*.tar.gz")
        subprocess.run(["tar", "xzf", archive], check=True)
        home = Path(archive.name.removesuffix(".tar.gz")).rename("some [where] else").resolve()
        self.program = str(home / "bin/primtune")
        loaded = subprocess.check_output(["ldd", self.program], text=True)
        for library in ("libOpenCL", "libhwloc", "libjansson"):
            [line] = [text for text in loaded.splitlines() if library in text]
            self.assertIn(str(home), line)
        has_peers = any(Path(PRIMTUNE).parent.glob("peers/[bo]*.so"))
        [result] = self.results("bench reduce --size 999 --time 1ms" + " --peers" * has_peers)
        self.assertEqual((result["status"], bool(result.get("peers"))), ("ok", has_peers))
