"""The packaged VS Code extension in code-server, against the real daemon.

An editor takes seconds to start, so each test follows one person through several steps.
"""

import fcntl
import json
import os
import select
import socket

from support.scratch import DAY, write
from support.store import Store
from support.tools import Tools

from .parts import CHOICES, DIALOG, HOVER, STATUS


def amend(path, **members):
    write(path, json.dumps({**json.loads(path.read_text()), **members}))
    return path.parent


def run_of(store, command, age=30 * DAY):
    return amend(store.run(age) / "meta.json", key_input={"command": {"argv": [command]}})


def reclaimable(user, *arguments):
    """As the status bar should give it. File systems differ in what a small file takes."""
    return f"{user.target('plan', *arguments)['summary']['disk_bytes_planned'] / 1024:.1f} KiB"


def pins(user, **options):
    return [pin["item"]["path"] for pin in user.data("pin", **options)["pins"]]


def test_the_status_bar_the_tree_and_what_blocks_a_target(user, store, editor):
    config = store.configure('[gc]\nkeep_last_checkpoints = 1\nkeep_runs_for = "20d"')
    amend(store.history(2)[0] / "header.json", message="first try")
    run_of(store, "make")
    window = editor()
    window.text(STATUS, "KiB")  # so it has started the daemon
    space = reclaimable(user)
    window.expect_status(f"awagc {space}")
    assert window.status_tooltip("awa store") == f"awa store ~/project: {space} reclaimable"

    window.click(STATUS)
    window.expand("checkpoint-expired")
    window.expand("run-expired")
    window.expect_rows(f"awa store ~/project | {space} reclaimable",
                       "  checkpoint-expired | *B · 1 checkpoint", "    first try | *B · 2 hours ago",
                       "  run-expired | *B · 1 run", "    make | *B · 30 days ago",
                       "  blob-unreachable | *B · 1 blob",
                       "  checkpoint-latest | *B · 1 checkpoint",
                       "  blob-referenced | *B · 2 blobs")
    why = window.row_tooltip("make", "run-expired: older than the run window")
    assert "gc.keep_runs_for = 20d (awa.toml:3)" in why

    # Another client's plan reaches the editor by subscription.
    lock = store.lock()
    user.run("plan", code=None)
    window.expect_status("awagc blocked: lock-active")
    window.status_tooltip("Sweep again when that command has ended.")
    window.row_tooltip("writer.lock", "awa is writing to the store")
    window.command("awagc: Sweep")
    window.notification("Nothing to delete; awa store ~/project is blocked by lock-active.")
    lock.unlink()
    user.run("add")
    window.expect_status(f"awagc {space}")

    store.configure(config.read_text().replace("20d", "10d"))
    write(user.config, 'interval = "1s"')
    window.text(STATUS, "schedule blocked: policy-tightened")
    why = window.row_tooltip("  schedule blocked: policy-tightened", "was 20d")
    assert "awagc-client add" in why and "You can still sweep by hand." in why

    write(user.config, "nonsense = 1")
    window.expect_status("awagc blocked: invalid config")


def test_a_sweep_asks_deletes_only_what_it_showed_and_can_be_cancelled(user, store, editor):
    store.configure('[locks]\ntimeout = "10m"')
    shown, young = run_of(store, "shown"), run_of(store, "young", DAY)
    window = editor()
    window.command("awagc: Sweep")
    said = window.answer("Cancel")
    assert f"Sweep 1 item ({reclaimable(user)})?" in said and "run-expired" in said
    assert "shown" in said and "young" not in said and shown.exists()

    with open(store.path / "locks/gc.lock", "w") as lease:
        fcntl.flock(lease, fcntl.LOCK_EX)
        window.command("awagc: Sweep")
        window.answer("Delete")
        window.notification("Sweeping", press="Cancel")
        window.notification("The sweep stopped early. Deleted 0 of 1 item")
    assert shown.exists()

    window.command("awagc: Sweep")
    window.text(DIALOG)
    later = run_of(store, "later")
    window.answer("Delete")
    window.notification("Deleted 1 item and freed")
    assert not shown.exists() and later.exists() and young.exists()
    assert user.data("undo", "--list")["sweeps"] == []
    window.expand("run-expired")
    window.expect_rows("awa store *", "  run-expired | *1 run", "    later | *", "  run-too-recent | *")


