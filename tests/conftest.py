import collections
import os
import sys
from pathlib import Path

import pytest
from support.agents import Agents
from support.faults import Faults
from support.scratch import Scratch, write
from support.store import Store

SOURCE = Path(__file__).resolve().parent.parent


def pytest_addoption(parser):
    parser.addoption("--programs", default=SOURCE / "build/release", help="the build folder to test")
    parser.addoption("--soak", action="store_true", help="run the trials at their full counts")


def pytest_configure(config):
    config.addinivalue_line("markers", "as_root: needs root, to mount or to act as another user")
    config.addinivalue_line("markers", "linux: needs Linux, as does all of faults/ and whatever injects a fault")


def pytest_runtest_setup(item):
    needs_linux = item.get_closest_marker("linux") or item.path.parent.name == "faults"
    if sys.platform != "linux" and (needs_linux or {"faults", "mount"} & set(item.fixturenames)):
        pytest.skip("needs Linux")
    if item.get_closest_marker("as_root") and os.geteuid() != 0:
        pytest.skip("needs root")


def pytest_terminal_summary(terminalreporter):
    counts = collections.Counter()
    for report in terminalreporter.getreports("passed"):
        for name, count in report.user_properties:
            counts[name] += count
    for name, count in sorted(counts.items()):
        terminalreporter.line(f"{count:8} {name}")


@pytest.fixture
def tally(record_property):
    """Counts something for the summary."""
    return lambda name, count=1: record_property(name, count)


@pytest.fixture
def faults(user, programs):
    return Faults(user, programs)


@pytest.fixture
def source():
    return SOURCE


@pytest.fixture
def soak(request):
    return request.config.getoption("--soak")


@pytest.fixture
def programs(request):
    return Path(request.config.getoption("--programs")).resolve()


@pytest.fixture
def user(programs):
    with Scratch(programs) as scratch:
        yield scratch


@pytest.fixture
def store(user):
    return Store(user.project)


@pytest.fixture
def agents(user):
    return Agents(user.project, user.temp)


@pytest.fixture
def events(user):
    """A subscription to a daemon that sweeps every second."""
    write(user.config, 'schedule = "auto"\ninterval = "1s"\n')
    subscriber = user.connect()
    subscriber.call("subscribe")
    return subscriber


@pytest.fixture
def mount(user):
    """Mounts something in the scratch folder until the test ends."""
    def attach(*arguments):
        done = user.tool("mount", *arguments, code=None)
        if done.returncode != 0:
            pytest.skip(f"cannot mount here: {done.stderr.strip()}")
        user.cleanup.callback(user.tool, "umount", "--lazy", arguments[-1], cwd="/", code=None)
    return attach
