"""The schedule never works under a shorter policy than a person has seen."""

import time

import pytest
from support.agents import Agents
from support.scratch import DAY, write
from support.store import Store


def blocked(events):
    return events.event("planned", lambda event: event["target"]["blocked"])["target"]["blocked"]


def keep_last(user):
    return user.target("policy", "--everywhere")["settings"][0]["value"]


def test_a_limit_that_grew_after_enrolment_may_not_shrink_back(user, store, events):
    store.configure("[gc]\nkeep_last_checkpoints = 2")
    user.run("add")
    store.configure("[gc]\nkeep_last_checkpoints = 50")
    user.run("sweep", "--yes")
    checkpoints = store.history(5)
    store.configure("[gc]\nkeep_last_checkpoints = 2")
    assert "was 50" in blocked(events)["message"] and all(path.exists() for path in checkpoints)


@pytest.mark.parametrize("command, lasting", [("sweep --yes", "log-too-recent"), ("plan", "log-expired")])
def test_a_longer_retention_updates_the_record_in_a_sweep_but_not_in_a_plan(user, agents, command, lasting):
    agents.log("a.log", 40 * DAY)
    user.run("add", "--all")
    for days, reason in ((1, "log-expired"), (60, lasting), (1, lasting)):
        user.run(*command.split(), env={"CLEVERAGENTS_LOG_RETENTION_DAYS": days})
        assert user.reasons("plan", "--everywhere") == {"a.log": reason}


def test_a_sweep_by_hand_leaves_a_schedule_that_keeps_less_running(user, store, events):
    user.run("add", "--keep-last", "2")
    user.run("gc")
    checkpoints = store.history(4)
    events.event("swept", lambda event: event["by"] == "schedule")
    assert [path.exists() for path in checkpoints[-2:]] == [True, True] and not checkpoints[0].exists()


def test_a_sweeps_variable_does_not_displace_a_longer_limit_in_a_file(user, agents):
    agents.log("a.log", 90 * DAY)
    user.run("add", "--all")
    write(user.config, "[agents]\ncleanup_log_retention_days = 200")
    user.run("sweep", "--yes", env={"CLEVERAGENTS_LOG_RETENTION_DAYS": 60})
    assert user.reasons("plan", "--everywhere") == {"a.log": "log-too-recent"}


def test_adding_again_keeps_a_flag_only_if_it_protects(user, store):
    user.run("add", "--keep-last", "500")
    user.run("add")
    assert user.data("add", "--scan", "--keep-last", "1")["already_enrolled"] == 1
    assert keep_last(user) == "500" and "enrolled with --keep-last 500" in user.run("status").stdout
    assert "now keeps less" in user.run("add", "--keep-last", "1").stdout
    user.run("add")
    assert keep_last(user) == "100"


def test_one_projects_schedule_honours_anothers_sandbox_limit(user, agents, events):
    other = Agents(user.home / "other", user.temp)
    other.plan("theirs", "applied")
    agents.plan("ours", "applied")
    user.run("add", other.root, env={"CLEVERAGENTS_CLEANUP_SANDBOX_MAX_AGE_HOURS": "never"})
    theirs, ours = agents.sandbox("theirs-1", 3 * DAY), agents.sandbox("ours-1", 3 * DAY)
    user.run("add")
    events.event("swept")
    assert theirs.exists() and not ours.exists()


def test_a_symlink_in_place_of_an_enrolled_project_is_not_followed(user, events):
    enrolled, other = Store(user.home / "enrolled"), Store(user.home / "other")
    run = other.run(30 * DAY)
    user.run("add", enrolled.root)
    enrolled.root.rename(user.home / "moved")
    enrolled.root.symlink_to("other")
    events.event("blocked", lambda event: "now leads to" in event["target"]["blocked"]["message"])
    assert run.exists()


def test_every_command_applies_and_shows_the_recorded_flags_that_protect(user, store):
    store.configure("[gc]\nkeep_last_checkpoints = 1")
    checkpoints = store.history(4)
    user.run("add", "--keep-last", "3")
    assert user.target("plan")["summary"]["planned_delete"] == 2  # one checkpoint, and its blob
    assert "as enrolled" in user.run("policy").stdout and "as enrolled" in user.run("why", checkpoints[1].name).stdout
    for command in ("sweep --yes", "gc"):
        user.run(*command.split())
        assert [path.exists() for path in checkpoints] == [False, True, True, True]
    user.run("gc", "--keep-last", "2")
    assert not checkpoints[1].exists() and keep_last(user) == "3"


def test_cleanup_status_shows_the_schedule_and_limits_that_are_in_force(user, agents):
    write(user.config, 'schedule = "auto"')

    def shown():
        return " ".join(user.run("cleanup", "status").stdout.split())

    assert "Schedule: manual" in shown()
    user.run("add", env={"CLEVERAGENTS_LOG_RETENTION_DAYS": 90})
    assert "Schedule: auto" in shown() and "Log retention: 90 days" in shown()


@pytest.mark.linux
def test_switching_to_manual_stops_a_scheduled_sweep(user, store, faults):
    store.configure("[gc]\nkeep_last_checkpoints = 1")
    checkpoints = store.history(20)
    write(user.config, 'schedule = "auto"\ninterval = "1s"')
    user.run("start", env=faults.pause(3, store.path / "checkpoints"))
    events = user.connect()
    events.call("subscribe")
    user.run("add")
    faults.wait_for_pause()
    write(user.config, 'schedule = "manual"\ninterval = "1s"')
    events.event("config")
    time.sleep(0.5)  # the schedule looks at its runs twenty times a second
    faults.resume()
    events.event("swept")
    assert user.data("history")["sweeps"][0]["stopped"] == "cancelled"
    assert sum(path.exists() for path in checkpoints) > 1
    store.check_whole()


def test_a_plan_says_when_the_schedule_keeps_less(user, store):
    user.run("add", "--keep-last", "1")
    assert "enrolled with gc.keep_last_checkpoints = 1" in user.run("plan").stdout
    assert "warning" not in user.run("plan", "--everywhere").stdout


def test_a_sweep_without_a_recorded_variable_that_keeps_less_drops_it(user, agents):
    user.run("add", env={"CLEVERAGENTS_CHECKPOINT_MAX": 2})
    write(user.project / "config.local.toml", "[sandbox.checkpoint]\nmax-per-plan = 200")
    user.run("sweep", "--yes")
    agents.checkpoints("p", 10)
    assert user.target("plan", "--everywhere")["summary"]["planned_delete"] == 0


def test_the_schedule_stops_when_another_database_comes_into_use(user, events):
    data = Agents(user.home / "data", user.temp)
    data.session("young", DAY)
    (user.project / ".cleveragents").mkdir()
    user.run("add", "--all", env={"CLEVERAGENTS_DATA_DIR": data.path})
    Agents(user.project, user.temp).plan("p", "applied")
    assert "database is" in blocked(events)["message"]
