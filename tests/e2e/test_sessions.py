"""Sessions in CleverAgents' database."""

import contextlib
import os
import sqlite3

import pytest
from support.scratch import DAY, HOUR, listing, write
from support.store import timestamp

OLD = 60 * DAY


def purge(user, **options):
    return user.reasons("cleanup", "purge", "--all", "--yes", **options)


@pytest.mark.parametrize("indexed", [False, True])
def test_inactive_sessions_go_with_their_messages(user, agents, indexed):
    if indexed:
        agents.sql("CREATE INDEX by_session ON session_messages (session_id)")
    agents.plan("Live", "complete")
    agents.plan("done", "applied")
    agents.session("old", OLD, plans=["done"])
    agents.session("young", DAY)
    agents.session("linked", OLD, plans=["done", "live"])
    agents.session("undated", updated="yesterday")
    assert purge(user) == {"old": "session-inactive", "young": "session-too-recent", "linked": "session-plan-active",
                           "undated": "session-undated"}
    for table in ("sessions", "session_messages"):
        assert set(agents.sql(f"SELECT session_id FROM {table}")) == {("young",), ("linked",), ("undated",)}


@pytest.mark.parametrize("zone, reason", [("UTC", "session-inactive"), ("Asia/Tokyo", "session-inactive"),
                                          ("America/Los_Angeles", "session-too-recent"),
                                          ("XXX+10", "session-too-recent"), ("XXX+1", "session-inactive")])
def test_a_time_without_an_offset_is_read_as_the_younger(user, agents, zone, reason):
    agents.session("bare", updated=timestamp(30 * DAY + 3 * HOUR)[:19].replace("T", " "))
    agents.session("marked", updated=timestamp(30 * DAY + 3 * HOUR)[:19] + "+00:00")
    agents.session("young", updated=timestamp(30 * DAY - 3 * HOUR)[:19])
    assert purge(user, env={"TZ": zone}) == {"bare": reason, "marked": "session-inactive",
                                             "young": "session-too-recent"}


def test_no_database_or_table_is_nothing_to_do(user, agents):
    assert purge(user) == {} and listing(agents.path) == set()
    with contextlib.closing(sqlite3.connect(agents.database)) as database:
        database.execute("CREATE TABLE other (x)")
    assert purge(user) == {}


@pytest.mark.parametrize("damage, reason", [
    (lambda agents: agents.sql("ALTER TABLE sessions RENAME updated_at TO changed"), "database-incompatible"),
    (lambda agents: write(agents.database, "garbage" * 999), "database-corrupt"),
    (lambda agents: os.mkfifo(agents.database), "database-corrupt")])
def test_a_bad_database_blocks_everything_but_only_under_all(user, agents, damage, reason):
    damage(agents)
    first, second, _ = agents.checkpoints("p", 3)
    limit = {"CLEVERAGENTS_CHECKPOINT_MAX": 2}
    assert purge(user, env=limit, code=5)["db.sqlite"] == reason and second.exists()
    user.run("cleanup", "purge", "--yes", env=limit)
    assert first.exists() and not second.exists()


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_database_held_by_a_writer_is_busy(user, agents, lock):
    agents.session("old", OLD)
    log = agents.log("a.log", OLD)
    with agents.connection() as writer:
        writer.execute(f"BEGIN {lock}")
        assert purge(user)["db.sqlite"] == "database-busy"
    assert log.exists() and agents.sql("SELECT count(*) FROM sessions") == [(1,)]


def test_a_wal_database_keeps_its_mode_and_gets_no_side_files(user, agents):
    agents.session("old", OLD)
    agents.sql("PRAGMA journal_mode = WAL")
    before = agents.database.read_bytes()
    assert user.reasons("cleanup", "scan") == {"old": "session-inactive"}
    assert listing(agents.path) == {"db.sqlite"} and agents.database.read_bytes() == before
    purge(user)
    assert agents.sql("PRAGMA journal_mode") == [("wal",)] and agents.sql("SELECT * FROM sessions") == []


@pytest.mark.parametrize("url", ["sqlite:///data/own.db", "sqlite:///{project}/data/own.db"])
def test_the_url_names_the_database(user, agents, url):
    agents.session("usual", OLD)
    agents.database = write(user.project / "data/own.db", "")
    agents.session("named", OLD)
    named = {"CLEVERAGENTS_DATABASE_URL": url.format(project=user.project)}
    assert purge(user, env=named) == {"named": "session-inactive"}


def test_a_session_touched_after_the_plan_stays(user, agents):
    agents.session("touched", OLD)
    agents.session("idle", OLD)
    daemon = user.connect()
    plan = daemon.call("plan", root=user.project, all=True, env=user.env)
    agents.sql("UPDATE sessions SET updated_at = ? WHERE session_id = 'touched'", timestamp(0))
    daemon.call("sweep", plan_id=plan["plan_id"])
    assert agents.sql("SELECT session_id FROM sessions") == [("touched",)]


def test_a_session_stays_while_a_database_that_may_know_its_plan_is_unreadable(user, agents):
    write(user.home / ".cleveragents/db.sqlite", "garbage" * 999)
    agents.plan("done", "applied")
    agents.session("finished", OLD, plans=["done"])
    agents.session("unknown", OLD, plans=["done", "elsewhere"])
    assert purge(user) == {"finished": "session-inactive", "unknown": "unreadable"}


def test_a_reader_that_blocks_the_commit_stops_the_sweep(user, agents):
    agents.session("old", OLD)
    log = agents.log("a.log", OLD)
    with agents.connection() as reader:
        reader.execute("BEGIN").execute("SELECT * FROM sessions").fetchall()
        target = user.target("cleanup", "purge", "--all", "--yes")
    assert (target["summary"]["blocked"], target["remaining"]) == (1, 1) and log.exists()
