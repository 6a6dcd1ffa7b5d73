"""Plans and sweeps of awa stores."""

import fcntl
import json
import os
import subprocess

import pytest
from support.scratch import DAY, HOUR, backdate, listing, wait_until, write
from support.store import Store, timestamp


def test_a_plan_changes_nothing_and_predicts_the_sweep(user, store):
    checkpoints = store.history(5)
    old_run, new_run = store.run(20 * DAY), store.run(DAY)
    old_restore, new_restore = store.restore({"a": "undone long ago"}, 20 * DAY), store.restore({"a": "undone"}, DAY)
    write(store.path / "store/tmp/stale", age=2 * DAY)
    write(store.path / "runs/tmp/fresh")
    before = listing(store.path)

    plan = user.target("plan", "--keep-last", "2")
    assert listing(store.path) == before
    reasons = {item["path"]: item["reason"] for item in plan["candidates"]}
    assert [reasons[str(path)] for path in checkpoints] == 3 * ["checkpoint-expired"] + [
        "checkpoint-within-keep-last", "checkpoint-latest"]
    assert [reasons[str(path)] for path in (old_run, new_run, old_restore, new_restore)] == [
        "run-expired", "run-too-recent", "restore-expired", "restore-too-recent"]
    assert reasons[str(store.blob_path("undone"))] == "blob-referenced"

    sweep = user.target("sweep", "--yes", "--keep-last", "2")
    assert sweep["summary"]["deleted"] == plan["summary"]["planned_delete"] == 10
    assert sweep["summary"]["disk_bytes_deleted"] == plan["summary"]["disk_bytes_planned"] > 0
    assert all(os.path.exists(item["path"]) == (item["action"] == "retain") for item in plan["candidates"])
    assert not list((store.path / "store/tmp").iterdir())
    assert not store.blob_path("version 0").parent.exists()
    store.check_whole()
    assert user.target("sweep", "--yes", "--keep-last", "2")["summary"]["planned_delete"] == 0


def test_gc_prints_awas_json_and_stops_at_1000_with_blockers_first(user, store):
    store.checkpoint({f"f{number:04}": str(number) for number in range(1200)})
    store.lock()
    data = user.data("gc", "--dry-run")
    assert data["candidates_bounded"] == {"complete": False, "shown": 1000, "limit": 1000, "reason": "bounded-output"}
    assert data["candidates"][0]["reason"] == "lock-active" and len(data["candidates"]) == 1000
    assert len(user.target("plan")["candidates"]) == 1202


def test_a_stream_has_each_candidate_each_deletion_and_then_the_summary(user, store):
    store.history(4)
    lines = [json.loads(line) for line in user.run("sweep", "-y", "--stream", "--keep-last", "1").stdout.splitlines()]
    deleted = {line["path"] for line in lines if line["event"] == "deleted"}
    assert deleted == {line["path"] for line in lines if line["event"] == "candidate" and line["action"] == "delete"}
    assert lines[-1]["event"] == "summary" and lines[-1]["targets"][0]["summary"]["deleted"] == len(deleted) == 6


def test_config_layers_win_key_by_key_and_policy_names_each_source(user, store):
    shared = store.configure('[gc]\nkeep_last_checkpoints = 7\nkeep_runs_for = "3d"\nkeep_restores_for = "4d"\n')
    private = write(store.path / "config.toml", '\ufeff[GC]\r\nKeep_Runs_For = " 5 d "\r\n')
    extra = write(user.home / "extra.toml", '[locks]\ntimeout = "9s"\n')
    settings = user.target("policy", "--config", extra, "--keep-last", "2")["settings"]
    assert [(row["value"], row["source"]) for row in settings] == [
        ("2", "--keep-last"), ("5d", f"{private}:2"), ("4d", f"{shared}:4"), ("9s", f"{extra}:2")]


@pytest.mark.parametrize("text", ["[gc]\nkeep_last = 1", '[gc]\nkeep_runs_for = "2w"', "\n[gcc]", "\nx ="])
def test_an_invalid_config_names_its_line_and_deletes_nothing(user, store, text):
    run = store.run(30 * DAY)
    assert f"{store.configure(text)}:2" in user.run("gc", code=4).stderr
    assert run.exists()


