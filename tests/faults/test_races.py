"""Sweeps against live writers, and caches against live changes."""

import concurrent.futures
import os
import random
import shutil
import subprocess
import sys
import threading
import time

import pytest
from support.scratch import DAY, write
from support.store import Store

IN_OWN_NAMESPACE = ("unshare", "--pid", "--kill-child", "sh", "-c",
                    'echo 32000 > /proc/sys/kernel/ns_last_pid; "$@"; exit', "sh")


def test_sweeps_against_writers_and_a_second_collector(user, store, source, soak, tally):
    store.configure("[gc]\nkeep_last_checkpoints = 2")
    isolated = IN_OWN_NAMESPACE if user.tool(*IN_OWN_NAMESPACE, "true", code=None).returncode == 0 else ()
    writers = [user.start(*prefix, sys.executable, "-B", "-m", "support.writer", user.project, name,
                          cwd=source / "tests", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
               for name, prefix in (("one", ()), ("two", ()), ("three", isolated))]
    done = threading.Event()

    def second_collector():
        while not done.wait(0.05):
            user.run("gc", "--ephemeral")

    daemon = user.connect()
    with concurrent.futures.ThreadPoolExecutor() as pool:
        rival = pool.submit(second_collector)
        try:
            sweeps = deleting = 0
            while sweeps < (10_000 if soak else 150) or deleting < 10:
                (target,) = daemon.call("sweep", root=user.project, yes=True, list="blocked")["targets"]
                assert target["exit_code"] == 0, daemon.received[-2:]  # a lost blob would be exit 5
                assert all(writer.poll() is None for writer in writers)
                sweeps, deleting = sweeps + 1, deleting + (target["summary"]["deleted"] > 0)
                time.sleep(0.003)
        finally:
            done.set()
        rival.result()
    for writer in writers:
        tally("checkpoints written meanwhile", int(writer.communicate()[0].split()[0]))
        assert writer.returncode == 0
    store.check_whole()
    tally("sweeps against writers", sweeps)
    tally("of them deleting", deleting)


class Changes:
    """Each public method is one random change to a store."""

    def __init__(self, user, dice):
        self.user, self.dice, self.undo = user, dice, []
        self.replace_store()

    def _any(self, pattern):
        return self.dice.choice(sorted(self.store.path.glob(pattern)) or [None])

    def _rewrite(self, path, change):
        """In place, at the same size, with its mtime put back."""
        if path:
            before, stat = path.read_bytes(), path.stat()
            path.write_bytes(change(before))
            os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
            self.undo.append(lambda: path.exists() and path.write_bytes(before))

    def replace_store(self):
        shutil.rmtree(self.user.project / ".awa", ignore_errors=True)
        self.store = Store(self.user.project)
        self.undo.clear()
        for _ in range(4):
            self.add_checkpoint()

    def add_checkpoint(self):
        files = {f"file{n}": str(self.dice.randrange(3) + n) for n in range(9) if self.dice.random() < 0.9}
        self.store.checkpoint(files, age=self.dice.randrange(DAY))

    def add_run_and_restore(self):
        self.store.run(self.dice.choice([1, 30]) * DAY)
        self.store.restore({"a": str(self.dice.randrange(30))}, self.dice.choice([1, 30]) * DAY)

    def remove_checkpoint(self):
        if folder := self._any("checkpoints/*"):
            shutil.rmtree(folder)

    def point_at_another_blob(self):
        name = self.store.blob(f"other {self.dice.random()}").name.encode()
        self._rewrite(self._any("checkpoints/*/manifest.jsonl"),
                      lambda text: text[:(at := text.rfind(b"blake3:") + 7)] + name + text[at + 64:])

    def redate(self):
        self._rewrite(self._any("checkpoints/*/header.json"), lambda text: text.replace(b'_at": "20', b'_at": "19'))

    def damage(self):
        self._rewrite(self._any(self.dice.choice(["checkpoints/*/*", "runs/entries/*/*/meta.json", "restores/*/*"])),
                      lambda text: text.replace(b'"', b"'", 1))

    def lose_blob(self):
        if blob := self._any("store/blobs/blake3/*/*/*"):
            blob.unlink()
            self.undo.append(lambda: write(blob, "back"))

    def repair(self):
        while self.undo:
            self.undo.pop()()

    def edit_config(self):
        self.store.configure(f"[gc]\nkeep_last_checkpoints = {self.dice.randrange(6)}")

    def sweep(self):
        self.repair()
        self.user.run("gc", code=None)


@pytest.mark.parametrize("seed", range(3))
def test_caches_never_change_a_decision(user, soak, tally, seed):
    dice = random.Random(seed)
    changes = Changes(user, dice)
    names = sorted(name for name in vars(Changes) if not name.startswith("_"))
    for step in range(1000 if soak else 40):
        name = dice.choice(names)
        getattr(changes, name)()
        time.sleep(dice.choice([0, 0.04]))  # only what has been still for a moment is remembered
        remembered, fresh = (user.target("plan", *flags, code=None) for flags in ([], ["--ephemeral"]))
        assert remembered == fresh, f"after {name} at step {step}"
        assert user.data("status")["cache_bytes"] > 0 or "error" in fresh
        tally("cached plans compared with fresh ones")


def test_a_second_plan_reads_only_what_has_changed(user, store, faults):
    """Without this, the test above would pass with no cache at all."""
    store.history(5)
    time.sleep(0.1)
    user.run("start", env=faults.env("reading", under=store.path))

    def manifests_read():
        faults.log.write_text("")
        user.run("plan")
        return {call for call in faults.calls() if call.startswith("read ") and "manifest" in call}

    assert len(manifests_read()) == 5
    assert manifests_read() == set()
    newest = store.checkpoint({"main.c": "new"})
    assert manifests_read() == {f"read {newest}/manifest.jsonl/"}
