"""The `cleanup` commands, their settings, and the kinds that are plain files."""

import re

import pytest
from support.agents import Agents
from support.scratch import DAY, HOUR, backdate, children, listing, write


@pytest.fixture
def example(agents):
    """The project of the examples in the manual of `agents cleanup`."""
    agents.plan("running", "processing")
    for suffix, age in (("plan123-abcd", 3 * DAY), ("plan9-x", 5 * DAY), ("running-x", 9 * DAY), ("young-x", HOUR)):
        agents.sandbox(suffix, age + 60)
    agents.checkpoints("plan456", 65)
    agents.checkpoints("plan7", 50)
    agents.checkpoints("plan8", 5)
    for number in range(8):
        agents.log(f"day/{number}.log", (40 if number < 3 else 1) * DAY)
    for number in range(5):
        agents.backup(f"{number}.tar", (8 if number < 2 else 1) * DAY)


def table(output):
    return [(kind, *map(int, counts)) for kind, *counts in
            re.findall(r"(\w+) +scanned=(\d+) +(?:to remove|removed)=(\d+) +skipped=(\d+)", output)]


SCANNED = [("Sandboxes", 4, 2, 1), ("Checkpoints", 120, 15, 0), ("Sessions", 0, 0, 0), ("Logs", 8, 3, 0),
           ("Backups", 5, 2, 0)]


@pytest.mark.parametrize("command", ["scan", "purge --all --dry-run"])
def test_scan(user, example, command):
    before = listing(user.project) | listing(user.temp)
    output = user.run("cleanup", *command.split()).stdout
    assert table(output) == SCANNED
    assert f"[sandbox] {user.temp}/ca-sandbox-plan123-abcd (3 days old; doubtful: no database knows its plan" in output
    assert "plan456/checkpoint_003.json (excess)" in output
    assert "ca-sandbox-running-x (sandbox-plan-active" in output
    assert listing(user.project) | listing(user.temp) == before


def test_purge(user, example):
    output = user.run("cleanup", "purge", "--yes").stdout
    assert table(output) == SCANNED[:3] + [("Logs", 0, 0, 0), ("Backups", 0, 0, 0)]
    assert sorted(path.name for path in children(user.temp)) == ["ca-sandbox-running-x", "ca-sandbox-young-x"]
    assert "ca-sandbox-running-x: sandbox-plan-active" in (user.state / "awagcd.log").read_text()
    assert [row[2] for row in table(user.run("cleanup", "purge", "--all", answer="y\n").stdout)[5:]] == [0, 0, 0, 3, 2]


def test_status_works_outside_a_project(user):
    lines = [" ".join(line.split()) for line in user.run("cleanup", "status").stdout.splitlines()]
    assert lines[2:] == ["Sandbox max age: 48 hours", "Checkpoint max/plan: 50", "Session inactivity: 30 days",
                         "Log retention: 30 days", "Backup retention: 7 days", "Schedule: manual"]


def test_the_home_state_is_chosen_only_by_cleanup_or_root(user):
    Agents(user.home, user.temp)
    user.run("plan", code=3)
    assert user.target("cleanup", "scan")["root"] == user.target("plan", "--root", user.home)["root"] == str(user.home)


def test_later_settings_win(user, agents):
    def log_days(**options):
        return [row["value"] for row in user.target("policy", **options)["settings"] if "log_ret" in row["name"]]

    user.run("start", env={"CLEVERAGENTS_LOG_RETENTION_DAYS": 1})
    assert log_days() == ["30"]
    write(user.config, "[agents]\ncleanup_log_retention_days = 40")
    assert log_days() == ["40"]
    write(user.home / ".cleveragents/config.toml", "[core.log]\nretention-days = 50\n[other]\nkey = 1")
    assert log_days() == ["50"]
    write(user.project / "config.local.toml", '"core.log.retention-days" = 60')
    assert log_days() == ["60"]
    assert log_days(env={"CLEVERAGENTS_LOG_RETENTION_DAYS": " 70 "}) == ["70"]


@pytest.mark.parametrize("name, value", [("LOG_RETENTION_DAYS", value) for value in ("0", "-1", "1.5", "soon", "")] +
                         [("CHECKPOINT_MAX", "1"), ("CLEANUP_SCHEDULE", "daily")])
