"""The command line takes what a person would type, and shows items as a person knows them."""

import json
import os
import pty
import subprocess

import pytest
from support.scratch import DAY, write
from support.store import Store


def test_a_repeated_selector_selects_them_all(user):
    roots = [Store(user.home / name).root for name in "ab"]
    write(user.config, "".join(f'[[rule]]\nname = "{root.name}"\nroot = "{root}"\nmatch = "*.log"\nolder_than = "1d"\n'
                               for root in roots))
    assert [target["name"] for target in user.data("plan", "--rule", "a", "--rule", "b")["targets"]] == ["a", "b"]
    targets = user.data("plan", "--root", roots[0], "--root", roots[1])["targets"]
    assert [target["root"] for target in targets] == [str(root) for root in roots]


@pytest.mark.parametrize("command", [("plan",), ("usage",), ("sweep", "--yes"), ("sweep", "--dry-run")])
def test_a_folder_is_an_argument(user, store, command):
    run = store.run(30 * DAY)
    assert user.target(*command, user.project, cwd="/")["root"] == str(user.project)
    assert run.exists() == ("--yes" not in command)


def test_gc_keeps_awas_durations_and_takes_its_global_flags(user, store):
    old, young = store.run(15 * DAY), store.run(13 * DAY)
    assert user.reasons("plan", "--older-than", "2w") == user.reasons("plan", "--older-than", "14d")
    user.run("gc", "--older-than", "2w", code=2)
    user.run("gc", "--older-than", "14d", "--strict", "--trust-mode", "strict")
    assert young.exists() and not old.exists()


def test_a_sweep_by_a_plans_id_deletes_only_what_that_showed(user, store):
    shown = store.run(30 * DAY)
    plan_id = user.data("plan")["plan_id"]
    unshown = store.run(40 * DAY)
    user.run("sweep", "--plan", plan_id)
    assert unshown.exists() and not shown.exists()


@pytest.mark.parametrize("answer, enrolled", [(b"n\n", 0), (b"y\n", 1)])
def test_on_a_terminal_add_asks_if_the_first_run_would_remove_something(user, store, answer, enrolled):
    write(user.config, 'schedule = "auto"')
    store.history(3)
    ours, theirs = pty.openpty()
    for end in (ours, theirs):
        user.cleanup.callback(os.close, end)
    os.write(ours, answer)
    client = user.start(*user.client("add", "--keep-last", "1"), stdin=theirs, stdout=subprocess.PIPE,
                        stderr=subprocess.STDOUT)
    assert b"[y/N]" in client.communicate(timeout=60)[0]
    assert len(user.data("status")["targets"]) == enrolled


def test_deleting_sessions_names_the_command_that_shrinks_the_database(user, agents):
    agents.session("old", 60 * DAY)
    assert "VACUUM" in user.run("sweep", "--yes", "--all").stdout


def test_items_are_shown_as_a_person_knows_them_within_80_columns(user, store, agents):
    old, _ = store.history(2)
    header = json.loads((old / "header.json").read_text())
    write(old / "header.json", json.dumps({**header, "message": "before the rewrite"}))
    agents.plan("tidy", "applied")
    user.worktree(user.project, user.temp / "ca-sandbox-tidy-1", 9 * DAY, branch="fix-it")
    plan, why = (user.run(*words, "--keep-last", "1").stdout for words in (("plan", "-v"), ("why", old.name)))
    user.run("sweep", "--yes", "--keep-last", "1")
    history = user.run("history", "-v").stdout
    for text in (plan, why, history):
        assert "before the rewrite" in text and str(user.home) not in text
    sandboxes = user.run("plan", "-v").stdout
    assert "plan tidy, branch fix-it" in sandboxes
    for text in (plan, why, history, user.run("policy").stdout, user.run("--help").stdout):
        lines = text.replace(str(user.top), "").splitlines()  # a path is never broken, and the scratch folder's is long
        assert [line for line in lines if len(line) > 80] == []


def test_a_run_is_shown_by_its_command(user, store):
    meta = store.run(30 * DAY) / "meta.json"
    write(meta, json.dumps({**json.loads(meta.read_text()), "key_input": {"command": {"argv": ["make", "check"]}}}))
    assert "make check" in user.run("plan", "-v").stdout
