"""The state database: migrations, and what happens when it or the daemon's lease is lost."""

import contextlib
import signal
import sqlite3

import pytest
from support.scratch import DAY, wait_until, write


def stored(user, script):
    database = user.state / "state.sqlite"
    database.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)
    return database


def enrolled(user):
    user.run("start")
    return [target["type"] for target in user.data("status")["targets"]]


@pytest.mark.parametrize("version", [1, 2])
def test_what_each_release_stored_opens_whole(user, source, version):
    stored(user, (source / f"tests/e2e/state-v{version}.sql").read_text())
    for flags in (["--ephemeral"], []):
        (sweep,) = user.data("history", *flags)["sweeps"]
        assert (sweep["summary"]["deleted"], sweep["summary"]["bytes_deleted"], sweep["records"][0]["kind"]) == (
            1, 4, "run")
    user.run("stop")
    user.run("start")
    status = user.data("status")
    agents, awa, rule = status["targets"]
    assert len(status.get("following", [])) == (version >= 2)
    assert (agents["flags"], rule["name"]) == ({"all": True}, "r")
    assert awa["flags"] == {"keep_last": 5, "older_than": "30d", "committed": True}
    assert awa["blocked"]["reason"] == "lock-active" and awa["swept_at"]


def test_pins_and_a_batch_in_their_first_format_are_honoured(user):
    root = user.home / "c"
    write(user.config, '[[rule]]\nname = "r"\nroot = "~/c"\nmatch = "*"\nolder_than = "1d"')
    write(root / "kept", age=9 * DAY)
    for name, text in {
        "pins": '{"kind":"entry","path":"kept","time":"2027-01-04T19:15:58.326Z"}\n',
        "undo-fec72b38bcba5a5e/456f50b91ec60b02": "waited",
        "undo-fec72b38bcba5a5e/items.jsonl":
            '{"slot":"456f50b91ec60b02","kind":"entry","reason":"entry-expired","path":"old",'
            '"time":"2026-12-26T19:15:58.258Z","disk_bytes":4096}\n',
        "undo-fec72b38bcba5a5e/sweep.json":
            '{"version":1,"sweep_id":"dd37d6d495","by":"schedule","type":"rule","root":"ROOT","name":"r","base":"",'
            '"time":"2027-01-04T19:15:58.347Z","until":"2127-01-11T19:15:58.347Z","is_closed":true,"count":1,'
            '"disk_bytes":4096,"bulk_count":0}\n'.replace("ROOT", str(root)),
    }.items():
        write(root / ".awagc" / name, text)
    (root / ".awagc").chmod(0o700)
    assert user.reasons("plan", "--rule", "r") == {"kept": "pinned"}
    user.run("undo", "--rule", "r")
    assert (root / "old").read_text() == "waited"


def test_a_schedule_that_version_1_had_only_in_the_environment_is_migrated(user, source):
    script = (source / "tests/e2e/state-v1.sql").read_text()
    stored(user, script.replace('"TZ":"UTC"', '"TZ":"UTC","CLEVERAGENTS_CLEANUP_SCHEDULE":"Auto"'))
    user.run("start")
    assert [target["schedule"] for target in user.data("status")["targets"]] == ["auto", "manual", "manual"]


def test_a_newer_state_is_refused_and_left_as_it_is(user):
    database = stored(user, "CREATE TABLE future (x); PRAGMA user_version = 99")
    before = database.read_bytes()
    assert "newer awagc" in user.run("history", code=5).stderr and database.read_bytes() == before


def test_an_enrolment_of_an_unknown_type_is_reported_and_left_alone(user, store, source):
    stored(user, (source / "tests/e2e/state-v1.sql").read_text().replace("rule:r", "comet:r").replace(
        '"type":"rule"', '"type":"comet"'))
    write(user.config, 'schedule = "auto"\ninterval = "1s"')
    user.run("add")
    blocker = wait_until(lambda: user.data("status")["targets"][-1]["blocked"])
    assert "does not know targets of type comet" in blocker["message"]
    assert user.data("plan", "--everywhere", code=5)["targets"][-1]["exit_code"] == 5
    user.run("stop")
    assert enrolled(user) == ["agents", "awa", "awa", "comet"]


def test_a_kind_that_the_record_does_not_know_is_not_swept_unasked(user, agents):
    log, backup = agents.log("a.log", 90 * DAY), agents.backup("b", 90 * DAY)
    user.run("add", "--all")
    user.run("stop")
    stored(user, "UPDATE enrolment SET enrolment = replace(enrolment, 'cleanup_log_retention_days', 'other')")
    write(user.config, 'schedule = "auto"\ninterval = "1s"')
    user.run("start")
    wait_until(lambda: user.data("history")["sweeps"])
    assert log.exists() and not backup.exists()
    user.run("add", "--all")
    wait_until(lambda: not log.exists())


@pytest.mark.parametrize("then", ["add --rule r", "remove --rule r", "stop"])
def test_a_deleted_state_is_written_anew(user, store, then):
    write(user.config, '[[rule]]\nname = "r"\nroot = "~/c"\nmatch = "*"\nolder_than = "1d"')
    user.run("add", "--root", user.project, "--rule", "r")
    (user.state / "state.sqlite").unlink()
    user.run(*then.split())
    user.run("stop")
    assert enrolled(user) == (["awa"] if "remove" in then else ["awa", "rule"])


@pytest.mark.parametrize("running", [False, True])
def test_a_damaged_state_is_set_aside_with_a_message(user, store, running):
    run = store.run(30 * DAY)
    user.run("add")
    if not running:
        user.run("stop")
    (user.state / "state.sqlite").write_text("damaged" * 999)
    user.run("gc", "--ephemeral")
    assert not run.exists()
    said = user.run("add").stderr + user.run("plan").stderr
    (aside,) = user.state.glob("state.sqlite.damaged-*")
    assert aside.read_text() == "damaged" * 999 and str(aside) in said
    assert str(aside) in user.data("status")["warnings"][0]
    user.run("stop")
    assert enrolled(user) == ["awa"]


def test_after_the_records_are_lost_a_sweep_by_hand_can_be_undone(user, store):
    run = store.run(30 * DAY)
    user.run("add", "--older-than", "90d")
    user.run("stop")
    (user.state / "state.sqlite").write_text("damaged" * 999)
    user.run("gc")
    user.run("undo")
    assert run.exists()


def test_a_private_daemon_applies_the_records_of_a_later_release(user, store):
    run = store.run(30 * DAY)
    user.run("add", "--older-than", "90d")
    user.run("stop")
    stored(user, "PRAGMA user_version = 99")
    user.run("gc", "--ephemeral")
    assert run.exists()


def test_a_deleted_lease_is_taken_again(user):
    daemon = user.daemon()
    (user.state / "daemon.lock").unlink()
    wait_until((user.state / "daemon.lock").exists)
    assert f"pid {daemon.pid}" in user.tool(user.programs / "awagcd", code=1).stderr and daemon.poll() is None


def test_a_daemon_whose_lease_another_has_taken_exits_with_the_reason(user):
    first = user.daemon()
    first.send_signal(signal.SIGSTOP)
    for name in ("daemon.lock", "awagc.sock"):
        (user.state / name).unlink()
    user.start(user.programs / "awagcd", "--socket", user.runtime / "other.sock")
    wait_until((user.runtime / "other.sock").exists)
    first.send_signal(signal.SIGCONT)
    assert first.wait(60) == 1 and "another awagcd" in (user.state / "awagcd.log").read_text()
