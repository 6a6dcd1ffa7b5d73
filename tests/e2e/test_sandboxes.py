"""What keeps a sandbox, and how one is removed."""

import fcntl
import os
import shutil


import pytest
from support.agents import Agents
from support.scratch import DAY, NOBODY, backdate, children, listing, write
from support.store import Store

OLD = 30 * DAY


def purge(user, **options):
    return user.reasons("cleanup", "purge", "--yes", **options)


def worktree(user, repository, suffix):
    return user.worktree(repository, user.temp / f"ca-sandbox-{suffix}", OLD, branch=suffix)


def test_the_newest_thing_inside_gives_the_age(user, agents):
    edited, idle = agents.sandbox("a-1", OLD), agents.sandbox("b-1", OLD, prefix="ca-cow-sandbox-")
    other = backdate(write(user.temp / "unrelated/file").parent, OLD)
    os.utime(edited / "src/deep/main.py")
    assert purge(user) == {edited.name: "sandbox-too-recent", idle.name: "sandbox-stale"}
    assert children(user.temp) == {edited, other}


@pytest.mark.parametrize("state, stays", [("queued", True), ("processing", True), ("complete", True), ("new", True),
                                          (None, True), ("applied", False), ("cancelled", False), ("errored", False),
                                          ("constrained", False)])
def test_only_four_states_are_finished(user, agents, state, stays):
    agents.plan("01HZX-old", state)
    sandbox = agents.sandbox("01hzx-OLD-r4nd", OLD)
    assert purge(user) == {sandbox.name: "sandbox-plan-active" if stays else "sandbox-stale"}
    assert sandbox.exists() == stays


def test_a_plans_own_list_protects(user, agents):
    sandbox = agents.sandbox("unrelated-name", OLD)
    agents.plan("p", "queued", [sandbox])
    assert purge(user) == {sandbox.name: "sandbox-plan-active"}


def test_the_home_enrolled_and_repository_databases_are_asked(user, agents):
    Agents(user.home, user.temp).plan("home", "queued")
    Agents(user.home / "enrolled", user.temp).plan("enrolled", "queued")
    Agents(user.home / "repository", user.temp).plan("repository", "queued")
    user.run("add", user.home / "enrolled")
    sandboxes = [agents.sandbox("home-1", OLD), agents.sandbox("enrolled-1", OLD),
                 worktree(user, user.home / "repository", "repository-1")]
    assert purge(user) == {sandbox.name: "other-project" for sandbox in sandboxes}
    for root, sandbox in zip(("", "enrolled", "repository"), sandboxes):
        assert purge(user, cwd=user.home / root)[sandbox.name] == "sandbox-plan-active"


def test_an_unreadable_database_keeps_all_that_no_other_shows_finished(user, agents):
    write(user.home / ".cleveragents/db.sqlite", "not a database" * 100)
    agents.plan("done", "applied")
    done, unknown = agents.sandbox("done-1", OLD), agents.sandbox("other-1", OLD)
    assert purge(user) == {done.name: "sandbox-stale", unknown.name: "sandbox-plan-unknown"}


@pytest.mark.parametrize("flags", [[], ["--keep-last", "20"]])
@pytest.mark.parametrize("gone, reason", [("disk", "sandbox-plan-unknown"), ("disk/app", "sandbox-stale")])
def test_an_enrolled_project_may_have_plans_if_it_is_out_of_reach_but_not_if_deleted(user, agents, flags, gone, reason):
    write(user.home / "disk/neighbour")
    user.run("add", *flags, Store(Agents(user.home / "disk/app", user.temp).root).root)
    shutil.rmtree(user.home / gone)
    (user.home / "disk").mkdir(exist_ok=True)  # a mount point is left empty
    sandbox = agents.sandbox("p-1", OLD)
    assert purge(user) == {sandbox.name: reason}


def test_a_process_inside_or_an_open_file_keeps_it(user, agents):
    sat_in, opened = agents.sandbox("a-1", OLD), agents.sandbox("b-1", OLD)
    sitter = user.start("sleep", "600", cwd=sat_in / "src")
    with open(opened / "src/deep/main.py"):
        assert purge(user) == {sat_in.name: "in-use", opened.name: "in-use"}
    assert f"sleep (pid {sitter.pid})" in user.run("cleanup", "scan").stdout


def test_removal_drops_one_registration_and_no_branch(user, agents):
    gone, locked, missing = (worktree(user, user.project, name) for name in ("gone-1", "locked-1", "missing-1"))
    user.git("worktree", "lock", locked)
    shutil.rmtree(missing)
    assert purge(user) == {gone.name: "sandbox-stale", locked.name: "in-use"}
    assert {path.name for path in (user.project / ".git/worktrees").iterdir()} == {locked.name, missing.name}
    user.git("checkout", "gone-1")


def test_a_copy_of_a_worktree_takes_no_registration_with_it(user, agents):
    live = worktree(user, user.project, "live-1")
    copy = backdate(shutil.copytree(live, user.temp / "ca-sandbox-copy-1"), OLD)
    os.utime(live)
    assert purge(user)[copy.name] == "sandbox-stale"
    assert user.git("status", cwd=live)


def test_a_symlink_is_reported_and_none_is_followed(user, agents):
    outside = backdate(write(user.home / "outside/file").parent, OLD)
    (user.temp / "ca-sandbox-link-1").symlink_to(outside)
    sandbox = agents.sandbox("p-1", OLD)
    (sandbox / "link").symlink_to(outside)
    backdate(user.temp, OLD)
    assert purge(user) == {"ca-sandbox-link-1": "unreadable", sandbox.name: "sandbox-stale"}
    assert listing(outside) == {"file"}


def test_read_only_folders_go_and_unreadable_ones_stay(user, agents):
    read_only, unreadable = agents.sandbox("a-1", OLD), agents.sandbox("b-1", OLD)
    user.become_ordinary()
    for folder in (read_only / "src/deep", read_only / "src", read_only):
        folder.chmod(0o555)
    (unreadable / "src").chmod(0)
    assert purge(user) == {read_only.name: "sandbox-stale", unreadable.name: "unreadable"}
    assert children(user.temp) == {unreadable}


@pytest.mark.as_root
def test_another_users_sandbox_stays(user, agents):
    sandbox = agents.sandbox("p-1", OLD)
    os.chown(sandbox, NOBODY, NOBODY)
    assert purge(user) == {sandbox.name: "foreign-owner"}


@pytest.mark.as_root
def test_a_bind_mount_inside_keeps_it(user, agents, mount):
    sandbox, outside = agents.sandbox("p-1", OLD), backdate(write(user.home / "outside/file").parent, OLD)
    mount("--bind", outside, sandbox / "src/deep")
    assert purge(user) == {sandbox.name: "mount-point"} and listing(outside) == {"file"}


def test_a_lock_on_the_temp_folder_holds_nothing_up(user, agents):
    sandbox = agents.sandbox("p-1", OLD)
    lock = os.open(user.temp, os.O_RDONLY)
    user.cleanup.callback(os.close, lock)
    fcntl.flock(lock, fcntl.LOCK_EX)
    assert purge(user) == {sandbox.name: "sandbox-stale"} and not sandbox.exists()
