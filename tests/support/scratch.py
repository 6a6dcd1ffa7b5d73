"""A throw-away user: home, temp and XDG folders, and the two programs run inside them."""

import contextlib
import glob
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

HOUR = 3600
DAY = 24 * HOUR
NOBODY = 65534
AGEING = ("plan", "sweep", "why", "usage", "scan", "add", "policy")
PASSED_ON = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")


def wait_until(condition, limit=60):
    """Returns the condition's first true value. The limit only turns a hang into a failure."""
    deadline = time.monotonic() + limit
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def write(path, text="x", age=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return backdate(path, age) if age else path


def backdate(path, age):
    """Makes a file, or a folder and all in it, `age` seconds old."""
    then = time.time() - age
    for item in [path, *([] if path.is_symlink() else path.rglob("*"))]:
        os.utime(item, (then, then), follow_symlinks=False)
    return path


def listing(folder):
    """Every path below a folder, but for the lease's file and awagc's own folders, which a sweep makes."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.name != "gc.lock")
    return {str(path) for path in paths if ".awagc" not in path.parts}


def children(folder):
    """What is in a folder, but for awagc's own."""
    return {path for path in folder.iterdir() if path.name != ".awagc"}


def snapshot(top):
    """All that undo must bring back of a file or folder: bytes, modes and dates. A top folder's own date changes."""
    def state(path):
        stat = path.lstat()
        content = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None
        return stat.st_mode, stat.st_mtime_ns, content
    is_folder = top.is_dir() and not top.is_symlink()
    return {name: state(top / name) for name in listing(top)} if is_folder else state(top)


class RpcError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.exit_code = error["code"], error["data"]["exit_code"]


class Connection:
    """Speaks the protocol, and keeps every message that it receives."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.settimeout(120)
        self.lines = self.socket.makefile("rb")
        self.received = []
        self.last_id = 0

    def send(self, method, **params):
        self.last_id += 1
        request = {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}
        self.socket.sendall(json.dumps(request, default=str).encode() + b"\n")
        return self.last_id

    def receive(self):
        line = self.lines.readline()
        if line:
            self.received.append(json.loads(line))
        return self.received[-1] if line else None

    def result(self, request_id):
        while (message := self.receive()).get("id", "") != request_id:
            pass
        if "error" in message:
            raise RpcError(message["error"])
        return message["result"]

    def call(self, method, **params):
        return self.result(self.send(method, **params))

    def event(self, name, fits=lambda event: True):
        deadline = time.monotonic() + 40
        while True:
            assert time.monotonic() < deadline, f"no such {name} event; the last was {self.received[-1:]}"
            message = self.receive()
            if message.get("method") == "event" and message["params"]["event"] == name and fits(message["params"]):
                return message["params"]

    def close(self):
        self.lines.close()
        self.socket.close()


class Scratch:
    def __init__(self, programs):
        self.programs = Path(programs).resolve()
        self.top = Path(tempfile.mkdtemp(prefix="awagc-")).resolve()
        self.top.chmod(0o755)
        self.home, self.temp, self.runtime = (self.top / name for name in ("home", "tmp", "run"))
        self.project = self.home / "project"
        for folder in (self.home, self.temp, self.runtime, self.project):
            folder.mkdir(0o700)
        self.state = self.home / ".local/state/awagc"
        self.config = self.home / ".config/awagc/config.toml"
        self.socket = self.runtime / "awagc/awagc.sock"
        self.env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        self.env.update(HOME=str(self.home), TMPDIR=str(self.temp), XDG_RUNTIME_DIR=str(self.runtime), TZ="UTC",
                        XDG_CONFIG_HOME=str(self.home / ".config"), XDG_STATE_HOME=str(self.home / ".local/state"),
                        CLAUDE_CODE_TMPDIR=str(self.temp))  # on macOS, TMPDIR does not move Claude Code's
        self.identity = {}
        self.by_dates = True
        self.before_stopping, self.cleanup = contextlib.ExitStack(), contextlib.ExitStack()
        # These stand in for the desktop's notifiers.
        for name in ("notify-send", "osascript"):
            write(self.top / "desktop" / name, f'#!/bin/sh\necho "$*" >> {self.top}/notifications').chmod(0o755)
        self.env["PATH"] = f"{self.top}/desktop:{self.env['PATH']}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.before_stopping.close()
        self.run("stop", cwd="/", code=None)
        self.cleanup.close()
        with self.cleanup:  # a daemon at its limit of clients refuses the first
            self.run("stop", cwd="/")
        subprocess.run(["chmod", "-R", "u+rwX", self.top], capture_output=True)
        subprocess.run(["rm", "-rf", "--one-file-system", self.top], check=True)

    def notifications(self):
        path = self.top / "notifications"
        return path.read_text().splitlines() if path.exists() else []

    @staticmethod
    def clock(offset):
        """The variables for a program whose wall clock is off, as by "+400d". Files keep their real times."""
        (library, *_) = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1") + glob.glob("/usr/lib*/faketime/*MT.so.1")
        return {"LD_PRELOAD": library, "FAKETIME": offset, "NO_FAKE_STAT": 1, "FAKETIME_DONT_FAKE_MONOTONIC": 1,
                "FAKETIME_FORCE_MONOTONIC_FIX": 0}

    def copy_programs(self):
        folder = self.top / "bin"
        folder.mkdir(0o755)
        for name in ("awagcd", "awagc-client"):
            shutil.copy2(self.programs / name, folder)
        self.programs = folder

    def become_ordinary(self):
        """From now on the programs run as a user to whom permissions apply, and who owns all that is here."""
        if os.geteuid() == 0:
            self.copy_programs()
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self.top], check=True)
            self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    def start(self, *command, cwd=None, env=None, **options):
        """Starts any program as this user. It is ended at the latest with the scratch folder."""
        environment = {name: str(value) for name, value in {**self.env, **(env or {})}.items() if value is not None}
        process = subprocess.Popen([str(part) for part in command], cwd=cwd or self.project, env=environment,
                                   **{**self.identity, **options})
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.kill)
        return process

    def tool(self, *command, answer="", code=0, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.start(*command, **pipes, encoding="utf-8", **options)
        stdout, stderr = process.communicate(answer, timeout=300)
        assert code in (None, process.returncode), f"{command} exited {process.returncode}\n{stdout[-2000:]}{stderr}"
        return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)

    def client(self, *arguments):
        """A test cannot make a ctime old, so files are aged by their dates until it turns `by_dates` off."""
        words = [str(word) for word in arguments[:2]]
        takes_flag = words and (words[0] in AGEING or words in (["cleanup", "scan"], ["cleanup", "purge"]))
        by_dates = ("--age-by", "mtime") if self.by_dates and takes_flag and "--plan" not in arguments else ()
        return (self.programs / "awagc-client", *arguments, *by_dates)

    def run(self, *arguments, **options):
        return self.tool(*self.client(*arguments), **options)

    def data(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)["data"]

    def target(self, *arguments, **options):
        (only,) = self.data(*arguments, **options)["targets"]
        return only

    def reasons(self, *arguments, **options):
        """The reason of each candidate, by its id or the last part of its path."""
        candidates = self.target(*arguments, **options)["candidates"]
        return {item.get("id") or os.path.basename(item["path"]): item["reason"] for item in candidates}

    def daemon(self, *arguments, **options):
        """Starts the daemon by hand, and waits until it serves."""
        process = self.start(self.programs / "awagcd", *arguments, stderr=subprocess.DEVNULL, **options)
        wait_until(lambda: self.run("status", code=None).returncode == 0)
        return process

    def connect(self):
        if not self.socket.exists():
            self.run("start")
        return self.cleanup.enter_context(contextlib.closing(Connection(self.socket)))

    def git(self, *arguments, cwd=None, env=None):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main")
        return self.tool("git", *identity, *arguments, cwd=cwd, env=env).stdout

    def repository(self, path, ignore=""):
        """A repository with one commit of two files, made unless it is there."""
        if not (path / ".git").exists():
            self.git("init", "--template=", path)
            write(path / "main.c", "int main;")
            write(path / ".gitignore", ignore)
            self.git("add", "main.c", ".gitignore", cwd=path)
            self.git("commit", "-m", "start", cwd=path)
        return path

    def worktree(self, repository, path, age=0, branch=None):
        """A clean linked worktree on a branch of its own."""
        self.git("worktree", "add", "-b", branch or path.name, path, cwd=self.repository(repository))
        return backdate(path, age)
