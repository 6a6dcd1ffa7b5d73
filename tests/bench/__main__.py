"""usage: python3 -m bench FOLDER_OF_PROGRAMS [SECTION...]     With AWA naming an awa program, that is timed too."""

import sys

from support.scratch import Scratch

from . import files, stores
from .meter import Meter

SECTIONS = (stores.reference, stores.undo, stores.unshared, stores.small, stores.growth, stores.writers,
            files.home, files.trees, files.entries, files.sandboxes, files.worktrees, files.sessions)


def main(programs, *names):
    sections = {run.__name__: run for run in SECTIONS}
    if not set(names) <= set(sections):
        sys.exit(f"the sections are: {' '.join(sections)}")
    for name in names or sections:
        print(f"\n{name}", flush=True)
        with Scratch(programs) as user:
            sections[name](user, Meter(user))


main(*sys.argv[1:])
