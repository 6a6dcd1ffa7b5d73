"""The undo window: what waits, what comes back, and when its space does."""

import os
import shutil

import pytest
from support.scratch import DAY, backdate, listing, snapshot, wait_until, write
from support.store import Store

OLD = 60 * DAY
RULE = '[[rule]]\nname = "r"\nroot = "~/cache"\nmatch = "*"\nolder_than = "7d"\n'


@pytest.fixture
def cache(user):
    """Two old entries of a rule."""
    write(user.config, RULE)
    write(user.home / "cache/file", "content", OLD).chmod(0o640)
    backdate(write(user.home / "cache/folder/deep/file").parent.parent, OLD).chmod(0o555)
    return user.home / "cache"


def hold(user, *flags, **options):
    return user.target("sweep", "--yes", "--undoable", *flags, **options)


def waiting(user):
    return user.data("undo", "--list", "--everywhere")["count"]


def test_a_scheduled_sweep_holds_all_but_temps_and_says_until_when(user, store, events):
    run, temp = store.run(OLD), write(store.path / "store/tmp/upload", age=OLD)
    user.run("add")
    summary = events.event("swept")["summary"]
    assert (summary["deleted"], summary["waiting"]) == (2, 1) and not run.exists() and not temp.exists()
    assert 0 < summary["disk_bytes_freed"] == summary["disk_bytes_deleted"] - summary["disk_bytes_waiting"]
    for command in ("status", "usage", "history", "undo --list"):
        assert "until 20" in user.run(*command.split()).stdout, command
    assert user.target("status")["waiting_disk_bytes"] == summary["disk_bytes_waiting"]
    assert "pinned" in user.run("undo").stdout and events.event("undone")["target"]["waiting_count"] == 0
    events.event("planned")
    assert run.exists() and user.reasons("plan") == {run.name: "pinned"}


@pytest.mark.parametrize("command, answer, held", [("sweep --yes", "", 0), ("gc", "", 0), ("sweep", "y\n", 0),
                                                   ("sweep", "u\n", 1), ("sweep --undoable", "y\n", 1)])
def test_by_hand_the_space_is_freed_unless_the_person_asks(user, store, command, answer, held):
    run = store.run(OLD)
    user.run(*command.split(), answer=answer)
    assert not run.exists() and waiting(user) == held and (store.path / ".awagc").exists() == bool(held)


@pytest.mark.parametrize("flags, config", [(["--ephemeral"], ""), ([], 'undo_window = "off"')])
def test_a_sweep_that_can_hold_nothing_refuses_to_be_undoable(user, agents, flags, config):
    write(user.config, config)
    sandbox = agents.sandbox("doubtful-1", OLD)
    assert "holds nothing" in user.run("sweep", "--yes", "--undoable", *flags, code=2).stderr and sandbox.exists()
    assert ("holds nothing" in user.run("sweep", "--yes", *flags).stdout) == bool(flags)
    assert list(user.temp.iterdir()) == []


def test_files_come_back_as_they_left_by_renames_alone(user, cache):
    user.become_ordinary()
    before, inode = snapshot(cache), (cache / "file").stat().st_ino
    hold(user, "--rule", "r")
    assert listing(cache) == set() and (cache / ".awagc").stat().st_mode & 0o077 == 0
    assert user.reasons("plan", "--rule", "r") == {}
    assert {(cache / ".awagc" / name).read_text() for name in (".gitignore", ".awaignore")} == {"*\n"}
    assert user.data("undo", cwd=user.home)["count"] == 2
    assert snapshot(cache) == before and (cache / "file").stat().st_ino == inode


def test_one_item_comes_back_and_nothing_is_overwritten(user, cache):
    hold(user, "--rule", "r")
    write(cache / "file", "newer")
    assert "something else is at" in user.run("undo", cache / "file", code=1).stdout
    user.run("undo", "cache/folder/deep", cwd=user.home)
    assert (cache / "file").read_text() == "newer" and (cache / "folder/deep/file").exists() and waiting(user) == 1
    assert [pin["item"]["path"] for pin in user.data("pin", "--rule", "r")["pins"]] == [str(cache / "folder")]


def test_undo_outlives_the_rule_the_daemon_and_its_state(user, cache):
    before = snapshot(cache)
    hold(user, "--rule", "r")
    user.run("stop")
    user.config.unlink()
    (user.state / "state.sqlite").unlink()
    user.run("undo", "--rule", "r")
    assert snapshot(cache) == before


def test_a_worktree_comes_back_with_its_registration_and_branch(user, agents):
    sandbox = user.worktree(user.project, user.temp / "ca-sandbox-p-1", OLD, branch="work")
    before, status = snapshot(sandbox), user.git("status", "--short")
    hold(user)
    assert "work" not in user.git("worktree", "list") and user.git("status", "--short") == status
    user.git("worktree", "prune")
    user.git("branch", "-D", "work")
    user.run("undo")
    assert snapshot(sandbox) == before and user.git("status", "--short", "--branch", cwd=sandbox) == "## work\n"


