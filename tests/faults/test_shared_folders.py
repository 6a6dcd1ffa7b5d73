"""Jobs share `.awagc` and a repository's `awagc-undo`, and whichever finds one unused removes it."""

import contextlib
import subprocess

import pytest
from support.scratch import DAY, write
from support.worlds import AwaWorld, ToolWorld, Trial


@pytest.mark.parametrize("kind, command, shared", [
    (AwaWorld, ["sweep", "--yes"], ".awa/.awagc"),
    (AwaWorld, ["sweep", "--yes", "--undoable"], ".awa/.awagc"),
    (AwaWorld, ["pin", ".awa/store/tmp/folder"], ".awa/.awagc"),
    (ToolWorld, ["sweep", "--yes", "--undoable"], ".git/awagc-undo"),
], ids=["trash", "batch", "pin", "registration"])
def test_a_folder_that_is_removed_before_its_first_use_is_made_again(user, faults, kind, command, shared):
    world, folder = kind(user), user.project / shared
    trial, making = Trial(user), f"mkdirat {folder}"
    user.run(*command, *world.flags, env=faults.env("mutating", under=folder.parent))
    user.run("stop")
    next_call = faults.calls().index(making) + 2
    trial.restore()
    user.run(*command, *world.flags, env=faults.env("mutating", next_call, f"rm -r {folder}", folder.parent))
    user.run("stop")
    assert faults.calls().count(making) == 2
    world.check_whole()


def test_what_waits_stays_hidden_from_git_while_another_target_empties_the_folder(user, faults):
    root = user.repository(user.project) / "cache"
    write(user.config, "".join(f'[[rule]]\nname = "{name}"\nroot = "{root}"\nmatch = "*.{name}"\nolder_than = "1d"\n'
                               for name in "ab"))
    for name in "ab":
        write(root / f"old.{name}", age=9 * DAY)
    user.run("sweep", "--yes", "--undoable", "--rule", "a")
    user.run("stop")
    user.run("start", env=faults.pause(1, root / ".awagc/.gitignore"))
    emptying = user.start(*user.client("empty", "--yes", "--rule", "a"))
    faults.wait_for_pause()
    holding = user.start(*user.client("sweep", "--yes", "--undoable", "--rule", "b"))
    with contextlib.suppress(subprocess.TimeoutExpired):
        holding.wait(1)  # it may wait for the other, or pass it
    faults.resume()
    assert (emptying.wait(), holding.wait()) == (0, 0)
    assert user.git("status", "--porcelain") == ""
    user.run("undo", "--rule", "b")
    assert (root / "old.b").exists()
