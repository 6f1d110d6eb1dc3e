"""A scratch repository with its own home, in an otherwise empty environment."""

import shutil
import subprocess
from pathlib import Path


class Failure(Exception):
    pass


def expect(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


class Project:
    def __init__(self, folder: Path, program: Path, tools: Path) -> None:
        self.home, self.root, self.tools = folder / "home", folder / "project", tools
        self.home.mkdir()
        self.root.mkdir()
        needed = {Path(shutil.which(name) or "/usr/bin/x").parent for name in ["node", "git"]}
        path = [program, tools / "node_modules/.bin", tools / "python/bin", *needed, "/usr/bin", "/bin"]
        self.env = {"PATH": ":".join(map(str, path)), "HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1", "DO_NOT_TRACK": "1"}
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        self.run("git", "init", "--quiet", "--initial-branch=main")

    def attempt(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, cwd=self.root, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180
        )

    def run(self, *command: str) -> str:
        done = self.attempt(*command)
        expect(done.returncode == 0, f"`{' '.join(command)}` failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout.strip()

    def write(self, path: str | Path, text: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def commit(self, message: str) -> None:
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--allow-empty", "--message", message)


def task(title: str, number: int = 1) -> str:
    return f"---\nid: TASK-{number}\ntitle: {title}\nstatus: To Do\ncreated_date: '2026-01-05'\n---\n\nBuild the {title}.\n"


def start_board(project: Project) -> None:
    project.write("backlog/config.yml", "project_name: Lighthouse\nstatuses: [To Do, In Progress, Done]\n")
    project.write("backlog/tasks/task-1 - Lamp.md", task("Lamp"))
    project.commit("Start the board")
