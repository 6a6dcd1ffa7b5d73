"""Builds awa stores. A digest here is a SHA-256, which no collector can tell from a BLAKE3."""

import datetime
import hashlib
import json
import os
import socket
import time

from .scratch import write

ANY_DIGEST = "blake3:" + "0" * 64
FOLDERS = ("checkpoints", "runs", "indexes", "locks", "logs", "store/blobs", "store/tmp")


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def timestamp(age):
    return datetime.datetime.fromtimestamp(time.time() - age, datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


class Store:
    def __init__(self, root):
        self.root, self.path = root, root / ".awa"
        self.made = 0
        for folder in FOLDERS:
            (self.path / folder).mkdir(parents=True, exist_ok=True)

    def new_id(self):
        self.made += 1
        return digest(f"record {self.made}")[:32]

    def blob_path(self, content):
        name = digest(content)
        return self.path / f"store/blobs/blake3/{name[:2]}/{name[2:4]}/{name}"

    def blob(self, content):
        path = self.blob_path(content)
        return path if path.exists() else write(path, content)

    def line(self, name, content, mtime=1798909208634063030):
        """Stores the blob, and returns the manifest line that refers to it."""
        return (f'{{"entry":{{"path":{json.dumps(name)},"kind":"file","content_hash":"blake3:{self.blob(content).name}'
                f'","content_storage":"blob","size":{len(content)},"mode":33188,"mtime_ns":{mtime},'
                f'"ctime_ns":1798909208634063030,"dev":65024,"ino":10952742,"nlink":1}}}}\n')

    def lines(self, files):
        return [self.line(name, content) for name, content in sorted(files.items())]

    def checkpoint(self, files, age=0):
        """`files` maps names to contents, or is a list of manifest lines. Returns the record's folder."""
        lines = self.lines(files) if isinstance(files, dict) else files
        folder = self.path / "checkpoints" / self.new_id()
        write(folder / "manifest.jsonl", "".join(lines))
        stats = dict(files=len(lines), dirs=0, symlinks=0, blobs=len(lines), hash_only=0, skipped=0, total_bytes=0)
        return self._publish(folder / "header.json", created_at=timestamp(age), root=str(self.root), command_cwd=".",
                             awa_version="0.3.0", scan_config_hash=ANY_DIGEST, checkpoint_policy_hash=ANY_DIGEST,
                             tree_hash=ANY_DIGEST, trust_mode="normal", fast_mode_weak_signature=False,
                             omitted_stat_fields=[], git=None, stats=stats, record_count=len(lines))

    def history(self, count):
        """Checkpoints an hour apart, oldest first, with one blob in common and one each of their own."""
        return [self.checkpoint({"README": "shared", "main.c": f"version {number}"}, age=(count - number) * 3600)
                for number in range(count)]

    def run(self, age, key=None):
        run_id, when = self.new_id(), timestamp(age)
        key = digest(key or run_id)
        folder = self.path / "runs/entries" / run_id[:2] / run_id
        write(folder / "stdout.log", "out\n")
        self._publish(folder / "meta.json", key=f"blake3:{key}", started_at=when, finished_at=when, duration_ms=0,
                      stdout={"stored_bytes": 4}, stderr={"stored_bytes": 0})
        write(self.path / f"runs/keys/blake3/{key[:2]}/{key}.json", json.dumps({"schema_version": 1, "run_id": run_id}))
        return folder

    def pointer(self, key):
        """The id of the run that a key stands for."""
        name = digest(key)
        return json.loads((self.path / f"runs/keys/blake3/{name[:2]}/{name}.json").read_text())["run_id"]

    def restore(self, files, age):
        folder = self.path / "restores" / self.new_id()
        write(folder / "before.manifest.jsonl", "".join(self.lines(files)))
        manifest = {"file": "before.manifest.jsonl", "tree_hash": ANY_DIGEST, "record_count": len(files)}
        return self._publish(folder / "meta.json", created_at=timestamp(age), scan_config_hash=ANY_DIGEST,
                             manifest=manifest)

    def lock(self, pid=None, age=0, name="writer.lock"):
        record = dict(schema_version=1, operation="checkpoint", pid=pid or os.getpid(), hostname=socket.gethostname(),
                      created_at=timestamp(age))
        staged = write(self.path / "locks" / f".tmp-{name}", json.dumps(record))
        return staged.rename(staged.with_name(name))

    def configure(self, text):
        return write(self.root / "awa.toml", text)

    def check_whole(self):
        """Every record that is listed has its files and its blobs, and no pointer dangles."""
        for pattern, record, manifest in (("checkpoints/*", "header.json", "manifest.jsonl"),
                                          ("restores/[0-9a-f]*", "meta.json", "before.manifest.jsonl")):
            for folder in self.path.glob(pattern):
                assert (folder / record).is_file(), folder
                for line in (folder / manifest).read_text().splitlines():
                    name = json.loads(line)["entry"]["content_hash"].removeprefix("blake3:")
                    assert (self.path / f"store/blobs/blake3/{name[:2]}/{name[2:4]}/{name}").is_file(), (folder, name)
        runs = {folder.name: folder for folder in self.path.glob("runs/entries/*/*")}
        assert all((folder / "meta.json").is_file() and (folder / "stdout.log").is_file() for folder in runs.values())
        for pointer in self.path.glob("runs/keys/blake3/*/*.json"):
            assert json.loads(pointer.read_text())["run_id"] in runs, pointer

    @staticmethod
    def _publish(path, **members):
        staged = write(path.with_suffix(".new"), json.dumps({"schema_version": 1, "id": path.parent.name, **members}))
        return staged.rename(path).parent
