"""A sandbox has one owner, and is judged once, by that owner's settings."""

import contextlib
import os
import sqlite3

import pytest
from support.agents import Agents
from support.scratch import DAY, backdate, wait_until, write

OLD = 30 * DAY
LIMIT = "CLEVERAGENTS_CLEANUP_SANDBOX_MAX_AGE_HOURS"


def test_five_projects_count_one_sandbox_once(user):
    projects = [Agents(user.home / f"src/{number}", user.temp) for number in range(5)]
    projects[3].plan("p", "applied")
    for name in ("p-1", "ownerless-1"):
        backdate(write(projects[0].sandbox(name, OLD) / "big", os.urandom(1 << 20)).parent, OLD)
    usage = user.data("usage", "--scan", user.home / "src")
    assert 2 << 20 <= usage["reclaimable_disk_bytes"] == usage["disk_bytes"] < 3 << 20


def test_the_owners_limit_applies(user, agents):
    other = Agents(user.home / "other", user.temp)
    other.plan("theirs", "applied")
    user.run("add", other.root, env={LIMIT: 24 * 60})
    sandbox = agents.sandbox("theirs-1", OLD)
    assert user.reasons("sweep", "--yes", env={LIMIT: 1}) == {sandbox.name: "other-project"}
    assert user.reasons("sweep", "--yes", "--everywhere") == {sandbox.name: "sandbox-too-recent"}


@pytest.mark.parametrize("shape", ["subfolder", "linked worktree", "submodule"])
def test_a_worktree_is_collected_only_from_its_repository(user, agents, shape):
    repository = user.repository(user.home / "repository")
    if shape == "submodule":
        user.git("-c", "protocol.file.allow=always", "submodule", "add", user.repository(user.home / "lib"), "lib",
                 cwd=repository)
        root = repository = repository / "lib"
    else:
        root = repository / "a/b" if shape == "subfolder" else user.worktree(repository, user.home / "linked")
    Agents(root, user.temp)
    sandbox = user.worktree(repository, user.temp / "ca-sandbox-p-1", OLD)
    assert user.reasons("sweep", "--yes") == {sandbox.name: "other-project"}
    assert user.reasons("sweep", "--yes", cwd=root) == {sandbox.name: "sandbox-stale"}


def test_another_project_in_the_repository_is_asked_although_it_is_not_enrolled(user, agents):
    Agents(user.project / "packages/b", user.temp).plan("p", "processing")
    sandbox = user.worktree(user.project, user.temp / "ca-sandbox-p-1", OLD)
    assert user.reasons("sweep", "--yes") == {sandbox.name: "other-project"}


@pytest.mark.parametrize("state, doubt", [(None, "no database knows"), ("errored", "can be resumed"),
                                          ("constrained", "can be resumed"), ("applied", None)])
def test_by_hand_a_doubtful_sandbox_goes_at_the_limit_into_the_undo_window(user, agents, state, doubt):
    agents.plan("p" if state else "other", state or "applied")
    agents.sandbox("p-1", 3 * DAY)
    (sandbox,) = user.target("sweep", "--yes")["candidates"]
    assert sandbox["reason"] == "sandbox-stale" and (doubt or "nothing in it changed") in sandbox["message"]
    assert user.data("undo", "--list")["count"] == (1 if doubt else 0)


def test_a_database_without_a_known_table_of_plans_is_unknown(user, agents):
    with contextlib.closing(sqlite3.connect(agents.database)) as database:
        database.execute("CREATE TABLE v9_plans (id TEXT)")
    assert user.reasons("sweep", "--yes") == {} and agents.sandbox("p-1", OLD)
    assert user.reasons("sweep", "--yes") == {"ca-sandbox-p-1": "sandbox-plan-unknown"}


def test_the_data_folder_variable_does_not_move_the_database(user, agents):
    agents.plan("p", "processing")
    sandbox = agents.sandbox("p-1", OLD)
    moved = {"CLEVERAGENTS_DATA_DIR": write(user.home / "data/keep").parent}
    assert user.reasons("sweep", "--yes", env=moved) == {sandbox.name: "sandbox-plan-active"}


@pytest.mark.parametrize("file, variable", [('[sandbox]\ncleanup = "manual"', {}),
                                            ("", {"CLEVERAGENTS_SANDBOX_CLEANUP": "manual"}),
                                            ("", {"CLEVERAGENTS_CLEANUP_SCHEDULE": "manual"})])
def test_manual_keeps_every_projects_schedule_off_its_sandboxes(user, agents, events, file, variable):
    write(user.project / "config.local.toml", file)
    other = Agents(user.home / "other", user.temp)
    agents.plan("ours", "applied")
    other.plan("theirs", "applied")
    ours, theirs = agents.sandbox("ours-1", OLD), agents.sandbox("theirs-1", OLD)
    user.run("add", env=variable)
    user.run("add", other.root)
    wait_until(lambda: not theirs.exists())
    events.event("planned", lambda event: event["target"]["root"] == str(user.project))
    assert ours.exists()
    user.run("sweep", "--yes")
    assert not ours.exists()


@pytest.mark.parametrize("variable", ["CLEVERAGENTS_DATABASE_URL", "CLEVERAGENTS_DATA_DIR"])
def test_a_recorded_database_is_asked_from_a_shell_without_its_variable(user, agents, variable):
    elsewhere = Agents(user.top / "disk/data", user.temp)
    elsewhere.plan("live", "processing")
    sandbox = agents.sandbox("live-1", OLD)
    user.run("add", env={variable: f"sqlite:///{elsewhere.database}" if "URL" in variable else elsewhere.path})
    assert user.reasons("sweep", "--yes") == {sandbox.name: "sandbox-plan-active"}
    (user.top / "disk").rename(user.top / "unmounted")
    assert user.reasons("sweep", "--yes") == {sandbox.name: "sandbox-plan-unknown"}


def test_a_session_stays_while_its_plan_may_be_on_an_unmounted_disk(user, agents):
    other = Agents(user.top / "disk/other", user.temp)
    other.plan("live", "processing")
    agents.session("s", 60 * DAY, plans=["live"])
    user.run("add", other.root)
    (user.top / "disk").rename(user.top / "unmounted")
    assert user.reasons("sweep", "--all", "--yes") == {"s": "unreadable"}


def test_a_copied_database_does_not_speak_for_a_worktrees_own_project(user, agents):
    original = Agents(user.repository(user.home / "original"), user.temp)
    original.plan("p", "processing")
    agents.plan("p", "cancelled")
    sandbox = user.worktree(original.root, user.temp / "ca-sandbox-p-1", OLD)
    assert user.reasons("sweep", "--yes") == {sandbox.name: "other-project"}


@pytest.mark.parametrize("form", ["{%s}", "%s:main", "%s\t/x", "%s|/x", "(%s)", "%s\r\n"])
def test_a_plans_list_of_sandboxes_may_have_any_form(user, agents, form):
    sandbox = agents.sandbox("x1", OLD)
    agents.sql("INSERT INTO v3_plans VALUES ('plan', 'e', 'processing', ?)", form % sandbox)
    assert user.reasons("plan") == {sandbox.name: "sandbox-plan-active"}
