"""The benchmark's sections on awa stores."""

import os
import shlex
import statistics
import subprocess
import time

from support.agents import Agents
from support.scratch import DAY, write
from support.store import Store
from support.writer import enter

from . import inputs
from .meter import row, stopwatch


def reference(user, meter):
    tree = inputs.Worktree(user.project, files=11_400, checkpoints=300)
    os.sync()
    floor, awa = meter.floor(tree), meter.theirs("gc --dry-run")
    row("read floor", floor)
    if awa:
        row("awa gc --dry-run", awa, floor)
    row("first plan", meter.first("plan"), floor, target=1.25, awa=awa)
    row("daemon's peak memory", meter.megabytes(), target=64, unit="MB")
    row("plan again", meter.ours("plan"), floor, target=0.15, awa=awa)
    row("  plan -v", meter.ours("plan -v"), meter.ours("plan"), "plan", target=2)
    for flags in ("plan --json", "plan --stream", "plan -vv", "gc --dry-run --json"):
        row(f"  {flags}", meter.ours(flags), floor, awa=awa)
    daemon = user.connect()
    row("  raw socket, summary only", statistics.median(
        stopwatch(lambda: daemon.call("plan", root=user.project, list="none")) for _ in range(9)), floor, awa=awa)
    after = [tree.checkpoint() and meter.ours("plan", runs=1) for _ in range(9)]
    row("plan after one new checkpoint", statistics.median(after), floor, target=0.15, awa=awa)

    everything = meter.first("plan --keep-last 999", runs=5)
    row("first plan that keeps every checkpoint", everything)
    for command in (f"why {tree.checkpoints[-5].name}", f"why {tree.store.blob_path(tree.names[0] * 8).name}", "usage"):
        row(f"  first {command[:12]}", meter.first(command, runs=5), everything, "that", target=1)
    sweeps(user, meter, tree, floor)


def sweeps(user, meter, tree, floor):
    garbage = [item["path"] for item in user.target("plan")["candidates"] if item["action"] == "delete"]
    listed = write(user.top / "garbage", "\0".join(garbage))
    user.tool("cp", "-a", ".awa", "../saved")
    restore = f"rm -rf .awa && cp -a ../saved .awa && sync && {meter.client} stop"
    removal = meter.time(f"xargs -0 -a {shlex.quote(str(listed))} rm -rf", runs=5, before=restore)
    awa = meter.theirs("gc", before=restore)
    row("rm -rf of the garbage", removal)
    row("whole sweep", meter.ours("sweep --yes", runs=5, before=restore), floor + removal, "(floor + rm)", 1, awa)
    row("lease held by it", meter.lease(5), floor, target=1, awa=awa)
    row("daemon's peak memory", meter.megabytes(), target=64, unit="MB")
    for _ in range(9):
        for _ in range(3):
            tree.checkpoint()
        os.sync()
        user.run("sweep", "--yes")
    row("lease held by a routine sweep", meter.lease(9), floor, target=0.15, awa=awa)


def undo(user, meter):
    tree = inputs.Worktree(user.project, files=11_400, checkpoints=300)
    user.tool("cp", "-a", ".awa", "../saved")
    restore = f"{meter.client} stop && rm -rf .awa && cp -a ../saved .awa && sync"
    meter.ours("sweep --yes", runs=5, before=restore)
    plain = meter.lease(5)
    making = meter.ours("sweep --yes --undoable", runs=5, before=restore)
    row("lease held by an undoable sweep", meter.lease(5), plain, "a plain one", target=1.2)
    row("undoing it", meter.ours("undo", runs=5, before=f"{restore} && {meter.client} sweep -y --undoable && sync"),
        making, "making it", target=1)

    user.tool("sh", "-c", f"{restore} && {meter.client} sweep --yes")
    for _ in range(7 * 24):
        tree.checkpoint()
        user.run("sweep", "--yes", "--undoable")
    for _ in range(3):
        tree.checkpoint()
    os.sync()
    waiting = meter.ours("plan", runs=50)
    user.run("empty", "--yes")
    os.sync()
    row("plan with a week of hourly sweeps waiting", waiting, meter.ours("plan", runs=50), "none waiting", target=1.1)


