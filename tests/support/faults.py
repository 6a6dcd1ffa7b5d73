"""Drives tests/faults/preload.cpp."""

from .scratch import wait_until


class Faults:
    def __init__(self, user, programs):
        self.user, self.library, self.log = user, programs / "tests/libpreload.so", user.top / "calls"

    def env(self, calls, at=0, do="", under=None):
        """The variables for a daemon whose call number `at` meets `do`."""
        self.log.write_text("")
        return dict(LD_PRELOAD=self.library, FAULT_UNDER=under or self.user.top, FAULT_CALLS=calls, FAULT_LOG=self.log,
                    FAULT_AT=at, FAULT_DO=do)

    def calls(self):
        return self.log.read_text(errors="replace").splitlines()

    def pause(self, at, under):
        """The variables for a daemon that waits before a mutating call until `resume`."""
        top = self.user.top
        self.user.cleanup.callback(self.resume)
        return self.env("mutating", at, f"touch {top}/paused; while [ -e {top}/paused ]; do sleep 0.01; done", under)

    def wait_for_pause(self):
        wait_until((self.user.top / "paused").exists)

    def resume(self):
        (self.user.top / "paused").unlink(missing_ok=True)
