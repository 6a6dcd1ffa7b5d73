"""Finding every target below a folder, following it, and keeping within a budget."""

import os
import shutil

import pytest
from support.agents import Agents
from support.scratch import DAY, listing, wait_until, write
from support.store import Store
from support.tools import Tools

OLD = 30 * DAY


def store_with(root, size):
    store = Store(root)
    write(store.path / "store/tmp/upload", os.urandom(size), OLD)
    return store


def enrolled(user):
    return {target.get("name") or os.path.basename(target["root"]) for target in user.data("status")["targets"]}


def test_scan_lists_everything_largest_first_and_changes_nothing(user):
    store_with(user.home / "src/small", 1 << 16)
    store_with(user.home / "src/deep/large", 1 << 20)
    Agents(user.home, user.temp).checkpoints("p", 1)
    Tools(user).opencode_logs()
    Tools(user).gemini_worktrees()
    write(user.config, '[[rule]]\nname = "r"\nroot = "~/c"\nmatch = "*"\nolder_than = "1d"')
    user.run("start")
    before = listing(user.home)
    scan = user.data("scan", cwd="/")
    sizes = [target["disk_bytes"] for target in scan["targets"]]
    assert sizes == sorted(sizes, reverse=True) and scan["disk_bytes"] == sum(sizes)
    assert sorted(target.get("name", target["type"]) for target in scan["targets"]) == [
        "agents", "awa", "awa", "gemini", "opencode", "r"]
    assert listing(user.home) == before and enrolled(user) == set()
    text = user.run("scan").stdout
    assert "unsaved-work" in text and "awagc-client sweep --scan ~" in text
    assert [target["type"] for target in user.data("scan", user.home / "src")["targets"]] == ["awa", "awa"]

    assert user.run("sweep", "--scan", user.home, answer="y\n").stderr.count("[y/N]") == 1
    freed = sum(sweep["summary"]["disk_bytes_freed"] for sweep in user.data("history")["sweeps"])
    assert freed == scan["reclaimable_disk_bytes"] > 1 << 20


def test_many_targets_fit_one_screen_and_end_with_a_total(user):
    for number in range(40):
        store_with(user.home / f"src/project-{number}", 100)
    for command in (["scan"], *([name, "--scan", user.home] for name in ("plan", "usage", "add"))):
        lines = user.run(*command).stdout.splitlines()
        assert len(lines) <= 28 and any("total, in 40 targets" in line for line in lines), command
    assert len(user.run("scan").stdout.splitlines()) <= 23
    assert user.run("scan", "-v").stdout.count("project-") >= 40


def test_scan_stays_out_of_dependencies_caches_and_the_trash(user):
    for folder in ("a/node_modules/b", "a/.git/c", ".cache/d", ".local/share/Trash/files/e", "tagged/f"):
        Store(user.home / folder)
    write(user.home / "tagged/CACHEDIR.TAG")
    (user.home / "link").symlink_to(Store(user.top / "outside").root)
    assert user.data("scan")["targets"] == [] and "No agent tool" in user.run("scan").stdout


@pytest.mark.linux
@pytest.mark.as_root
def test_scan_stays_on_one_file_system(user, mount):
    mount("-t", "tmpfs", "none", write(user.home / "disk/x").parent)
    Store(user.home / "disk/project")
    assert user.data("scan")["targets"] == [] and user.target("scan", user.home / "disk")


@pytest.mark.linux
def test_following_enrols_what_appears_and_remembers_what_was_removed(user):
    first, withdrawn, deleted = (Store(user.home / "src" / name) for name in ("first", "withdrawn", "deleted"))
    write(user.config, 'schedule = "auto"')
    assert "Following ~" in user.run("add", "--follow", user.home).stdout
    user.run("remove", withdrawn.root)
    shutil.rmtree(deleted.root)
    run = Store(user.home / "src/new").run(OLD)
    write(user.config, 'schedule = "auto"\n[[rule]]\nname = "r"\nroot = "~/c"\nmatch = "*"\nolder_than = "1d"')
    user.run("stop")
    user.daemon(env=user.clock("+25h"))
    wait_until(lambda: "new" in enrolled(user))
    assert enrolled(user) == {"first", "new"} and run.exists()
    assert user.data("remove", "--scan", user.home)["unfollowed"] == [str(user.home)] and enrolled(user) == set()


