"""A sweep of each kind of target, with each of its system calls in turn killed or failing."""

import errno
import shutil

import pytest
from support.agents import Agents
from support.scratch import DAY, children, listing, write
from support.worlds import WORLDS, Trial


class Sweeps:
    def __init__(self, user, faults, kind, calls):
        self.user, self.world, self.trial = user, kind(user), Trial(user)
        before = self.files()
        plain = self.sweep(faults.env(calls))
        assert "unreadable" not in plain.stdout, plain.stdout
        self.count, self.end = len(faults.calls()), self.files()
        assert self.count > 5 and self.end < before

    def files(self):
        return listing(self.user.home) | listing(self.user.temp)

    def sweep(self, env=None, code=0):
        return self.user.run("sweep", "--yes", "--ephemeral", *self.world.flags, env=env, code=code)


@pytest.mark.parametrize("kind", WORLDS)
@pytest.mark.parametrize("fault", ["kill", errno.EIO, errno.EACCES, errno.ENOSPC])
def test_every_stopping_point_is_consistent(user, faults, soak, tally, kind, fault):
    sweeps = Sweeps(user, faults, kind, "mutating")
    for number in sweeps.trial.each_call(sweeps.count, soak, fault):
        done = sweeps.sweep(faults.env("mutating", number, fault), code=None)
        where = f"at call {number}: {faults.calls()[number - 1:number]}\n{done.stdout}{done.stderr}"
        assert done.returncode in ((1,) if fault == "kill" else (0, 1)), where
        sweeps.world.check_whole()
        assert not sweeps.end - sweeps.files(), where
        sweeps.sweep()
        assert sweeps.files() == sweeps.end, where
        tally("mutating calls killed" if fault == "kill" else "mutating calls failed")


@pytest.mark.parametrize("kind", WORLDS)
@pytest.mark.parametrize("fault", [errno.EIO, errno.EACCES])
def test_nothing_is_deleted_on_the_strength_of_a_failed_read(user, faults, soak, tally, kind, fault):
    # libgit2 1.5 leaks a path when it cannot read a worktree's `commondir`.
    excused = write(user.top / "excused-leaks", "leak:libgit2\n")
    user.env["LSAN_OPTIONS"] = f"suppressions={excused}:print_suppressions=0"
    sweeps = Sweeps(user, faults, kind, "reading")
    for number in sweeps.trial.each_call(sweeps.count, soak, fault):
        done = sweeps.sweep(faults.env("reading", number, fault), code=None)
        assert "lost the daemon" not in done.stderr
        sweeps.world.check_whole()
        assert not sweeps.end - sweeps.files(), f"at call {number}: {faults.calls()[number - 1:number]}"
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
