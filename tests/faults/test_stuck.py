"""One stuck target stops no other, and a person hears about it."""

import errno
import os
import sys
import time

import pytest
from support.remote import Remote
from support.scratch import DAY, wait_until, write
from support.store import Store

OLD = 60 * DAY


def blocked(user):
    return {os.path.basename(target["root"]): target["blocked"] for target in user.data("status")["targets"]}


@pytest.mark.as_root
@pytest.mark.parametrize("error", [None, errno.EIO])
def test_a_process_on_a_silent_or_failing_mount_has_no_effect(user, agents, error):
    Remote(user, user.top / "remote", error)
    enter = f"import os; os.chdir('{user.top}/remote'); print(flush=True); input()"
    user.start(sys.executable, "-c", enter, stdin=-1, stdout=-1).stdout.readline()
    sandbox = agents.sandbox("p-1", OLD)
    assert user.reasons("sweep", "--yes") == {sandbox.name: "sandbox-stale"}


@pytest.mark.as_root
def test_targets_on_a_silent_mount_are_stalled_and_the_others_run(user, store, events):
    stuck = [Store(user.home / f"remote/{number}") for number in range(12)]
    user.run("add", "--scan", user.home)
    remote = Remote(user, user.home / "remote")
    events.event("blocked", lambda event: event["target"]["blocked"]["stalled"])
    run = store.run(OLD)
    wait_until(lambda: not run.exists() and sum(map(bool, blocked(user).values())) == 12)
    assert "stalled since" in user.run("status").stdout and user.run("status", "--check", code=1)
    user.run("remove", stuck[0].root)
    assert user.data("plan", "--everywhere", code=1)["targets"][0]["exit_code"] == 0
    remote.unmount()
    events.event("unblocked")
    Remote(user, user.home / "remote")
    events.event("blocked", lambda event: event["target"]["blocked"]["stalled"])
    user.run("stop")
    user.run("status", code=3)


def test_a_fifo_for_a_journal_blocks_and_is_named(user, agents):
    agents.session("old", OLD)
    os.mkfifo(agents.path / "db.sqlite-journal")
    assert "db.sqlite-journal" in user.run("plan", "--all", code=5).stdout


def test_after_a_gap_of_over_a_week_the_first_run_only_plans(user, agents):
    write(user.config, 'schedule = "auto"')
    log = agents.log("today.log", 60)
    user.run("add", "--all")
    user.run("stop")
    user.daemon(env=user.clock("+400d"))
    wait_until(lambda: user.target("status")["reclaimable_count"] == 1)
    assert log.exists() and user.data("history")["sweeps"] == []


def test_a_clock_that_keeps_stepping_does_not_stop_the_schedule(user, store):
    write(user.config, 'schedule = "auto"\ninterval = "2s"')
    offset = write(user.top / "offset", "+0")
    user.daemon(env={**user.clock(None), "FAKETIME_TIMESTAMP_FILE": offset, "FAKETIME_NO_CACHE": 1})
    user.run("add")
    run, began = store.run(OLD), time.monotonic()

    def step_and_look():
        write(user.top / "next", f"+{int(time.monotonic() - began) * 100}").replace(offset)
        return not run.exists()

    wait_until(step_and_look)


def test_damage_is_an_event_a_log_line_an_exit_code_and_one_notification(user, store, events):
    store.history(2)
    user.run("add")
    user.run("status", "--check")
    store.blob_path("shared").unlink()
    assert events.event("blocked")["target"]["blocked"]["reason"] == "checkpoint-corrupt"
    user.run("status", "--check", code=5)
    user.run("status")
    assert "awa checkpoint" in wait_until(user.notifications)[0]
    user.run("stop")
    events = user.connect()
    events.call("subscribe")
    events.event("planned")
    store.blob("shared")
    events.event("unblocked")
    log = (user.state / "awagcd.log").read_text()
    assert len(user.notifications()) == 1 and "blocked: checkpoint-corrupt" in log and "no longer blocked" in log


def test_a_writer_is_reported_only_once_it_has_blocked_for_a_day(user, store, events):
    store.lock()
    user.run("add")
    events.event("planned")
    user.run("stop")
    assert user.notifications() == []
    user.daemon(env=user.clock("+25h"))
    assert "is not being swept" in wait_until(user.notifications)[0]


def test_an_invalid_config_is_reported_by_the_notifier_that_it_names(user, store):
    program = write(user.home / "tell", f'#!/bin/sh\nprintf "%s|" "$@" > {user.home}/told; exec sleep 9')
    program.chmod(0o755)
    user.run("add")
    write(user.config, f'notify = ["{program}", "$first"]\nintervall = "1s"')
    user.run("status", "--check", code=4)
    told = wait_until(lambda: (user.home / "told").exists() and (user.home / "told").read_text())
    assert told.startswith("$first|awagc: ") and told.count("|") == 2 and "config.toml:2" in told
    write(user.config, 'schedule = "auto"\ninterval = "1s"')
    run = store.run(OLD)
    wait_until(lambda: not run.exists())  # while the notifier hangs
    assert user.notifications() == []


def test_an_empty_list_turns_notifications_off(user, store):
    write(user.config, 'schedule = "auto"\ninterval = "1s"\nnotify = []')
    store.configure("[gc]\nkeep_last_checkpoints = 500")
    user.run("add")
    (user.project / "awa.toml").unlink()
    wait_until(lambda: "telling the user" in (user.state / "awagcd.log").read_text())
    assert blocked(user)["project"]["reason"] == "policy-tightened" and user.notifications() == []


def test_a_path_outside_any_project_is_exit_3_as_json_too(user):
    user.run("start")
    assert user.data("status", user.home, code=3)["targets"] == []


def test_trash_lies_where_awa_does_not_look_and_old_trash_is_still_freed(user, store, faults):
    store.run(OLD)
    write(store.path / "store/tmp/.awagc-trash-0123456789abcdef/0/file")
    user.run("gc", "--ephemeral", env=faults.env("mutating", 1, "kill", store.path / "store/tmp"), code=1)
    assert os.listdir(store.path / "store/tmp") == [".awagc-trash-0123456789abcdef"]
    user.run("gc")
    assert not list(store.path.rglob(".awagc*"))
