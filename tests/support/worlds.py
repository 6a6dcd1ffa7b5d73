"""One target of each kind with something to sweep, and trials that start from it again and again."""

import random
import shutil

from .agents import Agents
from .scratch import DAY, HOUR, backdate, children, listing, write
from .store import Store
from .tools import Tools


class AwaWorld:
    flags = ()

    def __init__(self, user):
        self.store = store = Store(user.project)
        store.configure("[gc]\nkeep_last_checkpoints = 2\nkeep_runs_for = '40d'")
        store.history(4)
        for days in (50, 60, 30):
            store.run(days * DAY)
        store.restore({"a": "undone long ago"}, 20 * DAY)
        store.restore({"a": "undone", "b": "version 0"}, DAY)
        backdate(write(store.path / "store/tmp/folder/file").parent, 2 * DAY)

    def check_whole(self):
        self.store.check_whole()


class TreeWorld:
    def remember(self, *folders):
        self.entries = {path: listing(path) for folder in folders for path in children(folder)}

    def check_whole(self):
        for path, content in self.entries.items():
            assert not path.exists() or listing(path) == content, f"{path} is half removed"


class AgentsWorld(TreeWorld):
    flags = ("--all",)

    def __init__(self, user):
        self.agents = agents = Agents(user.project, user.temp)
        write(user.project / "config.local.toml",
              "[sandbox.checkpoint]\nmax-per-plan = 3\n[core.log]\nretention-days = 90")
        agents.plan("live", "queued")
        user.git("init", "--template=")
        user.git("commit", "--allow-empty", "-m", "start")
        for name in ("tree-1", "locked-1"):
            user.git("worktree", "add", "-b", name, user.temp / f"ca-sandbox-{name}")
        user.git("worktree", "lock", user.temp / "ca-sandbox-locked-1")
        for name in ("live-1", "edited-1", "done-1"):
            agents.sandbox(name, 9 * DAY)
        backdate(user.temp, 9 * DAY)
        write(user.temp / "ca-sandbox-edited-1/src/deep/main.py")
        (user.temp / "ca-sandbox-done-1/src").chmod(0o555)
        agents.checkpoints("p", 5)
        agents.session("old", 60 * DAY)
        agents.session("linked", 60 * DAY, plans=["live"])
        agents.log("old.log", 99 * DAY)
        agents.log("young.log", 60 * DAY)
        agents.backup("old", 9 * DAY)
        self.remember(user.temp)

    def check_whole(self):
        super().check_whole()
        copy = Agents(self.agents.temp.with_name("copy"), None)  # reading the original would roll its journal back
        for file in self.agents.path.glob("db.sqlite*"):
            shutil.copy(file, copy.path)
        messages = dict(copy.sql("SELECT session_id, count(*) FROM session_messages GROUP BY 1"))
        assert messages == {name: 2 for name, in copy.sql("SELECT session_id FROM sessions")}
        shutil.rmtree(copy.root)
        assert "linked" in messages


class RuleWorld(TreeWorld):
    flags = ("--rule", "r")

    def __init__(self, user):
        write(user.config, '[[rule]]\nname = "r"\nroot = "~/cache"\nmatch = "*"\nolder_than = "7d"\nkeep_last = 1\n'
                           'max_size = "36KiB"')
        for number, age in enumerate((2 * HOUR, DAY, 2 * DAY, 3 * DAY, 9 * DAY)):
            write(user.home / f"cache/{number}/a/b", "x" * 500)
            backdate(write(user.home / f"cache/{number}/c", "x" * 500).parent, age)
        self.remember(user.home / "cache")


class ToolWorld(TreeWorld):
    flags = ("--tool", "codex", "--all")

    def __init__(self, user):
        tools = Tools(user)
        tools.codex_marketplace_staging()
        tools.codex_versions()
        tools.codex_worktrees()
        self.remember(tools.codex / "worktrees/ab12", tools.codex / ".tmp/marketplaces/.staging")


WORLDS = [AwaWorld, AgentsWorld, RuleWorld, ToolWorld]


class Trial:
    """Saves the user's files as they are, so that each of a command's system calls can be tried from the same start."""

    def __init__(self, user):
        self.user = user
        (user.top / "saved").mkdir()
        user.tool("cp", "-a", user.home, user.temp, user.top / "saved")

    def restore(self):
        self.user.tool("sh", "-c", "chmod -R u+w home tmp && rm -rf home tmp && cp -a saved/* .", cwd=self.user.top)

    def each_call(self, count, soak, seed, sample=12):
        numbers = range(1, count + 1)
        for number in numbers if soak else random.Random(seed).sample(numbers, min(count, sample)):
            self.restore()
            yield number
