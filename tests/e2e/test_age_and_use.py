"""How old a file is, which ones are the newest, how much they take, and who uses them."""

import ctypes
import mmap
import os
import socket
import sys
import time

import pytest
from support.scratch import DAY, HOUR, backdate, write

OLD = 30 * DAY


def rule(user, **limits):
    lines = [f"{key} = {value!r}" for key, value in dict(name="r", root="~/cache", match="*", **limits).items()]
    write(user.config, "[[rule]]\n" + "\n".join(lines))
    (user.home / "cache").mkdir(exist_ok=True)
    return user.home / "cache"


def sweep(user, *flags):
    return user.reasons("sweep", "--yes", "--rule", "r", *flags)


def test_a_copy_is_as_old_as_its_arrival(user, agents):
    user.by_dates = False
    agents.backup("copied", 20 * DAY)
    agents.log("copied.log", 2 * OLD)
    agents.sandbox("p-1", OLD)
    output = user.run("sweep", "--all", "--yes", "-v").stdout
    assert "dated 20 days ago, but copied or changed here" in output and "--age-by mtime goes by dates" in output
    assert set(user.reasons("plan", "--all").values()) == {"arrived-recently"}
    assert user.target("sweep", "--all", "--yes", "--age-by", "mtime")["summary"]["deleted"] == 3


def test_what_arrived_long_enough_ago_goes_but_not_what_was_moved_in_since(user):
    user.by_dates = False
    cache = rule(user, older_than="2s", min_age="1s")
    settled, moved = (backdate(write(user.home / name / "file").parent, OLD) for name in ("cache/settled", "moved"))
    time.sleep(2.1)
    moved.rename(cache / "moved")
    reasons = user.reasons("plan", "--rule", "r")
    assert reasons["settled"] == "entry-expired"
    assert reasons["moved"] == "arrived-recently" or time.time() - (cache / "moved").stat().st_ctime > 2


def test_a_new_hard_link_renews_nothing(user):
    user.by_dates = False
    os.link(write(rule(user, older_than="7d") / "linked", age=OLD), user.home / "other name")
    assert sweep(user) == {"linked": "entry-expired"}


def test_the_schedule_leaves_a_blob_that_has_just_arrived(user, store, events):
    blob, run = store.blob("its checkpoint is still being copied"), store.run(OLD)
    backdate(blob, OLD)
    user.run("add")
    events.event("swept")
    assert blob.exists() and not run.exists()


def test_a_symlink_or_a_future_date_takes_no_place_and_a_links_target_stays(user):
    cache = rule(user, older_than="7d", keep_last=1)
    for name, age in dict(future=-DAY, newest=10 * DAY, linked=20 * DAY, other=OLD).items():
        write(cache / name, age=age)
    (cache / "latest").symlink_to("linked")
    assert sweep(user) == {"future": "entry-within-keep-last", "latest": "entry-within-keep-last", "linked": "in-use",
                           "newest": "entry-within-keep-last", "other": "entry-expired"}


def test_ties_go_by_name_with_digits_as_numbers(user):
    cache = rule(user, older_than="7d", keep_last=1)
    for name in ("job-9", "job-10", "job-2"):
        os.utime(write(cache / name), (1e9, 1e9))
    sweep(user)
    assert os.listdir(cache) == ["job-10"]


def test_max_size_counts_blocks_and_each_inode_once(user):
    cache = rule(user, max_size="1500KiB")
    with open(cache / "sparse", "wb") as sparse:
        sparse.truncate(1 << 30)
    os.link(write(cache / "one", os.urandom(1 << 20)), cache / "two")
    backdate(cache, DAY)
    write(cache / "over", os.urandom(1 << 20), age=2 * DAY)
    assert {name for name, reason in sweep(user).items() if reason == "entry-over-budget"} == {"over"}


