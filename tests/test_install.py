"""The library, installed outside the checkout and found in each of the documented ways."""

import os
import shutil
from pathlib import Path

from harness import PRIMTUNE, ROOT, Case

BUILD = Path(PRIMTUNE).parent
CMAKE = os.environ["CMAKE"]
SORTED = "-1 0 2.5 3 8\n"


class Install(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "docs/examples", "examples")

    def install(self):
        self.shell([CMAKE, "--install", BUILD, "--prefix", "first"])
        self.home = Path("first").rename("moved").resolve()
        [self.library] = self.home.rglob("libprimtune.so")

    def build_examples(self, *options):
        shutil.rmtree("build", ignore_errors=True)
        self.shell([CMAKE, "-S", "examples", "-B", "build", *options])
        self.shell([CMAKE, "--build", "build", "--parallel", "2"])
        self.assertEqual(self.shell(["build/sort"]), SORTED)
        self.assertEqual(self.shell(["build/bounds"]), "from -1 to 8\n")

    def test_find_package_gives_it_static_and_shared(self):
        self.install()
        for shared in (False, True):
            self.build_examples(f"-DCMAKE_PREFIX_PATH={self.home}", f"-DBUILD_SHARED_LIBS={shared}")
            self.assertEqual("libprimtune" in self.shell(["ldd", "build/sort"]), shared)

    def test_the_mpi_component_builds_the_cluster_example(self):
        if not (BUILD / "primtune-mpi").exists():
            self.skipTest("it needs MPI")
        self.install()
        self.build_examples(f"-DCMAKE_PREFIX_PATH={self.home}", "-DWITH_MPI=ON")
        self.assertIn("libmpi", self.shell(["ldd", "build/cluster"]))

    def test_fetch_content_builds_only_the_library(self):
        if not shutil.which("git"):
            self.skipTest("it needs git")
        shutil.copytree(ROOT, "origin", ignore=shutil.ignore_patterns(".*", "build*", "reference"))
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@invalid"]
        for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]):
            self.shell(git + words)
        self.build_examples(f"-DPRIMTUNE_URL=file://{Path('origin').resolve()}")
        self.assertEqual(list(Path("build").rglob("main.c.o")), [])

    def test_pkg_config_serves_cpp(self):
        if not (shutil.which("pkg-config") and shutil.which("c++")):
            self.skipTest("it needs pkg-config and a C++ compiler")
        self.install()
        folder = self.library.parent
        env = {"PKG_CONFIG_PATH": str(folder / "pkgconfig"), "LD_LIBRARY_PATH": str(folder)}
        flags = self.shell(["pkg-config", "--cflags", "--libs", "primtune"], env).split()
        self.shell(["c++", "-Wall", "-Wextra", "-Werror", "-x", "c++", "examples/sort.c", *flags])
        self.assertEqual(self.shell(["./a.out"], env), SORTED)

    def test_only_the_interface_is_exported(self):
        self.install()
        header = (ROOT / "runtime/primtune.h").read_text()
        calls = {
            line.split("(")[1].split(",")[0]
            for line in header.splitlines()
            if line.startswith("PT_CALL(")
        }
        exported = self.shell(["nm", "-D", "--defined-only", "-j", self.library]).split()
        self.assertEqual(set(exported), calls | {"pt_create", "pt_destroy", "pt_message"})
        archived = self.shell(["nm", "-g", "--defined-only", "-j", self.library.with_suffix(".a")])
        self.assertEqual(
            [name for name in archived.split() if not name.startswith("pt_") and name[-1] != ":"],
            [],
        )

    def test_the_manual_and_the_completion_know_the_options(self):
        self.install()
        self.assertIn("\\-\\-only\\-tuned", (self.home / "share/man/man1/primtune.1").read_text())
        script = self.home / "share/bash-completion/completions/primtune"
        for words, offered in (
            ("ex", "export explain"),
            ("bench --pe", "--peers"),
            ("run --op ma", "max"),
            ("tune argm", "argmin argmax"),
        ):
            line = f'. "{script}"; COMP_WORDS=(primtune {words}); COMP_CWORD={len(words.split())}'
            line += '; _primtune; echo "${COMPREPLY[*]}"'
            self.assertEqual(self.shell(["bash", "-c", line]).strip(), offered)

    def test_the_debian_package_holds_it_all_and_bundles_nothing(self):
        if not shutil.which("dpkg-deb"):
            self.skipTest("it needs dpkg")
        self.shell(
            [os.environ["CPACK"], "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", "-B", "."]
        )
        [package] = Path().glob("primtune_*.deb")
        self.shell(["dpkg-deb", "--extract", package, "root"])
        self.assertIn("primtune 0.", self.shell(["root/usr/bin/primtune", "--version"]))
        self.assertEqual(list(Path("root").rglob("libhwloc*")), [])
        self.build_examples(f"-DCMAKE_PREFIX_PATH={Path('root/usr').resolve()}")
