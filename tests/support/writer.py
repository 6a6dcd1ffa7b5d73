"""Adds checkpoints by awa's lock protocol until stdin closes. usage: -m support.writer PROJECT NAME"""

import fcntl
import random
import select
import sys
import time
from pathlib import Path

from .store import Store, digest

LOCK_TIMEOUT = 5


def lease_is_held(store):
    with open(store.path / "locks/gc.lock", "a") as lease:
        try:
            fcntl.flock(lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return False
        except BlockingIOError:
            return True


def enter(store, name):
    """Returns the lock record, and how long it took."""
    began, pause = time.monotonic(), 0.01
    while True:
        lock = store.lock(name=f"{name}.lock")
        if not lease_is_held(store):
            return lock, time.monotonic() - began
        lock.unlink()
        if time.monotonic() - began > LOCK_TIMEOUT:
            sys.exit("timed out waiting for the lease")
        time.sleep(pause)
        pause = min(2 * pause, 0.2)


def main(project, name):
    store, dice = Store(Path(project)), random.Random(name)
    store.made = int(digest(name)[:8], 16) << 24
    written = longest = 0
    while not select.select([sys.stdin], [], [], dice.random() * 0.05)[0]:
        lock, waited = enter(store, name)
        # There are few contents, so most blobs are garbage that is reused without being touched.
        lines = store.lines({f"file{number}": f"{name} {dice.randrange(12)}" for number in range(3)})
        time.sleep(dice.random() * 0.005)
        store.checkpoint(lines)
        lock.unlink()
        written, longest = written + 1, max(longest, waited)
    print(written, longest)


if __name__ == "__main__":
    main(*sys.argv[1:])