def test_checkpoints_that_either_order_keeps_stay(user, agents):
    files = agents.checkpoints("p", 6)
    backdate(files[2], 1)  # the numbering has restarted
    user.run("sweep", "--yes", env={"CLEVERAGENTS_CHECKPOINT_MAX": 2})
    assert [file.exists() for file in files] == [True, False, True, False, False, True]


@pytest.mark.linux
def test_a_mapped_file_a_listening_socket_and_a_running_script_are_in_use(user):
    cache = rule(user, older_than="7d")
    for name in ("mapped", "listening", "script", "idle"):
        write(cache / name / "file", "import os, sys; print(flush=True); sys.stdin.read()")
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p
    with open(cache / "mapped/file") as file:  # Python's own mmap keeps a descriptor
        address = libc.mmap(None, ctypes.c_size_t(1), mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), ctypes.c_long(0))
    user.cleanup.callback(libc.munmap, ctypes.c_void_p(address), ctypes.c_size_t(1))
    listener = user.cleanup.enter_context(socket.socket(socket.AF_UNIX))
    listener.bind(str(cache / "listening/socket"))
    listener.listen()
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(cache / "idle/socket"))
    user.start(sys.executable, "cache/script/file", cwd=user.home, stdin=-1, stdout=-1).stdout.readline()
    backdate(cache, OLD)
    assert sweep(user) == {"mapped": "in-use", "listening": "in-use", "script": "in-use", "idle": "entry-expired"}


def test_an_awa_temp_that_is_open_stays(user, store):
    with open(write(store.path / "store/tmp/upload", age=3 * DAY)):
        assert user.reasons("sweep", "--yes") == {"upload": "in-use"}


@pytest.mark.linux
def test_a_kernel_thread_is_no_writer(user, store):
    if not os.path.exists("/proc/2/comm") or open("/proc/2/comm").read() != "kthreadd\n":
        pytest.skip("no kernel thread can be seen from here")
    run = store.run(OLD)
    store.lock(2, age=HOUR)
    user.run("gc")
    assert not run.exists()


@pytest.mark.linux
@pytest.mark.as_root
def test_a_daemon_that_cannot_see_other_processes_honours_their_locks(user, store):
    hidden = ("unshare", "--pid", "--fork", "--mount-proc")
    if user.tool(*hidden, "true", code=None).returncode != 0:
        pytest.skip("no PID namespaces here")
    run = store.run(OLD)
    store.lock()
    assert "lock-active" in user.tool(*hidden, *user.client("gc", "--ephemeral")).stdout and run.exists()


def test_a_session_is_as_old_as_its_newest_message(user, agents):
    for name in ("chatty", "quiet"):
        agents.session(name, 2 * OLD)
    agents.sql("ALTER TABLE session_messages ADD COLUMN created_at TEXT")
    agents.sql("UPDATE session_messages "
               "SET created_at = datetime('now', iif(session_id = 'chatty', '-1 day', '-1 year'))")
    assert user.reasons("sweep", "--all", "--yes") == {"chatty": "session-too-recent", "quiet": "session-inactive"}


def test_deleting_a_session_honours_the_foreign_keys(user, agents):
    for name in ("cascading", "needed"):
        agents.session(name, 2 * OLD)
    agents.sql("CREATE TABLE files (message INTEGER REFERENCES session_messages ON DELETE CASCADE)")
    agents.sql("INSERT INTO files SELECT id FROM session_messages")
    agents.sql("CREATE TABLE notes (text, session TEXT REFERENCES sessions ON DELETE SET NULL)")
    agents.sql("INSERT INTO notes VALUES ('kept', 'cascading')")
    agents.sql("CREATE TABLE invoices (session TEXT REFERENCES sessions)")
    agents.sql("INSERT INTO invoices VALUES ('needed')")
    assert user.reasons("sweep", "--all", "--yes") == {"cascading": "session-inactive", "needed": "in-use"}
    assert agents.sql("SELECT count(*) FROM files") == [(2,)] and agents.sql("SELECT * FROM notes") == [("kept", None)]
    assert agents.sql("PRAGMA foreign_key_check") == []
