"""Starting, finding, upgrading and stopping the daemon."""

import fcntl
import os
import pty
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support.scratch import DAY, RpcError, wait_until, write


def open_files(pid):
    return {os.path.realpath(link) for link in Path(f"/proc/{pid}/fd").iterdir()}


def test_status_and_stop_start_nothing(user):
    user.run("status", code=3)
    assert "not running" in user.run("stop").stdout and not user.state.exists()


def test_twenty_clients_start_one_daemon_that_keeps_nothing_of_theirs(user, store):
    with open(write(user.home / "inherited")) as inherited:
        clients = [user.start(user.programs / "awagc-client", "plan", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              pass_fds=[inherited.fileno()]) for _ in range(20)]
    assert all(b"Nothing to delete" in client.communicate()[0] for client in clients)
    assert (user.state / "awagcd.log").read_text().count("listens at") == 1
    pid = user.data("status")["pid"]
    assert inherited.name not in open_files(pid) and os.readlink(f"/proc/{pid}/cwd") == "/"


def test_a_second_daemon_names_the_first(user):
    first = user.daemon()
    assert f"pid {first.pid}" in user.tool(user.programs / "awagcd", code=1).stderr
    user.run("stop")
    assert first.wait() == 0 and not user.socket.exists()


def test_a_killed_daemons_socket_is_no_obstacle(user):
    first = user.daemon()
    first.kill()
    first.wait()
    assert user.socket.exists() and user.run("start").stdout == f"{user.socket}\n"


def test_the_daemon_is_found_under_other_variables_and_after_a_logout(user):
    daemon = user.daemon()
    assert user.data("status", env={"XDG_RUNTIME_DIR": None})["pid"] == daemon.pid
    shutil.rmtree(user.runtime)
    assert user.data("status")["pid"] == daemon.pid


def test_after_an_upgrade_the_new_daemon_serves(user, programs):
    user.copy_programs()
    old = user.daemon("--schedule", "auto")
    shutil.copy(programs / "awagcd", user.programs / "new")
    (user.programs / "new").rename(user.programs / "awagcd")
    status = user.data("status")
    assert status["pid"] != old.pid and status["schedule"] == "auto" and old.wait() == 0
    assert user.data("status")["pid"] == status["pid"]


def test_an_unsafe_socket_path_is_refused(user):
    user.temp.chmod(0o777)
    assert "other users" in user.run("start", "--socket", user.temp / "s", code=1).stderr
    notes = write(user.home / "notes")
    assert "not a socket" in user.run("start", "--socket", notes, code=1).stderr and notes.read_text() == "x"


def test_an_ephemeral_daemon_stores_nothing(user, store):
    run = store.run(30 * DAY)
    user.run("sweep", "--yes", "--ephemeral")
    assert not run.exists() and not user.state.exists() and not user.socket.exists()
    user.run("add", "--ephemeral", code=2)


def test_an_idle_daemon_exits_unless_something_is_enrolled_or_subscribed(user, store):
    daemon = user.daemon("--idle-exit", "2s")
    subscriber = user.connect()
    subscriber.call("subscribe")
    with pytest.raises(subprocess.TimeoutExpired):
        daemon.wait(2.5)
    user.run("add")
    subscriber.close()
    with pytest.raises(subprocess.TimeoutExpired):
        daemon.wait(2.5)
    user.run("remove")
    assert daemon.wait(60) == 0


@pytest.mark.parametrize("ended, sent, code", [
    ("client", signal.SIGINT, 130), ("client", signal.SIGKILL, -signal.SIGKILL),
    ("daemon", signal.SIGTERM, 1), ("daemon", signal.SIGKILL, 1)])
def test_a_job_that_waits_can_be_ended(user, store, ended, sent, code):
    store.configure('[locks]\ntimeout = "1h"')
    run, daemon = store.run(30 * DAY), user.daemon()
    with open(store.path / "locks/gc.lock", "w") as lease:
        fcntl.flock(lease, fcntl.LOCK_EX)
        client = user.start(user.programs / "awagc-client", "gc", stderr=subprocess.DEVNULL)
        wait_until(lambda: lease.name in open_files(daemon.pid))
        assert user.data("status")["pid"] == daemon.pid
        victim = client if ended == "client" else daemon
        victim.send_signal(sent)
        victim.wait(60)  # a dying daemon can still take a connection
        assert client.wait(60) == code
        user.run("plan")
    assert run.exists()


def test_a_sweep_needs_a_live_plan_or_yes(user, store):
    run, daemon = store.run(30 * DAY), user.connect()
    for params, code in (({}, 2), ({"plan_id": "0" * 16}, 1), ({"yes": True, "root_id": {"device": 1, "inode": 1}}, 1)):
        with pytest.raises(RpcError) as refusal:
            daemon.call("sweep", root=user.project, **params)
        assert refusal.value.exit_code == code and run.exists()


def test_several_targets_each_have_an_exit_code(user, store, agents):
    store.configure("broken")
    sandbox = agents.sandbox("p-1", 9 * DAY)
    assert [target["exit_code"] for target in user.data("sweep", "--yes", code=4)["targets"]] == [4, 0]
    assert not sandbox.exists()


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals(user, store, env, coloured):
    store.history(1)
    assert "\x1b" not in user.run("plan").stdout
    ours, theirs = pty.openpty()
    user.start(user.programs / "awagc-client", "plan", stdout=theirs, env=env).wait()
    assert (b"\x1b[" in os.read(ours, 9999)) == coloured
    os.close(ours)
    os.close(theirs)


def test_a_daemon_that_can_start_no_thread_still_answers(user, store):
    user.become_ordinary()
    daemon = user.daemon()
    usual = user.tool("prlimit", "--nproc", "--noheadings", "--output=SOFT").stdout.strip()
    user.tool("prlimit", "--nproc=1:", f"--pid={daemon.pid}")
    assert "Nothing to delete" in user.run("plan").stdout
    user.tool("prlimit", f"--nproc={usual}:", f"--pid={daemon.pid}")