def test_undo_and_pins(user, store, editor):
    runs = one, two = run_of(store, "one"), run_of(store, "two", 31 * DAY)
    window = editor()
    window.command("awagc: Sweep")
    window.answer("Sweep Undoably")
    window.expect_status("awagc 0 B")
    window.row("KiB undoable")
    assert not one.exists() and not two.exists()
    window.notification("Moved 2 items", press="Undo")
    window.notification("Put back 2 items")
    assert sorted(pins(user)) == sorted(map(str, runs))
    store.check_whole()

    window.expand("  pinned")
    window.act_on("    one", "Unpin")
    window.notification('Unpinned the run "one"')
    window.command("awagc: Unpin")
    window.choose("two")
    window.notification('Unpinned the run "two"')
    window.expand("run-expired")
    window.expect_rows("awa store *", "  run-expired | *2 runs", "    one | *", "    two | *")
    assert pins(user) == []

    window.act_on("    two", "Pin")
    window.notification('Pinned the run "two"')
    window.command("awagc: Sweep")
    window.answer("Sweep Undoably")
    window.notification("Moved 1 item")
    assert not one.exists() and two.exists()
    window.command("awagc: Undo")
    window.choose("one")
    window.notification("Put back 1 item")
    assert one.exists()

    three = run_of(store, "three")
    window.command("awagc: Pin")
    window.choose("three")
    window.notification('Pinned the run "three"')
    assert str(three) in pins(user)
    window.expect_status("awagc 0 B")


def test_a_scan_outside_a_project(user, editor):
    run, tools = Store(user.home / "src/site").run(30 * DAY), Tools(user, "x" * 200_000)
    tools.files(tools.claude, "projects/p/a.jsonl")
    goes = tools.files(tools.opencode, "log/2026-01-09T123456.log", "log/opencode.log")
    stays = tools.files(tools.opencode, "auth.json")
    user.run("add", "--tool", "opencode")  # with --age-by mtime, which the editor's plan takes over
    window = editor()
    window.command("awagc: Plan")
    window.notification("no project holds this workspace")
    window.expect_status("")

    window.command("awagc: Scan the Machine")
    window.notification("in 3 targets")
    window.expand("awa store", "Machine")
    window.expect_rows("tool opencode (~/.local/share/opencode) | *KiB reclaimable",
                       "tool claude-code (~/.claude) | *0 B reclaimable",
                       "awa store ~/src/site | *KiB reclaimable", "  run-expired | *1 run", view="Machine")
    window.row_tooltip("claude-code", "transcripts", "Machine")

    window.act_on("opencode", "Sweep", "Machine")
    assert "log/opencode.log" in window.answer("Sweep Undoably")
    window.notification("Moved 2 items")
    assert not any(path.exists() for path in goes) and all(path.exists() for path in (*stays, run))
    window.command("awagc: Undo")
    window.choose("The sweep of tool opencode")
    window.notification("Put back 2 items")
    assert all(path.exists() for path in goes)

    window.act_on("awa store", "Sweep", "Machine")
    window.answer("Delete")
    window.row("awa store ~/src/site | 0 B · 0 B reclaimable", "Machine")
    assert not run.exists()


def listen(path):
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(path))
    listener.listen()
    listener.settimeout(60)
    return listener


def test_it_reconnects_but_starts_no_daemon_that_was_stopped(user, store, editor):
    store.run(30 * DAY)
    window = editor(env={"ASKED_FOR": "yes", "SECRET": "no"})
    before = window.text(STATUS, "KiB")
    user.run("stop")
    window.expect_status("awagc stopped")

    # One stands in for systemd's socket, which any connection would make start a daemon, and one for a daemon.
    spare = user.state / "awagc.sock"
    with listen(user.socket) as activating, listen(spare) as listener:
        listener.accept()[0].close()
        with listener.accept()[0] as connection, connection.makefile("rw") as lines:
            answer = {"id": json.loads(lines.readline())["id"], "result": {"variables": ["ASKED_FOR", "UNSET"]}}
            print(json.dumps(answer), file=lines, flush=True)
            status = next(request for request in map(json.loads, lines) if request["method"] == "status")
        assert status["params"]["env"] == {"ASKED_FOR": "yes"}
        assert not select.select([activating], [], [], 0)[0]
    user.socket.unlink()
    spare.unlink()
    window.expect_status("awagc stopped")
    assert "not running" in user.run("status", code=None).stderr

    user.run("start")
    window.expect_status(before)
    user.run("sweep", "--yes")
    window.expect_status("awagc 0 B")
    user.run("stop")
    window.expect_status("awagc stopped")
    window.click(STATUS)
    window.expect_status("awagc 0 B")


