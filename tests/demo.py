"""Fills a scratch home folder, then scans, sweeps and follows it. usage: demo.py FOLDER_OF_PROGRAMS"""

import os
import sys

from support.agents import Agents
from support.scratch import DAY, HOUR, Scratch, write
from support.store import Store
from support.tools import Tools, session_id

MIB = 1 << 20


def make_project(scratch):
    store = Store(scratch.project)
    store.configure("[gc]\nkeep_last_checkpoints = 10\n")
    lines = store.lines({f"src/file{number:03}.c": f"/* {number} */\n" * 900 for number in range(300)})
    for step in range(40):
        for number in range(step % 30, 300, 30):
            lines[number] = store.line(f"src/file{number:03}.c", f"/* {number}, edit {step} */\n" * 900)
        store.checkpoint(lines, age=(40 - step) * HOUR)
    for days in (1, 3, 20, 45):
        store.run(days * DAY)
    write(store.path / "store/tmp/upload", "left behind", age=3 * DAY)

    agents = Agents(scratch.project, scratch.temp)
    for plan, state in (("plan1", "applied"), ("plan2", "processing"), ("plan3", "cancelled")):
        agents.plan(plan, state)
        agents.sandbox(f"{plan}-x7", age=4 * DAY)
    agents.checkpoints("plan1", 60)


def make_leftovers(scratch):
    tools = Tools(scratch, os.urandom(2 * MIB))
    for row in ("claude_code_task_output", "claude_code_versions", "codex_marketplace_staging", "codex_worktrees",
                "opencode_packs"):
        getattr(tools, row)()
    for number in range(10, 16):
        tools.files(tools.claude, f"debug/{session_id(number)}.txt", f"projects/-src-app/{session_id(number)}.jsonl")


def main(programs):
    with Scratch(programs) as scratch:
        make_project(scratch)
        make_leftovers(scratch)
        write(scratch.config, 'schedule = "auto"\n')
        terminal = {"TERM": "xterm"} if sys.stdout.isatty() else {}
        print("The samples were made a moment ago, so each command also gets --age-by mtime.")
        for command in ("scan", "plan", "sweep --scan ~ --yes", "add --follow ~ --yes", "history --limit 1"):
            print(f"\n$ awagc-client {command}", flush=True)
            arguments = [scratch.home if word == "~" else word for word in command.split()]
            if scratch.start(*scratch.client(*arguments), env=terminal).wait() != 0:
                sys.exit(f"{command} failed")


if __name__ == "__main__":
    main(sys.argv[1])
