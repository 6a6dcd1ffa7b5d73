"""Real traffic against the schema and the docs."""

import json
import re

import jsonschema
import pytest
from support.scratch import DAY, RpcError


def test_traffic_fits_the_schema(user, store, agents, faults, source):
    schema = json.loads((source / "docs/protocol.schema.json").read_text())
    checkpoints = store.history(3)
    agents.sandbox("p-1", 9 * DAY)
    agents.session("old", 90 * DAY)
    user.run("start", env=faults.env("mutating", 1, "sleep 0.2", store.path / "checkpoints"))  # time for progress
    daemon, here = user.connect(), {"root": str(user.project), "env": user.env}
    requests = [("subscribe", {}), ("watch", {}), ("add", here), ("plan", {**here, "all": True}), ("policy", here),
                ("usage", here), ("why", {**here, "item": checkpoints[0].name}),
                ("why", {**here, "item": str(store.blob_path("shared"))}), ("status", {"path": str(user.project)}),
                ("sweep", {**here, "keep_last": 1, "yes": True, "undoable": True}), ("undo", {**here, "list": True}),
                ("why", {**here, "item": checkpoints[0].name}), ("undo", {**here, "item": checkpoints[0].name}),
                ("pin", here), ("unpin", {**here, "item": checkpoints[0].name}), ("empty", {**here, "yes": True}),
                ("scan", {"env": user.env}), ("history", {"limit": 5}), ("cancel", {"id": 99}),
                ("start", {}), ("remove", here), ("stop", {})]
    assert {method for method, _ in requests} == set(schema["$defs"]["request"]["properties"]["method"]["enum"])
    with pytest.raises(RpcError):
        daemon.call("plan")
    for method, params in requests:
        jsonschema.validate({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, schema)
        result = daemon.call(method, **params)
        jsonschema.validate(result, {"$defs": schema["$defs"], "$ref": f"#/$defs/{method}_result"})
    validator = jsonschema.Draft202012Validator(schema)
    for message in daemon.received:
        validator.validate(message)
    assert {line.get("method") for line in daemon.received} == {None, "candidates", "deleted", "progress", "event"}

    batch = next(message for message in daemon.received if message.get("method") == "deleted")
    batch["params"]["items"][0]["reason"] = "checkpoint-latest"
    assert not validator.is_valid(batch)


def test_the_one_liner_in_the_docs_gets_its_answer_after_closing_its_side(user, store, source):
    store.history(2)
    line = re.search(r"```sh\n(.*?socat.*?)```", (source / "docs/protocol.md").read_text(), re.S)[1]
    output = user.tool("sh", "-c", line, env={"PATH": f"{user.programs}:{user.env['PATH']}"}).stdout
    assert json.loads(output.splitlines()[-1])["result"]["targets"][0]["summary"]["retained"] == 5


def test_the_docs_name_every_command_and_flag(user, source):
    page = (source / "docs/commands.md").read_text()
    commands = re.findall(r"^  ([a-z]+)  ", user.run("--help").stdout, re.M)
    flags = {flag for command in commands for flag in re.findall(r"--[a-z-]+", user.run(command, "--help").stdout)}
    assert len(commands) == 20
    assert [name for name in (*commands, *flags) if not re.search(rf"[` \[]{name}\b", page)] == []
    assert user.run("--version").stdout.startswith("awagc-client 0.")


def test_the_man_page_is_that_of_this_client(user, source):
    assert user.run("--man-page").stdout == (source / "docs/man/awagc-client.1").read_text(), "run ./dev manual"


def test_links_in_the_docs_lead_somewhere(source):
    for page in [*source.glob("*.md"), *source.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
            assert target.exists() and anchor in ["", *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-")
                                                        for each in headings)], f"{page.name}: {path}#{anchor}"
