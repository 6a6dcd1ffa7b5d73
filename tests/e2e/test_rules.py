"""Rules in the user's config."""

import os
import re

import pytest
from support.scratch import DAY, HOUR, backdate, listing, write


def rule(user, match="*", root="~/cache", **limits):
    lines = [f'{key} = {value!r}' for key, value in dict(name="r", root=root, match=match, **limits).items()]
    write(user.config, "[[rule]]\n" + "\n".join(lines))
    return user.home / "cache"


def sweep(user, *flags):
    return user.reasons("sweep", "--yes", "--rule", "r", *flags)


def test_the_limits_apply_in_order(user):
    cache = rule(user, "job-*", older_than="7d", keep_last=1, max_size="350KiB")
    for name, age in dict(a=60, b=120, c=2 * HOUR, d=3 * HOUR, e=8 * DAY).items():
        backdate(write(cache / f"job-{name}/data", os.urandom(100 << 10)).parent, age)
    write(cache / "other", age=90 * DAY)
    assert sweep(user) == {"job-a": "entry-within-keep-last", "job-b": "entry-too-recent", "job-c": "entry-too-recent",
                           "job-d": "entry-over-budget", "job-e": "entry-expired"}
    assert sorted(os.listdir(cache)) == ["job-a", "job-b", "job-c", "other"]
    assert user.data("history", "--rule", "r")["sweeps"][0]["summary"]["deleted"] == 2


def test_matching_enters_no_repository_store_or_symlink_and_takes_no_side_file(user):
    cache = rule(user, "**/*.*", older_than="1d")
    kept = [write(cache / name) for name in ("x/.git/a.log", "x/.awa/a.log", "db.sqlite", "db.sqlite-wal",
                                             "../outside/a.log")]
    gone = write(cache / "x/y/a.log")
    (cache / "link").symlink_to("../outside")
    backdate(user.home, 9 * DAY)
    assert sweep(user) == {"a.log": "entry-expired", "db.sqlite": "in-use"}
    assert all(path.exists() for path in kept) and not gone.exists()


def test_our_own_state_is_never_taken(user):
    rule(user, root="~/.local", older_than="1s", min_age="1s")
    user.run("start")
    backdate(user.home / ".local", 9 * DAY)
    assert sweep(user) == {} and user.state.exists()


def test_an_entry_in_use_stays_and_older_than_only_lengthens(user):
    cache = rule(user, older_than="2d")
    for name, days in dict(held=9, old=9, middle=3, young=1).items():
        write(cache / name, age=days * DAY + 60)
    assert user.reasons("plan", "--rule", "r", "--older-than", "1d")["young"] == "entry-too-recent"
    with open(cache / "held"):
        assert sweep(user, "--older-than", "5d")["held"] == "in-use"
    assert listing(cache) == {"held", "middle", "young"}


@pytest.mark.parametrize("change, line", [
    ({"root": "/"}, 3), ({"root": "~"}, 3), ({"root": "~/cache/../.."}, 3), ({"root": "cache"}, 3),
    ({"match": "/a"}, 4), ({"match": "a/../b"}, 4), ({"older_than": "0d"}, 5), ({"older_than": 7}, 5),
    ({"olderthan": "7d"}, 6), ({"max_size": "10"}, 6), ({"keep_last": -1}, 6)])
def test_an_invalid_rule_names_its_line(user, change, line):
    rule(user, **{"older_than": "7d", **change})
    assert f"{user.config}:{line}:" in user.run("plan", "--rule", "r", code=4).stderr


def test_a_rule_needs_a_limit_and_a_name_of_its_own(user):
    rule(user)
    assert "older_than or max_size" in user.run("plan", "--rule", "r", code=4).stderr
    rule(user, older_than="1d")
    assert "no rule named x; it has r" in user.run("plan", "--rule", "x", code=3).stderr
    write(user.config, (user.config.read_text() + "\n") * 2)
    assert f"{user.config}:7:" in user.run("plan", "--rule", "r", code=4).stderr


def test_a_config_as_people_save_it(user):
    write(user.config, '\ufeffInterval = "1h30m"\r\n[[Rule]]\r\n  NAME = "r"\r\nroot = "~/cache/"\r\nmatch = "*"\r\n'
                       'older_than = " 2W "\r\nmax_size = "10 GB"\r\n')
    write(user.home / "cache/young", age=13 * DAY)
    write(user.home / "cache/old", age=15 * DAY)
    assert sweep(user) == {"young": "entry-too-recent", "old": "entry-expired"}
    assert user.data("status")["interval"] == "90m"


@pytest.mark.parametrize("name, goes, stays", [
    ("debug-logs", [".sometool/debug/a/1.log"], [".sometool/debug/notes.txt"]),
    ("staging", [".cache/sometool/staging/job-0/f"], [f".cache/sometool/staging/job-{n}/f" for n in (1, 2, 3)]),
    ("pack-files", [f".local/share/sometool/snapshots/{top}/objects/pack/tmp_pack_a" for top in ("p", "q/r")],
     [".local/share/sometool/snapshots/p/objects/pack/pack-1.pack"])])
def test_the_recipes_in_the_docs(user, source, name, goes, stays):
    write(user.config, "\n".join(re.findall(r"```toml\n(.*?)```", (source / "docs/rules.md").read_text(), re.S)))
    for position, path in enumerate(goes + stays):
        backdate(write(user.home / path).parent, (60 - position) * DAY)
    user.run("sweep", "--yes", "--rule", name)
    assert [path for path in goes + stays if (user.home / path).exists()] == stays
