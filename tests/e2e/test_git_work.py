"""Work that git holds nowhere else stays, however old it is."""

import os
import shlex
import shutil

import pytest
from support.scratch import DAY, backdate, snapshot, write

OLD = 30 * DAY


def commit(user, checkout, name="new.c"):
    write(checkout / name, name)
    user.git("add", name, cwd=checkout)
    user.git("commit", "-m", name, cwd=checkout)


def modified(user, checkout):
    write(checkout / "main.c", "int MAIN;")


def hidden_from_status(user, checkout):
    user.git("update-index", "--assume-unchanged", "main.c", cwd=checkout)
    modified(user, checkout)


def staged(user, checkout):
    write(checkout / "new.c")
    user.git("add", "new.c", cwd=checkout)


def untracked(user, checkout):
    user.git("config", "status.showUntrackedFiles", "no", cwd=checkout)
    write(checkout / "deep/notes.txt")


def detached_commit(user, checkout):
    user.git("checkout", "--detach", cwd=checkout)
    commit(user, checkout)


def nested_repository(user, checkout):
    user.repository(checkout / "ignored/vendored")


def submodule_commit(user, checkout):
    library = user.repository(user.home / "library")
    user.git("-c", "protocol.file.allow=always", "submodule", "add", library, "library", cwd=checkout)
    commit(user, checkout / "library")
    user.git("commit", "-am", "use the library", cwd=checkout)


def stash(user, checkout):
    modified(user, checkout)
    user.git("stash", cwd=checkout)


def commit_on_another_branch(user, checkout):
    user.git("checkout", "-b", "idea", cwd=checkout)
    commit(user, checkout)
    user.git("checkout", "-", cwd=checkout)


ANYWHERE = [(modified, "1 modified"), (hidden_from_status, "1 modified"), (staged, "1 staged"),
            (untracked, "1 untracked"), (detached_commit, "1 commit"), (nested_repository, "ignored/vendored"),
            (submodule_commit, "1 commit that no remote has")]
IN_A_CLONE = [(stash, "a stash"), (commit_on_another_branch, "1 commit that no remote has")]


class Place:
    """Where checkouts lie that a sweep would otherwise take."""

    def __init__(self, user, agents, kind):
        self.user, self.origin = user, user.repository(user.project, ignore="ignored\n")
        self.flags = ("--rule", "r") if kind == "rule" else ()
        self.folder = user.home / "jobs" if kind == "rule" else user.temp
        self.configure()
        agents.plan("p", "applied")

    def configure(self, more=""):
        write(self.user.config, f'[[rule]]\nname = "r"\nroot = "~/jobs"\nmatch = "*"\nolder_than = "7d"\n{more}')

    def worktree(self, name):
        return self.user.worktree(self.origin, self.folder / f"ca-sandbox-p-{name}")

    def clone(self, name):
        self.user.git("clone", "--template=", self.origin, self.folder / f"ca-sandbox-p-{name}")
        return self.folder / f"ca-sandbox-p-{name}"

    def sweep(self):
        backdate(self.folder, OLD)
        candidates = self.user.target("sweep", "--yes", *self.flags)["candidates"]
        return {item["path"].rsplit("-", 1)[1]: item for item in candidates}


@pytest.fixture(params=["sandbox", "rule"])
def place(request, user, agents):
    return Place(user, agents, request.param)


@pytest.mark.parametrize("make, work, found", [(make, *row) for make in ("worktree", "clone") for row in ANYWHERE]
                         + [("clone", *row) for row in IN_A_CLONE])
def test_unsaved_work_stays(user, place, make, work, found):
    busy, clean = getattr(place, make)("busy"), getattr(place, make)("clean")
    work(user, busy)
    write(clean / "ignored/cache")
    swept = place.sweep()
    assert swept["busy"]["reason"] == "unsaved-work" and found in swept["busy"]["message"]
    assert busy.exists() and not clean.exists()


def test_a_worktrees_commits_and_stash_are_the_repositorys(user, place):
    tree = place.worktree("a")
    commit(user, tree)
    stash(user, tree)
    assert place.sweep()["a"]["action"] == "delete" and tree.name not in user.git("worktree", "list")
    assert user.git("show", f"{tree.name}:new.c") == "new.c" and user.git("stash", "list")


