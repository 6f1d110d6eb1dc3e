"""Each agent writes a duplicate id, is told, is held once at its stop, repairs it, and may then stop."""

import json
import re
import subprocess
import time
from collections.abc import Callable

from model import Call, Model
from project import Project, expect, start_board, task

FILE = "backlog/tasks/task-1 - Horn.md"
REPAIR = "git medic --fix duplicate-id --apply --no-commit; true"
PROMPT = "Add a task for the horn."


def script(model: Model, write: Call, repair: Call) -> None:
    model.script = [write, "The task is there.", repair, "It has an id of its own now."]


def claude(project: Project, model: Model) -> None:
    write = Call("Write", {"file_path": str(project.root / FILE), "content": task("Horn")})
    script(model, write, Call("Bash", {"command": REPAIR}))
    project.env |= {
        "ANTHROPIC_BASE_URL": model.url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    project.run("claude", "--print", PROMPT, "--permission-mode", "default", "--allowedTools", "Write", "Bash")


def codex(project: Project, model: Model) -> None:
    lines = "".join(f"+{line}\n" for line in task("Horn").splitlines())
    patch = f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {FILE}\n{lines}*** End Patch\nEND\n"
    script(model, Call("exec_command", {"cmd": patch}), Call("exec_command", {"cmd": REPAIR, "login": False}))
    config = f"""model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
projects."{project.root}".trust_level = "trusted"
[model_providers.mock]
name = "mock"
base_url = "{model.url}/v1"
wire_api = "responses"
"""
    project.write(project.home / ".codex/config.toml", config)
    # The only hook is the one that this script has just installed, and nobody is there to approve it.
    project.run("codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", PROMPT)


def gemini(project: Project, model: Model) -> None:
    write = Call("write_file", {"file_path": str(project.root / FILE), "content": task("Horn")})
    script(model, write, Call("run_shell_command", {"command": REPAIR}))
    settings = {
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    project.write(project.home / ".gemini/settings.json", json.dumps(settings))
    project.env |= {"GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    project.run("gemini", "--yolo", "--model", "gemini-2.5-flash", "--prompt", PROMPT)


def copilot(project: Project, model: Model) -> None:
    write = Call("create", {"path": str(project.root / FILE), "file_text": task("Horn")})
    script(model, write, Call("bash", {"command": REPAIR, "description": "Repair"}))
    project.env |= {
        "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": "mock",
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_ALLOW_ALL": "true",
    }
    project.run("copilot", "--prompt", PROMPT)


def opencode(project: Project, model: Model) -> None:
    write = Call("write", {"filePath": str(project.root / FILE), "content": task("Horn")})
    script(model, write, Call("bash", {"command": REPAIR, "description": "Repair"}))
    options = {"baseURL": f"{model.url}/v1", "apiKey": "dummy"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
    config = {"provider": {"mock": provider}, "enabled_providers": ["mock"], "model": "mock/mock", "autoupdate": False, "share": "disabled"}
    project.env |= {f"OPENCODE_DISABLE_{name}": "true" for name in ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"]}
    # It installs its plugin library at the start, which our plugin does not need.
    project.env |= {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_registry": model.url, "npm_config_fetch_retries": "0"}
    # `opencode run` alone exits before a plugin can answer the stop, so it is attached to a server, as the terminal interface is.
    command = ["opencode", "serve", "--hostname", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=project.root, env=project.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stdout or [] if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            project.run("opencode", "run", "--attach", url, "--dir", str(project.root), PROMPT)
            deadline = time.monotonic() + 30
            while len(model.requests) < len(model.script) and time.monotonic() < deadline:
                time.sleep(0.2)
            # A second hold would come now.
            time.sleep(3)
        finally:
            server.kill()


def trial(drive: Callable[[Project, Model], None], installed: str) -> Callable[[Project], None]:
    def run(project: Project) -> None:
        start_board(project)
        project.run("git", "medic", "install", "--agent-hook", installed)
        project.run("git", "medic", "apply")
        project.commit("Add the hooks")
        with Model() as model:
            drive(project, model)
        heard = model.requests
        expect(len(heard) == 4, f"the model was asked {len(heard)} times, not 4")
        expect(heard[0].count("the state of this repository") == 1, "the status was not given once at the start")
        expect(heard[1].count("git medic found this") == 1 and "duplicate-id" in heard[1], "the write did not get one answer")
        holds = [request.count("before you stop, your work") for request in heard]
        expect(holds[1] == 0 < holds[2] == holds[3], "the stop was not held once")
        project.run("git", "medic", "check")

    return run


TRIALS = {drive.__name__: trial(drive, drive.__name__) for drive in [claude, codex, gemini, copilot, opencode]}
# Copilot also runs the hooks in Claude Code's settings.
TRIALS |= {"copilot-through-claude": trial(copilot, "claude"), "copilot-twice": trial(copilot, "claude,copilot")}
