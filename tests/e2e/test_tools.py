"""What other agent tools leave, row by row."""

import os
import re
import sys

import pytest
from support.scratch import DAY, backdate, snapshot, write
from support.tools import HISTORY, OLD, Tools, link, session_id

TOOLS = ("claude-code", "codex", "opencode", "gemini", "cursor", "cline", "copilot")
ROWS = [(tool, name.removeprefix(prefix)) for tool in TOOLS for name in vars(Tools)
        if name.startswith(prefix := tool.replace("-", "_") + "_")]


@pytest.fixture
def tools(user):
    return Tools(user)


def make(tools, tool, row):
    return getattr(tools, f"{tool}_{row}".replace("-", "_"))()


def reasons(user, *arguments, **options):
    targets = user.data(*arguments, **options)["targets"]
    return {os.path.basename(item["path"]): item["reason"] for target in targets for item in target["candidates"]}


@pytest.mark.parametrize("tool, row", ROWS)
def test_each_row_takes_its_leftovers_and_leaves_their_neighbours(user, tools, tool, row):
    goes, stays = make(tools, tool, row)
    before = [snapshot(path) for path in stays]
    user.run("sweep", "--yes", "--tool", tool)
    assert [os.path.lexists(path) for path in goes] == [row == "worktrees"] * len(goes)
    user.run("sweep", "--yes", "--tool", tool, "--all")
    assert not any(map(os.path.lexists, goes)) and [snapshot(path) for path in stays] == before
    assert user.data("undo", "--list", "--everywhere")["count"] == (1 if row == "worktrees" else 0)


@pytest.mark.parametrize("tool, row", HISTORY)
def test_history_is_sized_with_a_remedy_and_never_deleted(user, tool, row):
    sized, others = ([write(user.home / name, os.urandom(1 << 18), 900 * DAY) for name in names]
                     for names in HISTORY[tool, row])
    user.run("sweep", "--yes", "--all", "--tool", tool)
    assert all(path.exists() for path in sized + others)
    (advice,) = user.target("usage", "--tool", tool)["advice"]
    assert advice["disk_bytes"] >> 18 == len(sized) and advice["subject"] == row.replace("_", " ") and advice["remedy"]


def test_every_row_has_a_fixture_and_its_evidence(user, tools, source):
    for paths, _ in HISTORY.values():
        write(user.home / paths[0])
    for tool in ("claude-code", "gemini"):
        make(tools, tool, "worktrees")
    rows = {(target["name"], setting["name"]) for tool in TOOLS
            for target in user.data("policy", "--tool", tool)["targets"] for setting in target["settings"]}
    documented = re.findall(r"^\| `([a-z-]+)` \| `([a-z_]+)` \|", (source / "docs/tools.md").read_text(), re.M)
    assert rows == {*ROWS, *HISTORY} == set(documented)


@pytest.mark.linux
def test_credentials_settings_and_memory_are_never_opened(user, tools, faults):
    for tool, row in ROWS[:8]:
        make(tools, tool, row)
    write(user.home / ".claude/projects/p/memory/MEMORY.md")
    user.run("sweep", "--yes", "--all", "--scan", user.home, "--ephemeral", env=faults.env("reading"))
    opened = "\n".join(call for call in faults.calls() if call.startswith("open"))
    assert "installed_plugins.json" in opened
    assert not re.findall(r"credentials|auth\.json|settings\.json|MEMORY|memories/a", opened)


@pytest.mark.parametrize("launcher", ["missing", "script", "broken", "elsewhere"])
def test_no_version_goes_if_the_launcher_is_unknown(user, tools, launcher):
    goes, _ = tools.claude_code_versions()
    path = user.home / ".local/bin/claude"
    path.unlink()
    if launcher == "script":
        write(path, "#!/bin/sh")
    elif launcher != "missing":
        link(path, goes[0].with_name("9.9.9") if launcher == "broken" else write(user.home / "other/9.9.9"))
    assert set(reasons(user, "sweep", "--yes", "--tool", "claude-code").values()) == {"version-needed"}


def test_a_version_that_a_link_on_the_path_or_a_script_leads_to_stays(user, tools):
    (linked, wrapped), _ = tools.claude_code_versions()
    link(user.home / "programs/claude", linked)
    write(user.home / ".local/bin/claude-stable",
          f'#!/bin/sh\nexec "$HOME/.local/share/claude/versions/{wrapped.name}"')
    user.run("sweep", "--yes", "--tool", "claude-code", env={"PATH": f"{user.home}/programs:/nowhere:/usr/bin"})
    assert linked.exists() and wrapped.exists()


def test_a_version_that_is_running_stays(user, tools):
    (running, _), _ = tools.claude_code_versions()
    write(running, "#!/bin/sh\necho; read line", OLD).chmod(0o755)
    user.start(running, stdin=-1, stdout=-1).stdout.readline()
    assert reasons(user, "sweep", "--yes", "--tool", "claude-code")[running.name] == "in-use"