def test_a_bad_value_is_exit_4(user, agents, name, value):
    log = agents.log("a.log", 90 * DAY)
    assert name in user.run("cleanup", "purge", "--all", "-y", env={f"CLEVERAGENTS_{name}": value}, code=4).stderr
    assert log.exists()


def test_never_turns_one_kind_off(user, agents):
    log, backup = agents.log("a.log", 900 * DAY), agents.backup("b", 900 * DAY)
    user.run("cleanup", "purge", "--all", "-y", env={"CLEVERAGENTS_LOG_RETENTION_DAYS": "Never"})
    assert log.exists() and not backup.exists()


def test_older_than_only_lengthens_and_other_awa_flags_leave_it_out(user, agents, store):
    agents.log("young.log", 10 * DAY)
    agents.log("old.log", 40 * DAY)
    for age, going in (("1d", 1), ("50d", 0)):
        assert user.data("plan", "--all", "--older-than", age)["targets"][1]["summary"]["planned_delete"] == going
    assert user.target("plan", "--keep-last", "1")["type"] == "awa"


def test_checkpoints_go_by_number_and_the_last_written_stays(user, agents):
    for number in range(1, 13):
        write(agents.path / f"checkpoints/p/checkpoint_{number}.json", age=1 if number == 4 else 100 - number)
    write(agents.path / "checkpoints/p/notes.json", age=900 * DAY)
    user.run("cleanup", "purge", "-y", env={"CLEVERAGENTS_CHECKPOINT_MAX": 3})
    assert listing(agents.path / "checkpoints/p") == {"notes.json", *(f"checkpoint_{n}.json" for n in (1, 4, 11, 12))}


def test_an_open_log_stays(user, agents):
    held, free, other = (agents.log(name, 90 * DAY) for name in ("held.log", "sub/free.log", "notes.txt"))
    with open(held):
        assert user.reasons("cleanup", "purge", "--all", "-y") == {"held.log": "in-use", "free.log": "log-expired"}
    assert held.exists() and other.exists() and not free.exists()


@pytest.mark.parametrize("name", ["logs", "backups", "checkpoints"])
def test_a_symlinked_folder_is_reported_and_not_followed(user, agents, name):
    for number in range(60):
        write(user.home / f"outside/p/checkpoint_{number}.json")
    write(user.home / "outside/a.log")
    before = listing(backdate(user.home / "outside", 900 * DAY))
    (agents.path / name).symlink_to(user.home / "outside")
    assert user.reasons("cleanup", "purge", "--all", "-y") == {name: "unreadable"}
    assert listing(user.home / "outside") == before


def test_a_folder_named_by_a_setting_may_be_a_symlink_but_not_home(user, agents):
    log = write(user.home / "real/a.log", age=90 * DAY)
    (user.home / "link").symlink_to("real")
    user.run("cleanup", "purge", "--all", "-y", env={"CLEVERAGENTS_LOG_DIR": "~"}, code=4)
    assert log.exists()
    user.run("cleanup", "purge", "--all", "-y", env={"CLEVERAGENTS_LOG_DIR": user.home / "link"})
    assert not log.exists()


def test_a_request_without_an_environment_sweeps_by_the_recorded_one_or_not_at_all(user, agents):
    log = agents.log("a.log", 90 * DAY)
    daemon = user.connect()
    assert daemon.call("sweep", root=user.project, all=True, yes=True)["targets"][0]["warnings"] and log.exists()
    user.run("add")
    daemon.call("sweep", root=user.project, all=True, age_by="mtime", yes=True)
    assert not log.exists()


@pytest.mark.as_root
def test_a_mount_in_place_of_backups_is_not_entered(user, agents, mount):
    outside = write(user.home / "outside/file", age=90 * DAY)
    mount("--bind", outside.parent, agents.backup("hidden", 0).parent)
    assert user.reasons("cleanup", "purge", "--all", "-y") == {"backups": "mount-point"} and outside.exists()


def test_a_config_that_is_out_of_reach_is_not_taken_for_the_defaults(user, agents):
    backup = agents.backup("b", 90 * DAY)
    write(user.home / "other/awagc/config.toml", '[agents]\ncleanup_backup_retention_days = "never"')
    user.run("start")
    user.run("cleanup", "purge", "--all", "-y", env={"XDG_CONFIG_HOME": user.home / "other"}, code=4)
    (user.home / ".config").symlink_to("unmounted")
    assert "symlink to nothing" in user.run("cleanup", "purge", "--all", "-y", code=4).stderr and backup.exists()
