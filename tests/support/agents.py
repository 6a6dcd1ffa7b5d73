"""Builds the state of a CleverAgents project."""

import contextlib
import json
import sqlite3

from .scratch import backdate, write
from .store import timestamp

SCHEMA = """
CREATE TABLE IF NOT EXISTS v3_plans (plan_id TEXT PRIMARY KEY, phase TEXT, processing_state TEXT, sandbox_refs TEXT);
CREATE TABLE IF NOT EXISTS sessions (session_id TEXT PRIMARY KEY, updated_at TEXT, linked_plan_ids_json TEXT);
CREATE TABLE IF NOT EXISTS session_messages (
    id INTEGER PRIMARY KEY, session_id TEXT REFERENCES sessions ON DELETE CASCADE, content TEXT);
"""


class Agents:
    def __init__(self, root, temp):
        self.root, self.temp, self.path = root, temp, root / ".cleveragents"
        self.database = self.path / "db.sqlite"
        self.path.mkdir(parents=True, exist_ok=True)

    @contextlib.contextmanager
    def connection(self):
        with contextlib.closing(sqlite3.connect(self.database)) as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.executescript(SCHEMA)
            yield connection

    def sql(self, statement, *values):
        with self.connection() as connection:
            return connection.execute(statement, values).fetchall()

    def dump(self):
        with self.connection() as connection:
            return sorted(connection.iterdump())

    def plan(self, plan_id, state, sandboxes=()):
        refs = json.dumps([str(path) for path in sandboxes])
        self.sql("REPLACE INTO v3_plans VALUES (?, 'execute', ?, ?)", plan_id, state, refs)

    def session(self, session_id, age=0, plans=(), updated=None, messages=2):
        with self.connection() as connection:
            row = (session_id, timestamp(age)[:-1] if updated is None else updated, json.dumps(list(plans)))
            connection.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
            connection.executemany("INSERT INTO session_messages VALUES (NULL, ?, 'hello')", [(session_id,)] * messages)

    def sandbox(self, suffix, age, prefix="ca-sandbox-"):
        folder = self.temp / (prefix + suffix)
        write(folder / "src/deep/main.py", "print()")
        return backdate(folder, age)

    def checkpoints(self, plan_id, count):
        return [write(self.path / f"checkpoints/{plan_id}/checkpoint_{number:03}.json", "{}", age=1000 - number)
                for number in range(1, count + 1)]

    def log(self, name, age):
        return write(self.path / "logs" / name, "line\n", age)

    def backup(self, name, age):
        return write(self.path / "backups" / name, "data", age)