def test_a_live_session_keeps_what_its_project_wrote_since_it_began(user, tools):
    project = tools.claude_temp / "-src-my-app"
    tools.files(project / session_id(1), "tasks/since.output", age=10 * DAY)
    tools.files(project / session_id(1), "tasks/before.output", age=OLD)
    tools.live_session(2, cwd="/src/my.app", startedAt=(project.stat().st_mtime - 20 * DAY) * 1000)
    assert reasons(user, "plan", "--tool", "claude-code") == {"since.output": "in-use", "before.output": "log-expired"}


def test_a_runaway_log_is_reported_with_its_size_and_process(user, tools):
    log = write(tools.opencode / "log/opencode.log", os.urandom(1 << 20))
    with open(log, "a") as file:
        writer = user.start(sys.executable, "-c", "input()", stdin=-1, stdout=file)
    for command in (["scan"], ["plan", "--tool", "opencode"]):
        assert re.search(rf"\(pid {writer.pid}\) is using it.* 1.0 MiB", user.run(*command).stdout)


@pytest.mark.parametrize("main_checkout, reason", [(None, "unsaved-work"), ("KEY=old", "unsaved-work"),
                                                   ("KEY=new", "worktree-idle")])
def test_an_ignored_file_is_unsaved_unless_the_main_checkout_has_it(user, tools, main_checkout, reason):
    (idle,), _ = tools.cursor_worktrees()
    backdate(write(idle / ".env", "KEY=new").parent, OLD)
    if main_checkout:
        write(user.project / ".env", main_checkout)
    assert reasons(user, "plan", "--tool", "cursor", "--all")["idle"] == reason


def test_a_folder_with_tracked_files_is_no_builds_whatever_its_name(user, tools):
    (idle,), _ = tools.cursor_worktrees()
    user.git("add", write(idle / "src/target/a.c"), cwd=idle)
    user.git("commit", "-m", "a target", cwd=idle)
    write(idle / "src/target/.env")
    backdate(idle, OLD)
    assert reasons(user, "plan", "--tool", "cursor", "--all")["idle"] == "unsaved-work"


def test_a_worktree_leaves_its_branch_can_come_back_and_never_goes_without_the_window(user, tools):
    (idle,), _ = tools.claude_code_worktrees()
    before, branch = snapshot(idle), user.git("branch", "--show-current", cwd=idle).strip()
    assert reasons(user, "sweep", "--yes", "--all", "--tool", "claude-code", "--ephemeral")["idle"] == "needs-undo"
    user.run("sweep", "--yes", "--all", "--scan", user.home)
    assert branch in user.git("branch") and str(idle) not in user.git("worktree", "list")
    user.run("undo")
    assert snapshot(idle) == before and str(idle) in user.git("worktree", "list")


def test_a_clone_among_the_worktrees_stays(user, tools):
    user.git("clone", user.repository(user.project), tools.codex / "worktrees/a/clone")
    backdate(tools.codex, OLD)
    assert reasons(user, "plan", "--tool", "codex", "--all") == {"clone": "unsaved-work"}


@pytest.mark.parametrize("variable, tool, path", [
    ("CLAUDE_CONFIG_DIR", "claude-code", f"debug/{session_id(1)}.txt"),
    ("CLAUDE_CODE_PLUGIN_CACHE_DIR", "claude-code", "cache/temp_git_1/a"),
    ("CLAUDE_CODE_TMPDIR", "claude-code", f"claude-{os.geteuid()}/p/s/tasks/a.output"),
    ("XDG_CACHE_HOME", "claude-code", "claude-cli-nodejs/p/mcp-logs-a/b"),
    ("CODEX_HOME", "codex", ".tmp/marketplaces/.staging/marketplace-add-1/a"),
    ("XDG_DATA_HOME", "opencode", "opencode/log/opencode.log")])
def test_variables_move_a_tools_folders(user, variable, tool, path):
    file = write(user.home / "moved" / path)
    backdate(user.home / "moved", OLD)
    user.run("sweep", "--yes", "--tool", tool, code=3)
    user.run("sweep", "--yes", "--tool", tool, env={variable: user.home / "moved"})
    assert not file.exists()


@pytest.mark.parametrize("setting, stays", [('logs = "29d"', False), ('logs = "5w"', True), ('logs = "off"', True),
                                            ("enabled = false", True)])
def test_the_config_lengthens_a_time_or_turns_it_off(user, tools, setting, stays):
    (log, _), _ = tools.opencode_logs()
    write(user.config, f"[tool.opencode]\n{setting}")
    user.run("sweep", "--yes", "--scan", user.home)
    assert log.exists() == stays


@pytest.mark.parametrize("text, complaint", [('[tool.opencode]\nlogs = "1d"', "can only be lengthened"),
                                             ('[tool.opencode]\nlog = "9d"', "which has enabled, packs, logs"),
                                             ('[tool.opencode]\ndatabases = "9d"', "never deleted"),
                                             ("\n[tool.claude]", "the tools are claude-code")])
def test_an_invalid_setting_names_its_line(user, text, complaint):
    write(user.config, text)
    said = user.run("scan", code=4).stderr
    assert complaint in said and "config.toml:2" in said


def test_the_schedule_frees_what_is_disposable_at_once(user, tools, events):
    goes, _ = tools.opencode_logs()
    user.run("add", "--tool", "opencode")
    summary = events.event("swept")["summary"]
    assert (summary["deleted"], summary["waiting"]) == (len(goes), 0)