def test_a_session_comes_back_with_its_rows(user, agents):
    for name in ("parent", "child", "other"):
        agents.session(name, OLD)
    agents.sql("ALTER TABLE sessions ADD COLUMN parent TEXT REFERENCES sessions")
    agents.sql("UPDATE sessions SET parent = 'parent' WHERE session_id = 'child'")
    agents.sql("CREATE TABLE files (message INTEGER REFERENCES session_messages ON DELETE CASCADE, bytes BLOB)")
    agents.sql("INSERT INTO files SELECT id, randomblob(9) FROM session_messages")
    agents.sql("CREATE TABLE notes (text, session TEXT REFERENCES sessions ON DELETE SET NULL)")
    agents.sql("INSERT INTO notes VALUES ('kept', 'other')")
    before = agents.dump()
    assert hold(user, "--all")["summary"]["waiting"] == 3
    user.run("undo", "child")
    assert set(agents.sql("SELECT session_id FROM sessions")) == {("parent",), ("child",)}
    user.run("undo")
    assert agents.dump() == before and user.target("plan", "--all")["summary"]["planned_delete"] == 0


def test_messages_whose_numbers_have_been_given_out_again_get_new_ones_in_order(user, agents):
    agents.session("old", OLD, messages=3)
    agents.sql("UPDATE session_messages SET content = id")
    hold(user, "--all")
    agents.session("new", messages=1)
    user.run("undo")
    assert agents.sql("SELECT content FROM session_messages ORDER BY id") == [("hello",), ("1",), ("2",), ("3",)]


def test_a_run_comes_back_with_its_pointer_unless_a_newer_run_has_it(user, store):
    old = {key: store.run(OLD, key) for key in ("kept", "taken")}
    hold(user)
    store.check_whole()
    newer = store.run(0, "taken")
    user.run("undo")
    assert all(run.exists() for run in old.values()) and waiting(user) == 0
    assert (store.pointer("kept"), store.pointer("taken")) == (old["kept"].name, newer.name)


@pytest.mark.parametrize("later", ["sweep --yes", "sweep --yes --undoable", "gc", "gc --ephemeral"])
def test_a_checkpoint_comes_back_with_blobs_that_left_in_a_later_sweep(user, store, later):
    first, second = (store.checkpoint({"a": "in both", "b": f"only in {age}"}, age) for age in (300, 200))
    store.checkpoint({"a": "newest"})
    hold(user, "--keep-last", "2")
    user.run(*later.split(), "--keep-last", "1")
    assert not second.exists()
    user.run("undo", first.name[:8])
    assert first.exists() and not store.blob_path("only in 200").exists()
    store.check_whole()


def test_undo_passes_over_a_later_sweep_of_blobs_alone(user, store):
    (first, _) = store.history(2)
    hold(user, "--keep-last", "1", "--checkpoints-only")
    hold(user)
    user.run("undo")
    assert first.exists() and waiting(user) == 0
    store.check_whole()


def test_a_checkpoint_that_cannot_be_whole_does_not_come_back_at_all(user, store):
    (first, _) = store.history(2)
    hold(user, "--keep-last", "1")
    store.blob_path("shared").unlink()
    before = listing(store.path)
    assert "the blob of README has been deleted" in user.run("undo", code=1).stdout
    assert listing(store.path) == before and not first.exists() and user.data("pin")["pins"] == []


def test_a_sweep_is_undone_by_its_id_and_a_moved_project_keeps_its_window(user, store):
    first = store.run(OLD)
    sweep_id = hold(user)["sweep_id"]
    second = store.run(OLD)
    hold(user)
    assert [sweep["undoable"] for sweep in user.data("history")["sweeps"]] == [True, True]
    moved = user.project.rename(user.home / "moved")
    user.project.mkdir()
    user.run("undo", sweep_id, cwd=moved)
    assert [(moved / run.relative_to(user.project)).exists() for run in (first, second)] == [True, False]


def test_why_tells_what_became_of_an_item_and_empty_asks(user, cache):
    sweep_id = hold(user, "--rule", "r")["sweep_id"]
    why = user.data("why", cache / "file")
    assert (why["candidate"]["reason"], why["removed"]["sweep_id"]) == ("entry-expired", sweep_id)
    assert "awagc-client undo" in user.run("why", cache / "file").stdout
    user.run("empty", answer="n\n", code=1)
    assert "--everywhere" in user.run("empty", "--yes", code=3).stderr
    assert waiting(user) == 2 and "Freed 2 items" in user.run("empty", answer="y\n").stdout
    assert os.listdir(cache) == [] and "cannot come back" in user.run("why", cache / "file").stdout
    assert "freed early" in user.run("history").stdout
    user.run("undo", code=3)


def test_what_has_waited_is_freed_although_nothing_is_enrolled_and_the_daemon_stays_until_then(user, cache):
    write(user.config, 'undo_window = "1h"\ninterval = "1s"\n' + RULE)
    hold(user, "--rule", "r")
    user.run("stop")
    daemon = user.daemon("--idle-exit", "1s")
    with pytest.raises(Exception, match="timed out"):
        daemon.wait(2.5)
    assert (cache / ".awagc").exists()
    write(user.config, 'undo_window = "1s"\ninterval = "1s"\n')
    assert daemon.wait(60) == 0 and os.listdir(cache) == []


