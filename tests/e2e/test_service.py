"""The user service."""

import os
import plistlib
import socket
import sys

import pytest
from support.scratch import wait_until, write


@pytest.fixture(params=["my 100% bin", "o'brien's bin"])
def systemctl(user, request):
    """A stand-in that notes its calls, and starts the daemon when it is told to."""
    user.copy_programs()
    user.programs = user.programs.rename(user.top / request.param)
    calls = user.top / "calls"
    write(user.top / "fake/systemctl", f"""#!/bin/sh
echo "$*" >> {calls}
[ "$2" = show ] && echo {user.home}/.config/systemd/user.control {user.runtime}/systemd/user.control
case $2 in *start) "{user.programs}/awagcd" --schedule auto >/dev/null 2>&1 & esac
""").chmod(0o755)
    user.env["PATH"] = f"{user.top}/fake:{user.env['PATH']}"
    return calls


@pytest.mark.linux
def test_install_takes_over_and_uninstall_undoes_it(user, systemctl):
    user.env["XDG_CONFIG_HOME"] = user.home / "only the shell knows"
    by_hand = user.daemon()
    user.run("service", "install")
    units = sorted((user.home / ".config/systemd/user").iterdir())
    assert [unit.name for unit in units] == ["awagc.service", "awagc.socket"] and by_hand.wait() == 0
    assert f"ListenStream={user.socket}" in units[1].read_text()
    assert "awagc" not in user.tool("systemd-analyze", "--user", "verify", "--man=no", *units).stderr

    wait_until(lambda: user.run("status", code=None).returncode == 0)
    user.run("stop")
    assert systemctl.read_text().endswith("--user stop awagc.socket awagc.service\n")
    user.run("status", code=3)
    user.run("start")
    assert systemctl.read_text().endswith("--user start awagc.service\n") and user.data("status")["schedule"] == "auto"
    user.run("service", "uninstall")
    assert "disable --now" in systemctl.read_text() and not any(unit.exists() for unit in units)


def test_launchd_gets_an_agent_with_a_path_that_outlasts_an_upgrade(user, programs):
    cellar, calls = user.top / "Cellar & Co/0.2/bin", user.top / "calls"
    write(cellar / "awagcd", (programs / "awagcd").read_bytes()).chmod(0o755)
    client = programs / ("tests/launchd-client" if sys.platform == "linux" else "awagc-client")
    write(cellar / "awagc-client", client.read_bytes()).chmod(0o755)
    (user.top / "R&D bin").mkdir()
    for program in cellar.iterdir():
        (user.top / "R&D bin" / program.name).symlink_to(program)
    write(user.top / "desktop/launchctl", f'#!/bin/sh\necho "$*" >> {calls}').chmod(0o755)
    user.tool(user.top / "R&D bin/awagc-client", "service", "install")
    path = user.home / "Library/LaunchAgents/awagc.plist"
    agent = plistlib.loads(path.read_bytes())
    assert agent["ProgramArguments"] == [str(user.top / "R&D bin/awagcd"), "--schedule", "auto"]
    assert agent["EnvironmentVariables"]["HOME"] == str(user.home)
    assert calls.read_text().endswith(f"bootstrap gui/{os.geteuid()} {path}\n")
    user.tool(user.top / "R&D bin/awagc-client", "service", "uninstall")
    assert calls.read_text().endswith(f"bootout gui/{os.geteuid()}/{agent['Label']}\n") and not path.exists()


def test_without_a_manager_install_changes_nothing(user):
    daemon = user.daemon()
    assert "awagcd --schedule auto" in user.run("service", "install", env={"PATH": user.temp}, code=1).stderr
    assert daemon.poll() is None and not (user.home / ".config").exists()


@pytest.mark.linux
def test_socket_activation_and_readiness(user):
    passed = [f"--setenv={name}" for name in (*user.env, "NOTIFY_SOCKET")]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(user.runtime / "notify"))
        manager.settimeout(60)
        daemon = user.start("systemd-socket-activate", "--listen", user.socket, *passed, user.programs / "awagcd",
                            env={"NOTIFY_SOCKET": user.runtime / "notify"})
        wait_until(lambda: user.run("status", code=None).returncode == 0)
        assert user.data("status")["pid"] == daemon.pid and manager.recv(99) == b"READY=1"
        daemon.terminate()
        assert manager.recv(99) == b"STOPPING=1" and daemon.wait() == 0
    assert os.path.exists(user.socket)


def test_the_shipped_files(source):
    agent = plistlib.loads((source / "systemd/awagc.plist").read_bytes())
    assert agent["ProgramArguments"][1:] == ["--schedule", "auto"] and agent["RunAtLoad"]
    service = (source / "systemd/awagc.service").read_text()
    assert "Type=notify" in service and "\nPrivate" not in service and "\nProtect" not in service
