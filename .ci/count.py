#!/usr/bin/env python3
"""Counts the steps and test cases in a folder of logs. A skipped test counts as failed."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

TAP_LINE = re.compile(r"^(?:not )?ok\b.*", re.MULTILINE)
NOT_RUN = re.compile(r"# *(SKIP|TODO)", re.IGNORECASE)

Outcome = tuple[str, bool]


def read_tap(text: str) -> list[Outcome]:
    return [
        (line, line.startswith("ok") and not NOT_RUN.search(line))
        for line in TAP_LINE.findall(text)
    ]


def read_test_log(log: Path) -> Iterator[Outcome]:
    for line in log.read_text().splitlines():
        test = json.loads(line)
        name = f"{log.stem}: {test['name']}"
        cases = read_tap(test.get("stdout") or "")
        yield from ((f"{name}: {case}", passed) for case, passed in cases)
        # A program may have no cases, or crash or leak after its last.
        if not cases or (test["result"] != "OK" and all(passed for _, passed in cases)):
            yield f"{name}: {test['result']}", test["result"] == "OK"


def main() -> int:
    logs = Path(sys.argv[1])
    outcomes = read_tap((logs / "steps").read_text())
    for log in sorted(logs.glob("*.json")):
        outcomes += read_test_log(log)
    failed = [name for name, passed in outcomes if not passed]
    for name in failed:
        print("FAILED", name)
    print(f"{len(outcomes) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
