"""A FUSE mount that stands in for a network folder whose server has gone silent, or fails."""

import ctypes
import errno
import os
import select
import struct
import threading

import pytest

INIT, ACCESS = 26, 34


class Remote:
    """It lets a process enter it, and no more. `error` is its answer to the rest; with None, it gives none."""

    def __init__(self, user, folder, error=None):
        self.error, self.is_up = error, True
        try:
            self.device = os.open("/dev/fuse", os.O_RDWR)
        except OSError as problem:
            pytest.skip(f"no FUSE here: {problem}")
        folder.mkdir(parents=True, exist_ok=True)
        self.libc, self.folder = ctypes.CDLL(None), bytes(folder)
        options = f"fd={self.device},rootmode=40000,user_id={os.geteuid()},group_id={os.getegid()}"
        if self.libc.mount(b"stand-in", self.folder, b"fuse", 0, options.encode()) != 0:
            os.close(self.device)
            pytest.skip("cannot mount here")
        self.server = threading.Thread(target=self._serve)
        self.server.start()
        user.before_stopping.callback(self.unmount)

    def _serve(self):
        while self.is_up:
            if not select.select([self.device], [], [], 0.02)[0]:
                continue
            _, operation, unique = struct.unpack_from("IIQ", os.read(self.device, 1 << 20))
            body = struct.pack("II", 7, 31).ljust(64, b"\0") if operation == INIT else b""
            error = {INIT: 0, ACCESS: errno.ENOSYS}.get(operation, self.error)
            if error is not None:
                os.write(self.device, struct.pack("IiQ", 16 + len(body), -error, unique) + body)

    def unmount(self):
        if self.is_up:
            self.is_up = False
            self.server.join()
            self.libc.umount2(self.folder, 2)  # MNT_DETACH
            os.close(self.device)
