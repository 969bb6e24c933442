#!/usr/bin/env python3
"""Runs clang-tidy over every C file, on all cores. Takes a build folder made with Clang."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def output_of(*command: str) -> list[str]:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def main() -> int:
    build = Path(sys.argv[1])
    database = json.loads((build / "compile_commands.json").read_text())
    built = {Path(entry["directory"], entry["file"]).resolve() for entry in database}
    # The programs that the tests profile are no part of the build.
    glib_flags = output_of("pkg-config", "--cflags", "glib-2.0")
    loose_flags = [
        "-Itests",
        *(flag.replace("-I", "-isystem", 1) for flag in glib_flags),
        *(f"-isystem{folder}" for folder in output_of("mpicc", "--showme:incdirs")),
    ]

    def check(file: Path) -> bool:
        flags = ["-p", str(build)] if file.resolve() in built else ["--", *loose_flags]
        result = subprocess.run(
            ["clang-tidy", "--quiet", str(file), *flags], capture_output=True, text=True
        )
        if result.returncode != 0:
            print(result.stdout + result.stderr, end="", flush=True)
        return result.returncode == 0

    files = sorted(file for top in (".ci", "src", "tests") for file in Path(top).rglob("*.c"))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(check, files))
    print(f"clang-tidy passed {passed} of {len(files)} files")
    return 0 if files and passed == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
