"""Holding, undoing and freeing on each kind of target, with each system call in turn killed or failing."""

import errno
import stat

import pytest
from support.scratch import snapshot, wait_until
from support.worlds import WORLDS, AgentsWorld, Trial


def contents(user, world):
    """Every file as undo must bring it back, and the database's rows. A folder's date changes with its entries."""
    files = {(top.name, name): (mode, None if stat.S_ISDIR(mode) else (date, content))
             for top in (user.home, user.temp) for name, (mode, date, content) in snapshot(top).items()
             if not name.startswith((".local", ".config")) and "db.sqlite" not in name}
    return files, world.agents.dump() if isinstance(world, AgentsWorld) else None


def commands(world):
    chosen = [flag for flag in world.flags if flag != "--all"]
    return dict(hold=("sweep", "--yes", "--undoable", *world.flags), undo=("undo", *chosen),
                free=("empty", "--yes", *chosen))


@pytest.mark.parametrize("kind", WORLDS)
@pytest.mark.parametrize("step", ["hold", "undo", "free"])
@pytest.mark.parametrize("fault", ["kill", errno.EIO])
def test_each_item_is_whole_in_exactly_one_place(user, faults, soak, tally, kind, step, fault):
    world = kind(user)
    command, before = commands(world), contents(user, world)
    if step != "hold":
        user.run(*command["hold"])
        user.run("stop")
    trial = Trial(user)
    user.run(*command[step], env=faults.env("mutating"))
    user.run("stop")
    for number in trial.each_call(len(faults.calls()), soak, f"{step} {fault}", sample=6):
        done = user.run(*command[step], env=faults.env("mutating", number, fault), code=None)
        where = f"at call {number}: {faults.calls()[number - 1:number]}\n{done.stdout}{done.stderr}"
        user.run("stop")
        world.check_whole()
        while (undone := user.run(*command["undo"], code=None)).returncode != 3:
            assert undone.returncode == 0, where + undone.stdout + undone.stderr
        world.check_whole()
        if step == "free":
            wait_until(lambda: not user.tool("find", user.home, user.temp, "-name", "ended-*", code=None).stdout)
        user.run("stop")  # a running daemon changes its state folder while that is read
        assert step == "free" or contents(user, world) == before, where
        tally(f"calls {'killed' if fault == 'kill' else 'failed'} while holding, undoing or freeing")


def test_an_undo_lets_a_waiting_writer_in_and_then_goes_on(user, store, faults):
    store.configure('[locks]\ntimeout = "1s"')
    checkpoints = store.history(20)
    user.run("sweep", "--yes", "--undoable", "--keep-last", "1")
    user.run("stop")
    locks, took = store.path / "locks", user.top / "took"
    writer = (f"touch {locks}/.tmp-1; rm {locks}/.tmp-1; "
              f"(flock {locks}/gc.lock ls {store.path}/checkpoints > {took} &); sleep 1")
    (batch,) = store.path.glob(".awagc/undo-*")
    user.run("undo", env=faults.env("mutating", 5, writer, batch / "bulk"))
    assert len(took.read_text().split()) == 1 and all(path.exists() for path in checkpoints)
    store.check_whole()