@pytest.mark.linux
def test_a_clock_that_is_far_ahead_gets_an_interval_before_it_ends_the_window(user, cache):
    hold(user, "--rule", "r")
    user.run("stop")
    user.daemon(env=user.clock("+400d"))
    wait_until(lambda: user.data("status")["waiting_count"] == 2)
    assert user.data("undo", "--rule", "r")["count"] == 2


@pytest.mark.linux
@pytest.mark.as_root
def test_below_min_free_the_oldest_is_freed_early(user, mount):
    mount("-t", "tmpfs", "-o", "size=8m", "none", write(user.home / "cache/x").parent)
    write(user.config, 'min_free = "3MiB"\ninterval = "1s"\n' + RULE)
    for name in ("first", "second"):
        write(user.home / "cache" / name, os.urandom(2 << 20), OLD)
        hold(user, "--rule", "r")
    write(user.home / "cache/filler", os.urandom(2 << 20))
    wait_until(lambda: user.data("history")["sweeps"][1].get("freed_early"))
    second, first = user.data("history")["sweeps"]
    assert first["freed_early"]["by"] == "min_free" and second["undoable"] and not first["undoable"]


@pytest.mark.linux
@pytest.mark.as_root
def test_on_a_disk_too_full_to_record_an_undo_the_sweep_frees_and_says_so(user, mount):
    mount("-t", "tmpfs", "-o", "size=1m", "none", write(user.home / "cache/x").parent)
    write(user.config, RULE)
    user.tool("sh", "-c", "cat /dev/zero > cache/big", cwd=user.home, code=1)
    backdate(user.home / "cache", OLD)
    swept = hold(user, "--rule", "r")
    assert (swept["summary"]["deleted"], swept["summary"]["waiting"]) == (1, 0) and "too full" in swept["warnings"][0]
    assert shutil.disk_usage(user.home / "cache").used < 1 << 19


@pytest.mark.parametrize("command", ["sweep --yes", "gc", "gc --ephemeral"])
def test_a_pin_keeps_an_item_and_its_blobs_through_every_sweep(user, store, command):
    pinned, other, _ = store.history(3)
    user.run("pin", pinned.name[:8])
    user.run("stop")
    shutil.rmtree(user.state)
    user.run(*command.split(), "--keep-last", "1")
    assert pinned.exists() and not other.exists() and pinned.name[:12] in user.run("pin").stdout
    store.check_whole()
    user.run("unpin", pinned)
    user.run(*command.split(), "--keep-last", "1")
    assert not pinned.exists() and not (store.path / ".awagc").exists()


def test_a_pin_changes_what_status_shows(user, store):
    run = store.run(OLD)
    user.run("add")
    for command, count in (("pin", 0), ("unpin", 1)):
        user.run(command, run.name)
        assert user.target("status")["reclaimable_count"] == count


def test_a_pin_holds_against_another_target_that_reaches_the_same_files(user, agents):
    log = agents.log("a.log", OLD)
    user.run("pin", log)
    write(user.config, RULE.replace("~/cache", "~/project/.cleveragents/logs"))
    assert user.reasons("sweep", "--yes", "--rule", "r") == {"a.log": "pinned"}


def test_pins_that_cannot_be_read_keep_everything(user):
    store = Store(user.project)
    run = store.run(OLD)
    write(store.path / ".awagc/pins", "not a pin\n")
    assert user.reasons("sweep", "--yes") == {run.name: "unreadable"}


def test_the_pins_of_an_undone_sweep_are_listed_and_lifted_from_anywhere(user, store):
    runs = [store.run(OLD) for _ in range(3)]
    user.run("pin", runs[0])
    sweep = user.target("sweep", "--yes", "--undoable")["sweep_id"]
    assert f"`awagc-client unpin {sweep}`" in user.run("undo").stdout
    for flags in ([], ["--everywhere"]):
        assert len(user.data("pin", *flags, cwd=user.home)["pins"]) == 3
    assert len(user.data("unpin", sweep, cwd=user.home)["pins"]) == 2
    user.run("gc")
    assert [run.exists() for run in runs] == [True, False, False]


def test_undo_says_when_more_is_waiting(user, store):
    for _ in range(2):
        store.run(OLD)
        user.run("sweep", "--yes", "--undoable")
    assert ["More is waiting" in user.run("undo").stdout for _ in range(2)] == [True, False]


def test_on_a_disk_below_min_free_no_undo_is_offered_or_promised(user, store):
    write(user.config, 'min_free = "1000TiB"')
    run = store.run(OLD)
    assert "cannot be held" in user.run("sweep", answer="u\n", code=1).stderr and run.exists()
    shown = user.run("sweep", "--yes", "--undoable").stdout
    assert "for a few seconds only" in shown and "until" not in shown