def test_several_folders_and_very_many_items(user, store, editor):
    other = Store(user.home / "other")
    runs = [store.run((20 + number) * DAY) for number in range(1500)] + [other.run(30 * DAY)]
    for number in range(1500):
        store.blob(f"blob {number}")
    (user.project / "src").mkdir()
    folders = [{"path": path} for path in ("project", "project/src", "other", "gone", "../tmp")]
    window = editor(write(user.home / "all.code-workspace", json.dumps({"folders": folders})))
    window.command("awagc: Plan")
    window.expect_rows("awa store ~/project | *", "  run-expired | *1,500 runs",
                       "  blob-unreachable | *1,500 blobs",
                       f"awa store ~/other | {reclaimable(user, other.root)} reclaimable", "  run-expired | *1 run")
    assert window.row("1,500 blobs").get_attribute("aria-expanded") is None

    window.expand("1,500 runs")
    first = window.row(f"{runs[0].name[:12]} | ")
    assert (first.get_attribute("aria-posinset"), first.get_attribute("aria-setsize")) == ("1", "201")

    window.command("awagc: Sweep")
    said = window.answer("Delete")
    assert "Sweep 3,001 items" in said and "and 1,497 more" in said and said.count("awa store") == 2
    window.notification("Deleted 3,001 items")
    window.expect_status("awagc 0 B")
    assert not any(run.exists() for run in runs)


def test_names_are_plain_text(user, editor):
    name = "[a](command:x) $(bug) **b** <i>c"
    store = Store(user.home / name)
    run = run_of(store, name + "\u202e")
    stray = store.path / "locks" / os.fsdecode(name.encode() + b"\n\xff")
    window = editor(store.root)

    def has_no_markup(css):
        return not window.all(f"{css} :is(a[href], a[data-href], strong, i, .codicon-bug)")

    window.command("awagc: Plan")
    window.expand("run-expired")
    window.expect_rows(f"awa store ~/{name} | *", "  run-expired | *", f"    {name}* | *")
    assert has_no_markup(".pane .monaco-list-row")
    assert name in window.row_tooltip(f"    {name}", "run-expired") and has_no_markup(HOVER)
    assert name in window.status_tooltip("reclaimable") and has_no_markup(HOVER)
    window.command("awagc: Sweep")
    assert window.text(DIALOG).count(name) == 2 and has_no_markup(DIALOG)
    window.answer("Cancel")
    window.command("awagc: Pin")
    assert window.text(CHOICES, "run-expired").count(name) == 2 and has_no_markup(CHOICES)
    window.choose("command")
    html = window.notification(f'Pinned the run "{name}\\xe2\\x80\\xae"')
    assert "<a" not in html and "codicon" not in html
    assert pins(user, cwd=store.root) == [str(run)]

    write(stray)
    window.command("awagc: Plan")
    window.expect_status("awagc blocked: lock-unknown")
    assert f"{name}\\x0a\\xff" in window.row_tooltip("\\x0a\\xff", "may be a writer's lock")
    assert f"{name}\\x0a\\xff" in window.status_tooltip("lock-unknown") and has_no_markup(HOVER)


def test_an_untrusted_workspace_cannot_choose_the_client(user, store, editor):
    store.run(30 * DAY)
    planted = write(user.project / "awagc-client", f"#!/bin/sh\ntouch {user.top}/ran\n")
    planted.chmod(0o755)
    write(user.project / ".vscode/settings.json", json.dumps({"awagc.clientPath": str(planted)}))
    own = write(user.top / "editor/Machine/settings.json", json.dumps({"awagc.clientPath": "./awagc-client"}))
    window = editor(settings={"security.workspace.trust.enabled": True})
    window.text(".statusbar", "Restricted Mode")
    window.expect_status("awagc unavailable")
    window.status_tooltip("cannot find ./awagc-client")

    own.write_text(json.dumps({"awagc.clientPath": str(user.programs / "awagc-client")}))
    window.text(STATUS, "KiB")
    assert not (user.top / "ran").exists()
