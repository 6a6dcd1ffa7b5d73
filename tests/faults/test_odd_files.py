"""Full disks, deep trees, and names that try to be more than text."""

import json
import os
import sys

import pytest
from support.agents import Agents
from support.scratch import DAY, backdate, write
from support.store import Store


@pytest.mark.as_root
@pytest.mark.parametrize("has_state", [False, True])
def test_a_sweep_frees_space_on_a_full_disk(user, mount, has_state):
    image = user.top / "disk.img"
    user.tool("/sbin/mkfs.ext4", "-q", "-m", "0", "-b", "1024", image, "8M")
    mount("-o", "loop", image, user.home)
    store, agents = Store(user.project), Agents(user.project, user.home / "tmp")
    for number in range(5):
        store.checkpoint({"big": str(number) * 50_000}, age=9 - number)
    sandbox = agents.sandbox("p-1", 9 * DAY)
    if has_state:
        user.run("add")
        user.run("stop")
    os.sync()
    for number, size in enumerate(("64k", "1k", "1k", "1k")):
        user.tool("dd", "if=/dev/zero", f"of={user.home}/filler{number}", f"bs={size}", "oflag=sync", code=1)
    assert os.statvfs(user.home).f_bavail == 0
    user.run("sweep", "--yes", "--keep-last", "1")
    user.run("sweep", "--yes", env={"TMPDIR": agents.temp})
    os.sync()
    assert os.statvfs(user.home).f_bavail >= 150 and not sandbox.exists()
    store.check_whole()


def test_5000_levels_with_256_descriptors(user, agents):
    sandbox = agents.sandbox("p-1", 9 * DAY)
    folder = os.open(sandbox, os.O_RDONLY)
    for _ in range(5000):
        os.mkdir("d", dir_fd=folder)
        os.utime(folder, (0, 0))
        below = os.open("d", os.O_RDONLY, dir_fd=folder)
        os.close(folder)
        folder = below
    os.utime(folder, (0, 0))
    os.close(folder)
    user.tool("sh", "-c", 'ulimit -n 256 && "$0" sweep --yes --ephemeral --age-by mtime',
              user.programs / "awagc-client")
    assert os.listdir(user.temp) == []


DESCEND = """
import os
for name in ["d" * 200] * 30:
    os.mkdir(name)
    os.chdir(name)
"""


def test_a_process_too_deep_to_name_protects_only_what_it_uses(user, agents):
    entered, opened, idle = (agents.sandbox(f"{name}-1", 9 * DAY) for name in "abc")
    program = f"file = open('{opened}/src/deep/main.py'){DESCEND}print(flush=True); input()"
    user.start(sys.executable, "-c", program, cwd=entered, stdin=-1, stdout=-1).stdout.readline()
    user.tool("find", entered, "-execdir", "touch", "-d", "9 days ago", "{}", "+", env={"PATH": os.defpath})
    assert user.reasons("sweep", "--yes") == {entered.name: "in-use", opened.name: "in-use", idle.name: "sandbox-stale"}


def test_descriptors_that_come_and_go_too_deep_to_name_have_no_effect(user, agents):
    sandbox = agents.sandbox("p-1", 9 * DAY)
    program = DESCEND + """
deep = os.open(".", os.O_RDONLY)
os.chdir("/")
print(flush=True)
while True:
    for copy in [os.dup(deep) for _ in range(5)]:
        os.close(copy)
"""
    user.start(sys.executable, "-c", program, stdout=-1).stdout.readline()
    for _ in range(20):
        assert user.reasons("plan", "--ephemeral") == {sandbox.name: "sandbox-stale"}


def test_hostile_names_are_inert_text_and_cross_without_loss(user):
    name = b'a \n\x1b[31m\xff\xc2\x9b\xf4\x8f\xbf\xbf"},{"kind":"%s{}'
    project = user.home / os.fsdecode(name)
    agents = Agents(project, user.temp)
    gone, held = agents.sandbox(os.fsdecode(name), 9 * DAY), agents.sandbox(os.fsdecode(b"live-" + name), 9 * DAY)
    agents.plan("live", "queued")

    lines = [json.loads(line) for line in user.run("plan", "--stream", cwd=project).stdout.splitlines()]
    wire = lines[0]["path"]
    assert b"".join(bytes([ord(c) - 0x10FF00]) if ord(c) >= 0x10FF80 else c.encode() for c in wire) == bytes(gone)
    shown = [user.run(*command, cwd=project).stdout for command in (
        ["plan", "-v"], ["cleanup", "scan"], ["why", gone], ["add"], ["sweep", "-y"], ["status"], ["history"])]
    shown += [(user.state / "awagcd.log").read_text(), user.run("plan", "--root", project / "x", code=3).stderr]
    for text in shown:
        assert r"a \x0a\x1b[31m\xff\xc2\x9b" in text and "\x1b" not in text and "\x9b" not in text
    assert held.exists() and not gone.exists()
    user.run("stop")
    assert user.target("plan", "--everywhere")["summary"]["retained"] == 1


def test_read_only_records_go_for_an_ordinary_user(user, store):
    old, _ = store.history(2)
    stale = backdate(write(store.path / "store/tmp/a/b/c").parent.parent, 2 * DAY)
    user.become_ordinary()
    for folder in (old, stale / "b", stale):
        folder.chmod(0o555)
    user.run("gc", "--keep-last", "1")
    assert not old.exists() and os.listdir(store.path / "store/tmp") == []


def test_a_long_socket_path(user, store):
    socket = user.runtime / ("s" * 150) / "awagc.sock"
    assert user.run("start", "--socket", socket).stdout == f"{socket}\n"
    assert user.data("status", env={"AWAGC_SOCKET": socket})["socket"] == str(socket)
