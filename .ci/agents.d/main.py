"""Runs the trials that the arguments name, or all of them."""

import subprocess
import sys
import tempfile
from pathlib import Path

import agents
import plan_tools
from project import Failure, Project


def main(program: str, tools: str, *names: str) -> int:
    trials, failures = agents.TRIALS | plan_tools.TRIALS, 0
    for name in names or trials:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                trials[name](Project(Path(folder).resolve(), Path(program), Path(tools)))
                print(f"{name}: passed", flush=True)
            except (Failure, subprocess.TimeoutExpired) as failure:
                print(f"{name}: FAILED: {failure}", flush=True)
                failures += 1
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