def unshared(user, meter):
    tree = inputs.Worktree(user.project, files=11_400, checkpoints=300, share_lines=False)
    os.sync()
    row("first plan, no two manifests sharing a line", meter.first("plan"), meter.floor(tree), target=4,
        awa=meter.theirs("gc --dry-run"))


def small(user, meter):
    inputs.Worktree(user.project, files=10, checkpoints=5, changed=1)
    row("first plan of a 10-file project", meter.first("plan"))
    true = meter.time("true", runs=500)
    row("plan of it, daemon running", meter.ours("plan", runs=500), true, "true", 4, meter.theirs("gc --dry-run", 100))
    for flags in ("plan --json", "plan --stream", "status", "plan --ephemeral"):
        row(f"  {flags}", meter.ours(flags, runs=200), true, "true")
    time.sleep(1)
    row("idle daemon's memory", meter.megabytes("VmRSS"), target=15, unit="MB")


def growth(user, meter):
    def with_runs(root, count):
        store = Store(root)
        for _ in range(count):
            store.run(DAY)

    def enrolled(root, count):
        for number in range(count):
            inputs.Worktree(root / str(number), files=100, checkpoints=5)
            Agents(root / str(number), user.temp)
        user.run("add", "--scan", root)
        row(f"status of {2 * count} targets, through the client", meter.ours("status --json", runs=50))

    for name, base, flags, make in (
            ("files", 11_400, "plan", lambda root, count: inputs.Worktree(root, count, 100)),
            ("checkpoints", 300, "plan --keep-last 9999", lambda root, count: inputs.Worktree(root, 1000, count)),
            ("runs", 2000, "plan", with_runs), ("enrolled projects", 30, "plan --everywhere", enrolled)):
        figures = []
        for count in (base, 10 * base):
            make(root := user.home / "grown", count)
            os.sync()
            figures.append((meter.first(flags, runs=5, cwd=root), meter.ours(flags, cwd=root), meter.megabytes()))
            user.tool("rm", "-rf", root)
        for what, unit, tenth, grown in zip(("first plan", "plan again", "peak memory"), ("ms", "ms", "MB"), *figures):
            row(f"{10 * base:,} {name}: {what}", grown, tenth, "a tenth", target=10, unit=unit)


def writers(user, meter):
    store = Store(user.project)
    inputs.garbage_blobs(store, 1_000_000)
    # A kept blob in every leaf folder makes each garbage blob a rename of its own.
    kept = [next(leaf.iterdir()) for leaf in store.path.glob("store/blobs/blake3/*/*")]
    line = store.line("NAME", "template")
    store.checkpoint([line.replace("NAME", f"{number:06}").replace(store.blob("template").name, path.name)
                      for number, path in enumerate(kept)])
    os.sync()
    user.run("add")
    daemon, latencies, waits = user.connect(), [], []
    sweep = user.start(user.programs / "awagc-client", "sweep", "--yes", stdout=subprocess.DEVNULL)
    while sweep.poll() is None:
        for _ in range(100):
            latencies.append(stopwatch(lambda: daemon.call("status")))
            time.sleep(0.002)
        if (store.path / "locks/gc.lock").exists() and (store.path / ".awagc").exists():
            lock, waited = enter(store, "writer")
            lock.unlink()
            waits.append(waited)
    (first,) = user.data("history")["sweeps"]
    print(f"a million garbage blobs: yielded={first['yielded']} after deleting {first['summary']['deleted']:,}, "
          f"with {first['remaining']:,} remaining; the next sweep deleted "
          f"{user.target('sweep', '--yes')['summary']['deleted']:,}")
    row("longest wait of a writer", max(waits), 5, "locks.timeout", target=1)
    row("status during the sweep, p99", statistics.quantiles(latencies, n=100)[98], 0.001, "1 ms", target=1)
    row("daemon's peak memory", meter.megabytes(), unit="MB")
