"""The benchmark's inputs. Each run draws its own names and edits."""

import os
import random

from support.scratch import DAY, backdate
from support.store import Store, timestamp

WORDS = "src lib test internal core util model view api docs build common server client storage parser".split()


class Worktree:
    """A store that gets a checkpoint after each round of edits."""

    def __init__(self, root, files, checkpoints, changed=40, share_lines=True):
        self.store, self.changed, self.share_lines, self.step = Store(root), changed, share_lines, 0
        self.names = sorted(f"{'/'.join(random.choices(WORDS, k=random.randint(2, 5)))}/file_{number}.go"
                            for number in range(files))
        self.lines = [self.store.line(name, name * 8) for name in self.names]
        self.checkpoints = [self.checkpoint(age=60 * (checkpoints - step)) for step in range(checkpoints)]

    def checkpoint(self, age=0):
        self.step += 1
        for number in random.sample(range(len(self.names)), min(self.changed, len(self.names))):
            self.lines[number] = self.store.line(self.names[number], f"{self.names[number]} {self.step}" * 8)
        own_time = f'"ctime_ns":{1798909208634063030 + self.step}'
        lines = self.lines if self.share_lines else [
            line.replace('"ctime_ns":1798909208634063030', own_time) for line in self.lines]
        return self.store.checkpoint(lines, age)


def garbage_blobs(store, count):
    for leaf in range(65536):
        folder = store.path / f"store/blobs/blake3/{leaf >> 8:02x}/{leaf & 255:02x}"
        folder.mkdir(parents=True, exist_ok=True)
        for _ in range(leaf, count, 65536):
            os.mknod(f"{folder}/{leaf:04x}{random.randbytes(30).hex()}")


def file_trees(parent, prefix, count, files):
    for number in range(count):
        top = parent / f"{prefix}{number}-x"
        for position in range(files):
            if position % 20 == 0:
                (folder := top / f"{WORDS[position // 200 % 16]}/d{position}").mkdir(parents=True)
            os.mknod(f"{folder}/file{position}.py")
        backdate(top, 30 * DAY)


def repository(root, files):
    """Half of its files are sources, four tenths are in node_modules and a tenth in .git; about ten to a folder."""
    for top, count in (("", files // 2), ("node_modules", files * 4 // 10), (".git/objects", files // 10)):
        folders = [root / top]
        for _ in range(count // 10):
            parent = random.choice(folders[:len(folders) // 4 + 1])
            folders.append(parent / f"{random.choice(WORDS)}{len(folders)}")
            folders[-1].mkdir(parents=True)
        for number in range(count):
            os.mknod(f"{random.choice(folders)}/file{number}.ts")


def sessions(agents, count, messages):
    ids = [random.randbytes(13).hex() for _ in range(count)]
    with agents.connection() as database:
        database.executemany("INSERT INTO sessions VALUES (?, ?, '[]')", ((name, timestamp(60 * DAY)) for name in ids))
        database.executemany("INSERT INTO session_messages VALUES (NULL, ?, ?)",
                             ((name, "words " * 30) for name in ids for _ in range(messages)))
