"""A sweep of each kind of target, with each of its system calls in turn killed or failing."""

import errno
import random
import shutil

import pytest
from support.agents import Agents
from support.scratch import DAY, HOUR, backdate, children, listing, write
from support.store import Store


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
    def remember(self, folder):
        self.entries = {path: listing(path) for path in folder.iterdir()}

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
                           'max_size = "50KiB"')
        for number, age in enumerate((2 * HOUR, DAY, 2 * DAY, 3 * DAY, 9 * DAY)):
            write(user.home / f"cache/{number}/a/b", "x" * 500)
            backdate(write(user.home / f"cache/{number}/c", "x" * 500).parent, age)
        self.remember(user.home / "cache")


class Trial:
    def __init__(self, user, faults, kind, calls):
        self.user, self.faults, self.world = user, faults, kind(user)
        self.saved = user.top / "saved"
        self.saved.mkdir()
        user.tool("cp", "-a", user.home, user.temp, self.saved)
        before = self.files()
        self.sweep(faults.env(calls))
        self.count, self.end = len(faults.calls()), self.files()
        assert self.count > 5 and self.end < before

    def files(self):
        return listing(self.user.home) | listing(self.user.temp)

    def sweep(self, env=None, code=0):
        return self.user.run("sweep", "--yes", "--ephemeral", *self.world.flags, env=env, code=code)

    def each_call(self, soak, seed):
        numbers = range(1, self.count + 1)
        for number in numbers if soak else random.Random(seed).sample(numbers, min(self.count, 15)):
            self.user.tool("sh", "-c", "chmod -R u+w home tmp && rm -rf home tmp && cp -a saved/* .", cwd=self.user.top)
            yield number


WORLDS = pytest.mark.parametrize("kind", [AwaWorld, AgentsWorld, RuleWorld])


@WORLDS
@pytest.mark.parametrize("fault", ["kill", errno.EIO, errno.EACCES, errno.ENOSPC])
def test_every_stopping_point_is_consistent(user, faults, soak, tally, kind, fault):
    trial = Trial(user, faults, kind, "mutating")
    for number in trial.each_call(soak, fault):
        done = trial.sweep(faults.env("mutating", number, fault), code=None)
        where = f"at call {number}: {faults.calls()[number - 1:number]}\n{done.stdout}{done.stderr}"
        assert done.returncode in ((1,) if fault == "kill" else (0, 1)), where
        trial.world.check_whole()
        assert trial.files() >= trial.end, where
        trial.sweep()
        assert trial.files() == trial.end, where
        tally("mutating calls killed" if fault == "kill" else "mutating calls failed")


@WORLDS
@pytest.mark.parametrize("fault", [errno.EIO, errno.EACCES])
def test_nothing_is_deleted_on_the_strength_of_a_failed_read(user, faults, soak, tally, kind, fault):
    trial = Trial(user, faults, kind, "reading")
    for number in trial.each_call(soak, fault):
        done = trial.sweep(faults.env("reading", number, fault), code=None)
        assert "lost the daemon" not in done.stderr
        trial.world.check_whole()
        assert trial.files() >= trial.end, f"at call {number}: {faults.calls()[number - 1:number]}"
        tally("reads failed")


@pytest.mark.parametrize("at", range(1, 5))
def test_a_folder_swapped_for_a_symlink_leads_nowhere(user, agents, faults, at):
    sandbox = agents.sandbox("p-1", 9 * DAY)
    outside = user.home / "outside"
    shutil.copytree(sandbox / "src", outside)
    swapped = user.top / "swapped"
    swap = f"cd {user.temp}/.awagc-trash-* 2>&- || cd {sandbox}; mv src moved && ln -s {outside} src && touch {swapped}"
    user.run("sweep", "--yes", "--ephemeral", env=faults.env("mutating", at, swap, user.temp), code=None)
    assert swapped.exists() and listing(outside) == {"deep", "deep/main.py"}


@pytest.mark.as_root
def test_a_mount_that_appears_during_removal_is_not_entered(user, agents, faults, mount):
    agents.plan("p", "applied")
    agents.sandbox("p-1", 9 * DAY)
    outside = write(user.home / "outside/file").parent
    user.run("start", env=faults.pause(1, user.temp))
    daemon = user.connect()
    request = daemon.send("sweep", root=user.project, env=user.env, age_by="mtime", yes=True)
    faults.wait_for_pause()
    mount("--bind", outside, user.temp / "ca-sandbox-p-1/src")
    faults.resume()
    (failure,) = daemon.result(request)["targets"][0]["failures"]
    user.tool("umount", *user.temp.glob(".awagc-trash-*/src"))
    assert "is a mount" in failure["error"] and listing(outside) == {"file"}


def test_the_last_look_spares_what_came_into_use_during_the_sweep(user, agents, faults):
    edited, entered, claimed = (agents.sandbox(f"{name}-1", 9 * DAY) for name in "abc")
    locked = user.worktree(user.project, user.temp / "ca-sandbox-d-1", 9 * DAY)
    for name in "abd":
        agents.plan(name, "applied")
    agents.session("old", 60 * DAY)
    user.run("start", env=faults.pause(1, agents.path))
    daemon = user.connect()
    request = daemon.send("sweep", root=user.project, env=user.env, all=True, age_by="mtime", yes=True)
    faults.wait_for_pause()
    write(edited / "src/deep/new.py")
    user.start("sleep", "600", cwd=entered)
    Agents(user.home, user.temp).plan("c", "queued")
    user.git("worktree", "lock", locked)
    faults.resume()
    assert daemon.result(request)["targets"][0]["summary"]["deleted"] == 1
    assert children(user.temp) == {edited, entered, claimed, locked}


def test_a_sweep_yields_to_a_waiting_writer(user, store, faults):
    store.configure('[locks]\ntimeout = "1s"')
    store.history(20)
    waiting = f"touch {store.path}/locks/.tmp-1; rm {store.path}/locks/.tmp-1; sleep 2"
    flags = ("sweep", "--yes", "--ephemeral", "--keep-last", "1")
    first = user.target(*flags, env=faults.env("mutating", 5, waiting, store.path / "checkpoints"))
    assert first["yielded"] and 0 < first["summary"]["deleted"] == 38 - first["remaining"] < 38
    store.check_whole()
    assert user.target(*flags)["summary"]["deleted"] == first["remaining"]


@pytest.mark.parametrize("how", ["cancel", "leave", "stop"])
def test_a_sweep_that_is_ended_stops_at_a_consistent_point(user, store, faults, how):
    checkpoints = store.history(20)
    user.run("start", env=faults.pause(5, store.path / "checkpoints"))
    daemon, other = user.connect(), user.connect()
    request = daemon.send("sweep", root=user.project, keep_last=1, yes=True)
    faults.wait_for_pause()
    if how == "leave":
        daemon.close()
        assert other.call("status") and other.call("status")
    else:
        daemon.call(how, **({"id": request} if how == "cancel" else {}))
    faults.resume()
    if how == "cancel":
        (target,) = daemon.result(request)["targets"]
        assert (target["stopped"], target["exit_code"]) == ("cancelled", 130)
    user.run("stop")
    store.check_whole()
    assert 1 < sum(path.exists() for path in checkpoints) < 20
