"""`why` and `usage`."""

import shutil

import pytest
from support.scratch import DAY, write


def test_why_a_checkpoint_stays_and_what_it_alone_holds(user, store):
    config = store.configure("[gc]\nkeep_last_checkpoints = 2")
    _, kept, _ = store.history(3)
    why = user.data("why", kept.name[:8])
    assert why["candidate"]["reason"] == "checkpoint-within-keep-last" and why["remedy"]
    assert why["settings"] == [{"name": "gc.keep_last_checkpoints", "value": "2", "source": f"{config}:2"}]
    own = [kept, *kept.iterdir(), store.blob_path("version 1")]
    assert why["sole_disk_bytes"] == sum(path.stat().st_blocks * 512 for path in own)
    assert "(awa.toml:2)" in user.run("why", kept, cwd=user.temp).stdout


def test_why_a_blob_names_its_holders_and_its_file(user, store):
    records = [*store.history(2), store.restore({"README": "shared"}, DAY)]
    store.checkpoint({"other": "file"})
    name = store.blob_path("shared").name
    for item in (name[:10], f"blake3:{name}", store.blob_path("shared").relative_to(user.project)):
        why = user.data("why", item)
        assert why["file"] == "README" and {holder["id"] for holder in why["holders"]} == {r.name for r in records}


def test_why_refuses_an_unknown_or_ambiguous_item(user, store):
    store.history(3)
    user.run("why", "zzz", code=3)
    assert "more than one" in user.run("why", "blake3:", code=2).stderr


def test_why_finds_sandboxes_sessions_and_rule_entries(user, agents):
    agents.plan("p", "queued")
    agents.session("01SESSION", DAY)
    write(user.config, '[[rule]]\nname = "r"\nroot = "~/cache"\nmatch = "*"\nolder_than = "7d"')
    for item, reason in ((agents.sandbox("p-1", 9 * DAY), "sandbox-plan-active"), ("01SESS", "session-too-recent"),
                         (write(user.home / "cache/entry", age=9 * DAY), "entry-expired")):
        assert user.data("why", item)["candidate"]["reason"] == reason


@pytest.mark.parametrize("position, keep_last", enumerate([50, 20, 10, 1]))
def test_each_figure_of_usage_is_what_that_sweep_frees(user, store, position, keep_last):
    store.configure("[gc]\nkeep_last_checkpoints = 30")
    store.history(60)
    store.run(30 * DAY)
    row = user.target("usage")["keep_last"][position]
    summary = user.target("sweep", "-y", "--keep-last", keep_last)["summary"]
    assert (row["keep_last"], row["count"], row["disk_bytes"]) == (keep_last, summary["deleted"],
                                                                   summary["disk_bytes_deleted"])


def test_usage_draws_the_reclaimable_part(user, store):
    store.history(4)
    shutil.rmtree(store.checkpoint({"gone": "x" * 99999}))
    blob, = [kind for kind in user.target("usage")["kinds"] if kind["kind"] == "blob"]
    assert (blob["count"], blob["reclaimable_count"]) == (6, 1)
    assert "░█" in user.run("usage").stdout
