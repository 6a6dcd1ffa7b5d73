"""The benchmark's sections on home folders, file trees and sessions."""

import os
import shlex
import shutil
import statistics
import time

from support.agents import Agents
from support.scratch import DAY, backdate, write
from support.tools import Tools

from . import inputs
from .meter import row

BY_DATES = "--age-by mtime"


def rule(user, root, more=""):
    write(user.config, f'{more}\n[[rule]]\nname = "r"\nroot = "{root}"\nmatch = "*"\nolder_than = "7d"')


def beside(meter, work, ours, folder, target):
    """Prints a row against `du`, and another against `dust` if that is installed."""
    row(work, ours, meter.time(f"du -s {folder}", runs=5), "du", target)
    if shutil.which("dust"):
        row("  the same", ours, meter.time(f"dust -P -d 0 {folder}", runs=5), "dust", 0.5)


def home(user, meter):
    for number in range(100):
        root = user.home / f"src/repository-{number}"
        inputs.repository(root, files=10_000)
        if number % 10 == 0:
            inputs.Worktree(root, files=100, checkpoints=5)
            Agents(root, user.temp).checkpoints("p", 20)
    tools = Tools(user)
    for name in ("claude_code_debug_logs", "claude_code_versions", "codex_marketplace_staging", "opencode_packs",
                 "codex_worktrees"):
        getattr(tools, name)()
    tools.files(tools.claude, *(f"projects/{number % 30}/{number}.jsonl" for number in range(1000)))
    os.sync()
    scan = meter.first("scan")
    row("scan, daemon start included", scan, meter.time(f"du -s {user.home}", runs=5), "du", 0.1)
    if shutil.which("fd"):
        markers = shlex.quote(r"^\.(awa|cleveragents|claude|gemini)$")
        row("  the same", scan, meter.time(f"fd -u -t d {markers} {user.home}", runs=5), "fd", 0.5)


def trees(user, meter):
    agents = Agents(user.project, user.temp)
    rule(user, user.temp, 'interval = "1s"')

    def fill():
        inputs.file_trees(user.temp, "ca-sandbox-plan", count=500, files=2000)
        os.sync()

    for number in range(500):
        agents.plan(f"plan{number}", "applied")
    fill()
    beside(meter, "a million files in 500 entries", meter.ours(f"plan --rule r {BY_DATES}", runs=5), user.temp, 0.45)
    find = meter.shell(f"find {shlex.quote(str(user.temp))} -printf '%T@\\n' >/dev/null", runs=5)
    row("cleanup scan of them as sandboxes", meter.ours(f"cleanup scan {BY_DATES}", runs=5), find, "find", target=1)
    rounds(user, meter)
    purge = meter.ours(f"cleanup purge --yes {BY_DATES}", runs=1)
    fill()
    row("cleanup purge", purge, find + meter.shell("rm -rf ca-*", runs=1, cwd=user.temp), "(find + rm)", target=1)


def rounds(user, meter):
    """The entries have only just arrived, so none can have expired."""
    user.tool(user.programs / "awagc-client", "add", "--rule", "r")
    user.run("stop")
    events = user.connect()
    pid, seconds = events.call("subscribe")["pid"], [0]
    for _ in range(6):
        events.event("planned")
        seconds.append(meter.processor_seconds(pid))
    first, *later = (after - before for before, after in zip(seconds, seconds[1:]))
    row("processor time of a later scheduled round", statistics.mean(later), first, "the first", 0.05)
    user.run("remove", "--rule", "r")


def entries(user, meter):
    rule(user, user.temp)
    for number in range(1_000_000):
        os.mknod(f"{user.temp}/job-{number}.log")
        os.utime(f"{user.temp}/job-{number}.log", (1e9 + number, 1e9 + number))
    os.sync()
    row("a million entries of one file each", meter.first(f"plan --rule r {BY_DATES}", runs=5),
        meter.time(f"du -s {user.temp}", runs=5), "du", 0.9)
    row("daemon's peak memory", meter.megabytes(), target=128, unit="MB")


def sandboxes(user, meter):
    times = []
    for numbers in (range(50), range(50, 500)):
        for number in numbers:
            agents = Agents(user.home / f"src/{number}", user.temp)
            agents.plan(f"plan{number}", "applied")
            agents.sandbox(f"plan{number}-x", 30 * DAY)
        user.run("add", "--scan", user.home / "src")
        os.sync()
        times.append(meter.ours("plan --everywhere"))
    row("500 projects, each with a sandbox", times[1], times[0], "50 projects", 12)
    row("  the same", times[1], 0.5, "0.5 s", 1)


def worktrees(user, meter):
    inputs.file_trees(user.repository(user.project), "source", count=1, files=1000)
    user.git("add", "--all")
    user.git("commit", "-m", "sources")
    paths = [user.worktree(user.project, user.temp / f"tree-{number}", 30 * DAY) for number in range(100)]
    time.sleep(1)
    for path in paths:
        user.git("status", cwd=path)  # the index learns the files' new dates
        backdate(path / ".git", 30 * DAY)
    rule(user, user.temp)
    status = meter.shell('for tree in tree-*; do git -C "$tree" status --porcelain; done', runs=5, cwd=user.temp)
    assert user.target("plan", "--rule", "r")["summary"]["planned_delete"] == 100
    row("plan of 100 clean worktrees of 1,000 files", meter.ours(f"plan --rule r {BY_DATES}"), status, "git status", 1)


def sessions(user, meter):
    for name in ("without", "with"):
        agents = Agents(user.home / name, user.temp)
        inputs.sessions(agents, count=100_000, messages=20)
        if name == "with":
            agents.sql("CREATE INDEX by_session ON session_messages (session_id)")
        os.sync()
        row(f"scan of 100,000 sessions, {name} an index", meter.ours("cleanup scan", runs=3, cwd=agents.root))
        row("  purge", meter.ours("cleanup purge --all --yes", runs=1, cwd=agents.root))
        row("  longest write lock", meter.lease(1), 0.1, "100 ms", target=1)