@pytest.mark.linux
def test_a_renamed_project_keeps_its_flags_and_stays_withdrawn(user):
    thesis, archive = (Store(user.home / "src" / name) for name in ("thesis", "archive"))
    thesis.configure("[gc]\nkeep_last_checkpoints = 1")
    thesis.history(4)
    user.run("add", thesis.root, "--keep-last", "500")
    user.run("add", "--follow", user.home)
    user.run("remove", archive.root)
    for store in (thesis, archive):
        store.root.rename(f"{store.root}-2027")
    assert user.target("plan", f"{thesis.root}-2027")["summary"]["planned_delete"] == 0
    user.run("stop")
    user.daemon(env=user.clock("+25h"))
    wait_until(lambda: enrolled(user) == {"thesis-2027"})
    assert user.target("status")["flags"]["keep_last"] == 500


def test_a_project_keeps_its_flags_when_another_takes_its_name(user):
    old = Store(user.home / "app")
    user.run("add", old.root, "--keep-last", "500")
    old.root.rename(user.home / "app-old")
    user.run("sweep", "--yes", Store(old.root).root)
    user.run("add", "--scan", user.home, "--keep-last", "5")
    assert [target["flags"]["keep_last"] for target in user.data("status")["targets"]] == [500, 500]


def test_a_followed_folders_flags_protect_a_project_that_is_not_yet_enrolled(user):
    user.run("add", "--follow", user.home, "--keep-last", "500")
    new = Store(user.home / "new")
    new.configure("[gc]\nkeep_last_checkpoints = 1")
    new.history(4)
    assert user.target("plan", new.root)["summary"]["planned_delete"] == 0


def test_a_plan_of_several_targets_names_the_kinds_that_go_and_what_is_blocked(user, agents):
    agents.plan("p", "applied")
    for name in ("p-1", "p-2"):
        agents.sandbox(name, OLD)
    write(Store(user.home / "other").path / "locks/odd.lock", "junk")
    shown = user.run("plan", "--scan", user.home).stdout
    assert "What goes: 2 sandboxes\n" in shown and "Blocked: 1 target." in shown


@pytest.mark.linux
@pytest.mark.as_root
def test_below_min_free_targets_run_at_once_and_then_a_person_is_told(user, mount):
    mount("-t", "tmpfs", "-o", "size=8m", "none", write(user.home / "disk/x").parent)
    store = Store(user.home / "disk/project")
    store.checkpoint({"big": "x" * (3 << 20)})
    run = store.run(OLD)
    write(user.config, 'schedule = "auto"\nmin_free = "40%"')
    user.run("add", store.root)
    write(user.home / "disk/filler", os.urandom(2 << 20))
    (told,) = wait_until(user.notifications)
    assert not run.exists() and "less than min_free (40%)" in told and f"{store.root} (3.0 MiB)" in told


@pytest.mark.parametrize("budget, policy, kept",
                         [("10MiB", 100, 6), ("10MiB", 4, 4), ("3500KiB", 100, 3), ("1B", 9, 1)])
def test_max_size_keeps_as_many_checkpoints_as_fit(user, store, budget, policy, kept):
    checkpoints = [store.checkpoint({"a": str(number) * (1 << 20)}, 100 - number) for number in range(6)]
    flags = ("--max-size", budget, "--keep-last", policy)
    promised = user.target("usage", *flags)["keep_last"][0]
    swept = user.target("sweep", "--yes", *flags)["summary"]
    assert [path.exists() for path in checkpoints] == [False] * (6 - kept) + [True] * kept
    assert (min(promised["keep_last"], 6), promised["disk_bytes"]) == (kept, swept["disk_bytes_deleted"])


def test_blobs_that_the_schedule_spares_do_not_count_against_the_budget(user, store, events):
    checkpoints = [store.checkpoint({"a": str(number) * (1 << 20)}, 100 - number) for number in range(6)]
    user.run("add", "--max-size", "3500KiB")
    events.event("swept")
    events.event("planned")
    assert sum(path.exists() for path in checkpoints) == 3
