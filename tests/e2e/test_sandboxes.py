"""What keeps a sandbox, and how one is removed."""

import fcntl
import os
import shutil
import subprocess

import pytest
from support.agents import Agents
from support.scratch import DAY, NOBODY, backdate, listing, write
from support.store import Store

OLD = 30 * DAY


def purge(user, **options):
    return user.reasons("cleanup", "purge", "--yes", **options)


def worktree(user, repository, suffix):
    if not (repository / ".git").exists():
        user.git("init", repository)
        user.git("commit", "--allow-empty", "-m", "start", cwd=repository)
    sandbox = user.temp / f"ca-sandbox-{suffix}"
    user.git("worktree", "add", "-b", suffix, sandbox, cwd=repository)
    return backdate(sandbox, OLD)


def test_the_newest_thing_inside_gives_the_age(user, agents):
    edited, idle = agents.sandbox("a-1", OLD), agents.sandbox("b-1", OLD, prefix="ca-cow-sandbox-")
    other = backdate(write(user.temp / "unrelated/file").parent, OLD)
    os.utime(edited / "src/deep/main.py")
    assert purge(user) == {edited.name: "sandbox-too-recent", idle.name: "sandbox-stale"}
    assert set(user.temp.iterdir()) == {edited, other}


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
    assert purge(user) == {sandbox.name: "sandbox-plan-active" for sandbox in sandboxes}


def test_an_unreadable_database_keeps_all_that_no_other_shows_finished(user, agents):
    write(user.home / ".cleveragents/db.sqlite", "not a database" * 100)
    agents.plan("done", "applied")
    done, unknown = agents.sandbox("done-1", OLD), agents.sandbox("other-1", OLD)
    assert purge(user) == {done.name: "sandbox-stale", unknown.name: "sandbox-plan-unknown"}


def test_an_enrolled_project_that_has_vanished_may_have_plans(user, agents):
    user.run("add", Agents(user.home / "usb", user.temp).root)
    shutil.rmtree(user.home / "usb")
    sandbox = agents.sandbox("p-1", OLD)
    assert purge(user) == {sandbox.name: "sandbox-plan-unknown"}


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


def test_a_forged_git_file_drops_no_other_registration(user, agents):
    live = worktree(user, user.project, "live-1")
    forged = agents.sandbox("forged-1", OLD)
    shutil.copy2(live / ".git", forged)
    backdate(forged, OLD)
    os.utime(live)
    assert purge(user)[forged.name] == "sandbox-stale"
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
    assert list(user.temp.iterdir()) == [unreadable]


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


def test_sweeps_of_one_temp_directory_take_turns(user, agents):
    sandbox = agents.sandbox("p-1", OLD)
    turn = os.open(user.temp, os.O_RDONLY)
    fcntl.flock(turn, fcntl.LOCK_EX)
    client = user.start(user.programs / "awagc-client", "cleanup", "purge", "-y", stdout=subprocess.DEVNULL)
    with pytest.raises(subprocess.TimeoutExpired):
        client.wait(1)
    assert sandbox.exists()
    os.close(turn)
    assert client.wait() == 0 and not sandbox.exists()


def test_a_vanished_project_enrolled_for_its_awa_store_alone_may_have_plans(user, agents):
    user.run("add", "--keep-last", "20", Store(Agents(user.home / "usb", user.temp).root).root)
    (user.home / "usb").rename(user.home / "away")
    sandbox = agents.sandbox("p-1", OLD)
    assert purge(user) == {sandbox.name: "sandbox-plan-unknown"}