@pytest.mark.parametrize("flags", [["--keep-last", "-1"], ["--keep-last", "x"], ["--older-than", "3"], ["--root", ""],
                                   ["--runs-only", "--blobs-only"], ["--dry-run=false"], ["--nonsense"], ["extra"]])
def test_a_bad_flag_is_exit_2(user, store, flags):
    run = store.run(30 * DAY)
    assert user.run("gc", *flags, code=2).stderr and run.exists()


def test_the_project_is_sought_upwards_but_root_is_not(user, store):
    below = user.project / "a b/c"
    below.mkdir(parents=True)
    assert user.target("plan", cwd=below)["root"] == str(user.project)
    assert str(below) in user.run("plan", "--root", below, code=3).stderr
    user.run("plan", cwd=user.temp, code=3)
    user.run("plan", "--config", "absent.toml", code=3)


def test_older_than_warns_when_it_shortens_a_window(user, store):
    run = store.run(3 * DAY)
    target = user.target("plan", "--older-than", "2d")
    assert target["candidates"][0]["id"] == run.name and target["candidates"][0]["reason"] == "run-expired"
    assert "shortens the run window from 14d to 2d" in target["warnings"][0]


def test_committed_keeps_what_is_not_before_head(user, store):
    old, new, _ = store.checkpoint({}, 5 * HOUR), store.checkpoint({}, 2 * HOUR), store.checkpoint({})
    flags = ("plan", "--committed", "--keep-last", "0")
    assert user.reasons(*flags)[old.name] == "git-unavailable"
    user.git("init")
    user.git("commit", "--allow-empty", "-m", "work", env={"GIT_COMMITTER_DATE": timestamp(3 * HOUR)})
    reasons = user.reasons(*flags, "--ephemeral", env={"GIT_DIR": "/nowhere"})
    assert (reasons[old.name], reasons[new.name]) == ("checkpoint-expired", "checkpoint-not-committed")


def test_a_hanging_git_is_unavailable(user, store):
    old, _ = store.history(2)
    write(user.top / "fake/git", "#!/bin/sh\nexec sleep 600\n").chmod(0o755)
    path = {"PATH": f"{user.top}/fake:{user.env['PATH']}"}
    assert user.reasons("sweep", "-y", "--committed", "--keep-last", "0", env=path)[old.name] == "git-unavailable"


def test_a_writer_blocks_all_and_a_dead_one_nothing(user, store):
    run = store.run(30 * DAY)
    store.lock()
    assert "Blocked: nothing was deleted" in user.run("gc").stdout and run.exists()
    dead = user.start("true")
    dead.wait()
    lock = store.lock(dead.pid)
    user.run("gc")
    assert not run.exists() and lock.exists()


def test_another_collectors_lease_is_exit_6(user, store):
    store.configure('[locks]\ntimeout = "0s"')
    with open(store.path / "locks/gc.lock", "w") as lease:
        fcntl.flock(lease, fcntl.LOCK_EX)
        assert "gc.lock" in user.run("gc", code=6).stderr
        user.run("gc", "--dry-run")


