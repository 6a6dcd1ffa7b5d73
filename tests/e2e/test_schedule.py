"""Enrolment, scheduled sweeps, status and history."""

import shutil
import signal
import subprocess

import pytest
from support.scratch import DAY, children, wait_until, write
from support.store import Store


def scheduled_plan(events):
    return events.event("planned")["target"]


def test_enrolled_projects_are_swept_and_remembered(user, events):
    stores = [Store(user.home / name) for name in ("src/one", "src/deep/two", "three")]
    runs = [store.run(30 * DAY) for store in stores]
    user.run("plan", cwd=stores[2].root)
    assert "Enrolled 2 targets: the schedule sweeps them" in user.run("add", "--scan", user.home / "src").stdout
    enrolled = {str(store.root) for store in stores[:2]}
    assert {events.event("swept")["target"]["root"] for _ in range(2)} == enrolled
    assert [run.exists() for run in runs] == [False, False, True]

    user.run("stop")
    sweeps = user.data("history")["sweeps"]
    assert {(row["by"], row["records"][0]["id"]) for row in sweeps} == {("schedule", run.name) for run in runs[:2]}
    assert {target["root"] for target in user.data("status")["targets"] if target["swept_at"]} == enrolled
    user.run("remove", cwd=stores[0].root)
    user.run("stop")
    assert user.target("plan", "--everywhere")["root"] == str(stores[1].root)


def test_a_sweep_that_ends_as_the_daemon_stops_is_remembered(user, store, faults):
    run = store.run(30 * DAY)
    user.run("add")
    user.run("stop")
    write(user.config, 'schedule = "auto"\ninterval = "1s"\n')
    user.run("start", env=faults.pause(1, user.state / "state.sqlite"))
    faults.wait_for_pause()
    user.connect().call("stop")
    faults.resume()
    user.run("stop")
    user.config.unlink()  # so that no later sweep can stand in for this one
    user.run("start")
    assert user.target("status")["swept_at"] and not run.exists()


@pytest.mark.parametrize("config, flag, variable, schedule", [
    ("", None, None, "manual"), ("auto", None, None, "auto"), ("", "auto", None, "auto"), ("", None, "auto", "auto"),
    ("manual", "auto", "auto", "manual"), ("auto", "manual", "auto", "manual"), ("auto", "auto", "manual", "manual")])
def test_an_explicit_manual_wins(user, agents, config, flag, variable, schedule):
    write(user.config, 'interval = "1s"\n' + (config and f'schedule = "{config}"'))
    user.daemon(*(["--schedule", flag] if flag else []))
    log, subscriber = agents.log("a.log", 90 * DAY), user.connect()
    subscriber.call("subscribe")
    assert user.target("add", "--all", env={"CLEVERAGENTS_CLEANUP_SCHEDULE": variable})["schedule"] == schedule
    scheduled_plan(subscriber)
    assert log.exists() == (schedule == "manual")


def test_a_shorter_policy_stops_the_schedule_until_it_is_added_again(user, store, events):
    config, run = store.configure('[gc]\nkeep_runs_for = "90d"'), store.run(30 * DAY)
    user.run("add")
    config.unlink()
    blocked = events.event("planned", lambda event: event["target"]["blocked"])["target"]["blocked"]
    assert blocked["reason"] == "policy-tightened" and "was 90d" in blocked["message"]
    assert user.reasons("sweep", "--yes", code=5)["project"] == "policy-tightened"
    assert scheduled_plan(events)["blocked"]["since"] == blocked["since"] and run.exists()
    assert "blocked since" in user.run("status").stdout
    user.run("add")
    assert events.event("swept")["target"]["blocked"] is None and not run.exists()


def test_recorded_flags_apply_and_a_run_with_nothing_to_do_takes_no_lease(user, store, events):
    store.configure("[gc]\nkeep_last_checkpoints = 1")
    checkpoints = store.history(3)
    user.run("add", "--keep-last", "3")
    assert scheduled_plan(events)["swept_at"] and all(path.exists() for path in checkpoints)
    assert not (store.path / "locks/gc.lock").exists()


def test_the_schedule_waits_five_times_the_limit_for_a_doubtful_sandbox(user, agents, events):
    agents.plan("resumable", "errored")
    agents.plan("done", "applied")
    staying = [agents.sandbox("ownerless-1", 9 * DAY), agents.sandbox("resumable-1", 9 * DAY)]
    agents.sandbox("abandoned-1", 11 * DAY)
    agents.sandbox("done-1", 3 * DAY)
    assert "the schedule waits five times the limit" in user.run("add", "-v").stdout
    events.event("swept")
    assert children(user.temp) == set(staying)


def test_the_schedule_honours_a_young_lock_and_tries_again(user, store, events):
    dead = user.start("true")
    dead.wait()
    run, lock = store.run(30 * DAY), store.lock(dead.pid)
    user.run("add")
    assert scheduled_plan(events)["blocked"]["reason"] == "lock-active" and run.exists()
    lock.unlink()
    assert events.event("swept")["summary"]["deleted"] == 1


def test_an_impatient_store_and_a_vanished_one_are_reported_and_stay_enrolled(user, store, events):
    store.configure('[locks]\ntimeout = "0s"')
    run = store.run(30 * DAY)
    user.run("add")
    assert "locks.timeout" in events.event("blocked")["target"]["blocked"]["message"] and run.exists()
    shutil.rmtree(user.project)
    events.event("blocked", lambda event: "no .awa" in event["target"]["blocked"]["message"])
    user.run("remove", user.project, cwd="/")
    assert user.data("status", cwd="/")["targets"] == []


def test_an_invalid_config_pauses_the_schedule_until_it_is_mended(user, store):
    daemon, subscriber = user.daemon(), user.connect()
    run = store.run(30 * DAY)
    user.run("add")
    subscriber.call("subscribe")
    write(user.config, 'schedule = "auto"\ninterval = "1s"\nintervall = 1')
    daemon.send_signal(signal.SIGHUP)
    assert f"{user.config}:3" in subscriber.event("config")["config_error"] == user.data("status")["config_error"]
    user.run("sweep", "--yes", code=4)
    assert run.exists()
    write(user.config, 'schedule = "auto"\ninterval = "1s"')
    assert subscriber.event("swept")["by"] == "schedule"


def test_status_of_a_path_answers_for_its_project_and_enrols_nothing(user, store):
    store.run(30 * DAY)
    user.run("start")
    target = user.target("status", user.project / "src/main.c")
    assert (target["enrolled"], target["reclaimable_count"]) == (False, 1) and target["planned_at"]
    assert user.data("status")["targets"] == []


def test_watch_prints_events(user, store):
    watcher = user.start(user.programs / "awagc-client", "watch", stdout=subprocess.PIPE, text=True)
    assert "awagcd" in watcher.stdout.readline()
    store.run(30 * DAY)
    user.run("gc")
    assert "deleted 1 item," in wait_until(lambda: "swept" in (line := watcher.stdout.readline()) and line)
