"""Times commands, and prints each figure against its baseline."""

import json
import os
import re
import shlex
import statistics
import time


class Meter:
    def __init__(self, user):
        self.user = user
        self.client = shlex.quote(str(user.programs / "awagc-client"))
        self.awa = os.environ.get("AWA") and shlex.quote(os.path.abspath(os.environ["AWA"]))

    def time(self, command, runs=9, before=None, cwd=None):
        """The median of the whole command's seconds. `before` is a shell command, and is not timed."""
        report = self.user.top / "times.json"
        self.user.tool("hyperfine", "--shell=none", "--output=pipe", f"--runs={runs}", f"--export-json={report}",
                       *(["--prepare", shlex.join(["sh", "-c", before])] if before else []), command, cwd=cwd)
        return json.loads(report.read_text())["results"][0]["median"]

    def shell(self, script, **options):
        return self.time(shlex.join(["sh", "-c", script]), **options)

    def ours(self, arguments, **options):
        return self.time(f"{self.client} {arguments}", **options)

    def first(self, arguments, **options):
        """With the daemon's start, and nothing remembered."""
        return self.ours(arguments, before=f"{self.client} stop", **options)

    def theirs(self, arguments, runs=1, **options):
        return self.awa and self.time(f"{self.awa} {arguments}", runs, **options)

    def floor(self, worktree, keep_last=100):
        kept = worktree.checkpoints[-keep_last:]
        manifests = " ".join(f".awa/checkpoints/{path.name}/manifest.jsonl" for path in kept)
        return self.shell(f"cat {manifests} >/dev/null; find .awa/store/blobs -type f -printf '%s\\n' >/dev/null",
                          cwd=worktree.store.root)

    def lease(self, sweeps):
        """The median seconds for which the last sweeps held the lease."""
        history = self.user.data("history", "--limit", sweeps)["sweeps"]
        return statistics.median(sweep["lease_held_ms"] for sweep in history) / 1000

    @staticmethod
    def processor_seconds(pid):
        with open(f"/proc/{pid}/stat") as stat:
            return sum(map(int, stat.read().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field="VmHWM"):
        with open(f"/proc/{self.user.data('status')['pid']}/status") as status:
            return int(re.search(rf"{field}:\s+(\d+)", status.read())[1]) / 1024


def stopwatch(act):
    began = time.perf_counter()
    act()
    return time.perf_counter() - began


def row(work, value, baseline=None, name="floor", target=None, awa=None, unit="ms"):
    text = f"{work:58}{value * 1000 if unit == 'ms' else value:10.2f} {unit:3}"
    if baseline:
        text += f"{value / baseline:7.2f} x {name}"
    if target:
        text += f"  (target {target}: {'met' if value / (baseline or 1) <= target else 'MISSED'})"
    print(text + (f"  {awa / value:.1f} times awa" if awa else ""), flush=True)
