"""The plan tools go through a normal life under our hooks. No commit is rejected, and `status` has their counts."""

import json
import re
from pathlib import Path
from typing import Any

from project import Project, expect, start_board, task

PRESET = Path(__file__).resolve().parents[2] / "packaging/speckit-preset"


def guard(project: Project) -> None:
    project.commit("Set up")
    project.run("git", "medic", "install", "--hook", "pre-commit")


def progress(project: Project) -> dict[str, tuple[int, int]]:
    board = json.loads(project.run("git", "medic", "status", "--json"))["boards"][0]
    return {one["kind"]: (one["done"], one["total"]) for one in board["progress"]}


def backlog(project: Project) -> None:
    project.run("backlog", "init", "Lighthouse", "--defaults", "--integration-mode", "none")
    project.run("backlog", "config", "set", "remoteOperations", "false")
    guard(project)
    for command in [
        "task create Lamp --ac Shines",
        "task create Horn --dep task-1",
        "task create Reed --parent task-2",
        "task create Bell",
        "draft create Mast",
        "task create Flag --dep draft-1",
        "draft promote draft-1",
        "task edit 1 --status Done --check-ac 1",
        "task edit 2 --title Foghorn",
        "task archive 3",
        "task edit 2.1 --status Done",
        "task complete 1",
    ]:
        project.run("backlog", *command.split())
        project.commit(command)
    overview = project.run("backlog", "overview")
    theirs = [int(found[1]) for label in ["Done", "Total Tasks"] if (found := re.search(rf"{label}\W+(\d+)", overview))]
    expect(tuple(theirs) == progress(project)["task"], f"status has {progress(project)}, and the tool:\n{overview}")


def gsd(project: Project) -> None:
    def tool(*arguments: str) -> Any:
        answer = project.run("gsd-tools", *arguments)
        project.commit(" ".join(arguments))
        return json.loads(answer)

    def agree() -> None:
        theirs, ours = tool("stats"), progress(project)
        counts = {"plan": (theirs["total_summaries"], theirs["total_plans"]), "phase": (theirs["phases_completed"], theirs["phases_total"])}
        expect(ours == counts, f"status has {ours}, and the tool {counts}")

    project.write(".planning/PROJECT.md", "# Lighthouse\n")
    project.write(".planning/ROADMAP.md", "# Roadmap: v1.0 Light\n\n## Phases\n")
    project.write(".planning/STATE.md", "---\nmilestone: v1.0\n---\n\n# State\n")
    guard(project)
    for name in ["Lamp", "Horn", "Bell", "Mast"]:
        tool("phase", "add", name)
    tool("phase", "remove", "3")
    tool("phase", "insert", "1", "Wick")
    for folder in sorted((project.root / ".planning/phases").iterdir()):
        number = folder.name.split("-")[0]
        project.write(folder / f"{number}-01-PLAN.md", "---\nwave: 1\ndepends_on: []\n---\n\nBuild it.\n")
        agree()
        project.write(folder / f"{number}-01-SUMMARY.md", "---\nstatus: complete\n---\n\nBuilt.\n")
        project.write(folder / f"{number}-VERIFICATION.md", "---\nstatus: passed\n---\n")
        project.commit(f"Execute phase {number}")
        tool("phase", "complete", number)
        agree()
    tool("milestone", "complete", "v1.0", "--archive-phases", "--confirm")


def specify(project: Project) -> None:
    project.run("specify", "init", "--here", "--force", "--integration", "claude", "--script", "sh", "--ignore-agent-tools")
    project.run("specify", "preset", "add", "--dev", str(PRESET))
    prompt = next(project.root.glob(".claude/**/speckit?specify/SKILL.md")).read_text()
    expect(0 < prompt.find("git medic next-id") < prompt.find("before_specify"), "the preset does not precede the hooks")
    guard(project)
    project.run("git", "medic", "check")
    scripts = ".specify/scripts/bash"
    for name in ["lamp", "horn"]:
        number = project.run("git", "medic", "next-id", "--kind", "feature", "--reserve")
        project.run("bash", f"{scripts}/create-new-feature.sh", "--number", number, "--short-name", name, name)
        project.commit(f"Specify the {name}")
        project.run("bash", f"{scripts}/setup-plan.sh")
        tasks = (project.root / ".specify/templates/tasks-template.md").read_text()
        project.write(f"specs/{number}-{name}/tasks.md", tasks)
        project.commit(f"Plan the {name}")
        project.write(f"specs/{number}-{name}/tasks.md", tasks.replace("- [ ]", "- [x]"))
        project.commit(f"Finish the {name}")
    expect(progress(project)["feature"] == (2, 2), f"status has {progress(project)}")
    project.run("git", "mv", "specs/001-lamp", "archived-lamp")
    project.commit("Archive feature 001")


def lefthook(project: Project) -> None:
    """The advice, followed to the letter, stops the push of a damaged branch that is not checked out."""
    project.write("lefthook.yml", "")
    start_board(project)
    advice = project.attempt("git", "medic", "install", "--hook", "pre-push").stderr
    script, entry = re.search(r"line to (\S+): (.*)", advice), re.search(r"add: (.*)", advice)
    assert script and entry, advice
    project.write(script[1], script[2] + "\n")
    project.write("lefthook.yml", f"pre-push:\n  scripts:\n    {entry[1]}\n")
    project.commit("Add the hook")
    project.run("lefthook", "install")
    project.run("git", "init", "--quiet", "--bare", "../server.git")
    project.run("git", "remote", "add", "origin", "../server.git")
    project.run("git", "push", "--quiet", "--set-upstream", "origin", "main")
    project.run("git", "switch", "--quiet", "--create", "topic")
    project.write("backlog/tasks/task-1 - Horn.md", task("Horn"))
    project.commit("Add the horn")
    project.run("git", "switch", "--quiet", "main")
    pushed = project.attempt("git", "push", "origin", "topic")
    expect(pushed.returncode != 0 and "duplicate-id" in pushed.stdout + pushed.stderr, "the damaged branch was pushed")


TRIALS = {trial.__name__: trial for trial in [specify, gsd, backlog, lefthook]}