@pytest.mark.as_root
def test_a_writer_in_another_pid_namespace_is_alive(user, store):
    script = "echo 4000000 > /proc/sys/kernel/ns_last_pid || echo 32000 > /proc/sys/kernel/ns_last_pid; cat & echo $!"
    writer = user.start("unshare", "--pid", "--kill-child", "sh", "-c", f"exec 3<&0; {script.replace('cat', 'cat <&3')}"
                        "; wait", stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    pid = int(writer.stdout.readline() or 0)
    if pid < 32000 or os.path.exists(f"/proc/{pid}"):
        pytest.skip("cannot choose a pid in a new namespace here")
    store.lock(pid)
    assert user.reasons("plan") == {"writer.lock": "lock-active"}
    writer.stdin.close()
    wait_until(lambda: user.reasons("plan") == {})


def test_a_missing_blob_blocks_and_the_way_out_works(user, store):
    checkpoints = store.history(4)
    store.blob_path("version 1").unlink()
    (blocker,) = [item for item in user.data("gc", code=5)["candidates"] if item["action"] == "blocked"]
    assert blocker["id"] == checkpoints[1].name
    assert "main.c" in blocker["message"] and "--keep-last 2 " in blocker["message"]
    user.run("gc", "--keep-last", "2")
    store.check_whole()


@pytest.mark.parametrize("name", ["header.json", "manifest.jsonl"])
@pytest.mark.parametrize("damage", [os.mkfifo, os.mkdir, lambda path: path.symlink_to("/dev/zero"),
                                    lambda path: write(path, "x" * (70 << 20))])
def test_an_odd_file_in_a_record_blocks_without_a_hang(user, store, name, damage):
    checkpoint, garbage = store.checkpoint({"a": "a"}), store.blob("garbage")
    (checkpoint / name).unlink()
    damage(checkpoint / name)
    assert user.reasons("sweep", "-y", code=5)[checkpoint.name] and garbage.exists()
    assert "checkpoint-corrupt" in user.run("plan", code=5).stdout


def test_a_checkpoint_without_a_header_is_a_temp(user, store):
    old, new = store.history(2)
    for folder in (old, new):
        (folder / "header.json").unlink()
    backdate(old, 2 * DAY)
    reasons = user.reasons("sweep", "-y")
    assert (reasons[old.name], reasons[new.name]) == ("temp-stale", "temp-fresh") and not old.exists()


def test_a_pointer_stays_only_for_a_run_that_stays(user, store):
    store.run(30 * DAY, key="shared")
    store.run(DAY, key="shared")
    store.run(30 * DAY)
    user.run("gc")
    assert len(list(store.path.glob("runs/keys/blake3/*/*"))) == 1
    store.check_whole()


def test_strangers_among_the_blobs_are_left_alone(user, store):
    garbage = store.blob("garbage")
    stranger = write(garbage.with_name("notes.txt"))
    user.run("gc")
    assert stranger.exists() and not garbage.exists()


def test_a_symlinked_store_is_refused(user):
    elsewhere = Store(user.home / "elsewhere")
    garbage = elsewhere.blob("garbage")
    (user.project / ".awa").symlink_to(elsewhere.path)
    assert "symlink" in user.run("gc", code=1).stderr and garbage.exists()


@pytest.mark.as_root
@pytest.mark.parametrize("folder, code", [("store/tmp", 0), ("store/blobs", 5)])
def test_a_mount_in_the_store_is_not_entered(user, store, mount, folder, code):
    other, run = Store(user.home / "other"), store.run(30 * DAY)
    theirs = [other.blob("theirs"), write(other.path / "store/tmp/theirs", age=9 * DAY)]
    mount("--bind", other.path / folder, store.path / folder)
    assert "is a mount" in user.run("gc", code=code).stdout
    assert all(path.exists() for path in theirs) and run.exists() == (code != 0)


def test_a_second_command_is_refused(user, store):
    run = store.run(30 * DAY)
    user.run("--", "plan", "sweep", "-y", code=2)
    assert run.exists()


def test_a_record_that_cannot_go_keeps_its_blobs(user, store):
    store.history(3)
    garbage = store.blob("garbage")
    user.become_ordinary()
    (store.path / "checkpoints").chmod(0o555)
    summary = user.data("gc", "--keep-last", "1", code=1)["summary"]
    assert (summary["failed"], summary["deleted"]) == (2, 1) and not garbage.exists()
    store.check_whole()


@pytest.mark.parametrize("answer, code", [("y\n", 0), (" YES\r\n", 0), ("y", 0), ("n\n", 1), ("\n", 1), ("", 2)])
def test_the_prompt(user, store, answer, code):
    run = store.run(30 * DAY)
    assert "run-expired" in user.run("sweep", answer=answer, code=code).stdout
    assert run.exists() == (code != 0)


def test_what_was_not_shown_stays_with_its_blobs(user, store):
    first, second = store.history(2)
    client = user.start(user.programs / "awagc-client", "sweep", "--json", "--keep-last", "1", stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    shown = b""
    while not shown.endswith(b"[y/N] "):
        shown += client.stderr.read(1)
    store.checkpoint({"new": "work"})
    (target,) = json.loads(client.communicate(b"y\n")[0])["data"]["targets"]
    assert [item["id"] for item in target["candidates"] if item["reason"] == "not-confirmed"] == [second.name]
    assert second.exists() and not first.exists()
    store.check_whole()