def test_a_clone_whose_origin_has_gone_and_a_repository_with_its_checkout_elsewhere_stay(user, place):
    user.git("remote", "set-url", "origin", "../../gone", cwd=place.clone("only"))
    user.git("clone", "--separate-git-dir", place.folder / "ca-sandbox-p-apart", place.origin, user.home / "work")
    assert {item["reason"] for item in place.sweep().values()} == {"unsaved-work"}


def test_a_locked_worktree_stays(user, place):
    user.git("worktree", "lock", place.worktree("a"))
    assert place.sweep()["a"]["reason"] == "in-use"


def test_a_repository_that_cannot_be_read_stays(user, place):
    write(place.clone("index") / ".git/index", "garbage" * 99)
    head = place.clone("head") / ".git/HEAD"
    head.unlink()
    os.mkfifo(head)
    assert {item["reason"] for item in place.sweep().values()} == {"unreadable"}


def test_reading_a_repository_runs_nothing_and_writes_nothing(user, place):
    clone, ran = place.clone("a"), user.home / "ran"
    program = write(user.home / "program", f"#!/bin/sh\ntouch {ran}\ncat")
    program.chmod(0o755)
    for key in ("core.fsmonitor", "filter.x.clean", "core.hooksPath"):
        user.git("config", key, program, cwd=clone)
    write(clone / ".gitattributes", "* filter=x")
    modified(user, clone)
    before = snapshot(backdate(clone, OLD))
    assert user.reasons("plan", *place.flags)[clone.name] == "unsaved-work"
    assert snapshot(clone) == before and not ran.exists()


@pytest.mark.parametrize("way", ["Saving it:", "Or discarding it:"])
def test_why_gives_commands_that_save_or_discard_it(user, place, way):
    tree = place.worktree("a")
    modified(user, tree)
    untracked(user, tree)
    backdate(tree, OLD)
    assert "1 modified, 1 untracked" in user.run("plan", *place.flags).stdout
    lines = [line.strip() for line in user.run("why", tree, *place.flags).stdout.splitlines()]
    for command in lines[lines.index(way) + 1:][:2]:
        user.git(*shlex.split(command)[1:], env={"GIT_EDITOR": "echo saved >"})
    assert place.sweep()["a"]["action"] == "delete"


def test_a_rule_can_opt_out_but_not_of_a_lock(user, agents):
    place = Place(user, agents, "rule")
    place.configure('unsaved_work = "delete"')
    modified(user, place.worktree("dirty"))
    user.git("worktree", "lock", place.worktree("locked"))
    assert {name: item["action"] for name, item in place.sweep().items()} == {"dirty": "delete", "locked": "retain"}
    assert "dirty" not in user.git("worktree", "list")


def test_a_worktree_whose_repository_has_gone_is_doubtful_as_a_sandbox_and_stays_in_a_rule(user, agents):
    gone = user.home / "gone"
    sandbox, entry = (user.worktree(gone, path, OLD) for path in (user.temp / "ca-sandbox-q-1", user.home / "jobs/a"))
    shutil.rmtree(gone)
    place = Place(user, agents, "rule")
    (candidate,) = user.target("plan")["candidates"]
    assert (candidate["path"], candidate["waits"]) == (str(sandbox), True) and "has gone" in candidate["message"]
    assert user.reasons("plan", *place.flags) == {entry.name: "unsaved-work"}


def test_a_log_or_backup_that_the_project_tracks_stays(user, agents):
    files = [agents.backup(".gitkeep", OLD), agents.log("example.log", 2 * OLD)]
    user.git("add", "--force", *files, cwd=user.repository(user.project))
    agents.backup("old.tar", OLD)
    assert user.reasons("sweep", "--all", "--yes") == {".gitkeep": "tracked", "example.log": "tracked",
                                                       "old.tar": "backup-expired"}


@pytest.mark.parametrize("flags", [[], ["--undoable"]])
def test_a_copy_of_a_worktree_that_has_been_moved_leaves_its_registration(user, flags):
    write(user.config, '[[rule]]\nname = "r"\nroot = "~/cache"\nmatch = "*"\nolder_than = "7d"')
    original = user.worktree(user.project, user.home / "cache/original")
    copy = backdate(shutil.copytree(original, user.home / "cache/copy"), OLD)
    moved = original.rename(user.home / "moved")
    user.run("sweep", "--yes", "--rule", "r", *flags)
    assert not copy.exists() and user.git("status", "--short", "--branch", cwd=moved) == "## original\n"
