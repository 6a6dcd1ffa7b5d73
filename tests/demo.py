"""Makes a sample project in a scratch folder, plans it and sweeps it. usage: demo.py FOLDER_OF_PROGRAMS"""

import sys

from support.agents import Agents
from support.scratch import DAY, HOUR, Scratch, write
from support.store import Store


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


def main(programs):
    with Scratch(programs) as scratch:
        make_project(scratch)
        terminal = {"TERM": "xterm"} if sys.stdout.isatty() else {}
        for command in ("plan", "usage", "sweep --yes", "history"):
            print(f"\n$ awagc-client {command}", flush=True)
            if scratch.start(scratch.programs / "awagc-client", *command.split(), env=terminal).wait() != 0:
                sys.exit(f"{command} failed")


if __name__ == "__main__":
    main(sys.argv[1])
