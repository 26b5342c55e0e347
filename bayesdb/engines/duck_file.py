"""A DuckDB file that this process has open, its flushing, and the locks that keep writers out."""

import os
import struct
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from weakref import WeakSet

_SPARE_BYTE = 2**62  # past the end of any file
_OPEN: "WeakSet[OpenFile]" = WeakSet()


class OpenFile:
    """What the connections to one file share. It lasts until the last of them lets go."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.writing = threading.RLock()
        """DuckDB keeps out other processes, but not other threads."""
        self._file: BinaryIO | None = None

    @classmethod
    def at(cls, path: Path) -> "OpenFile":
        """A second name of an open file, such as a hard link, must not open it a second time."""
        with suppress(OSError):
            status = path.stat()
            for known in list(_OPEN):
                if known._file and os.path.samestat(status, os.fstat(known._file.fileno())):
                    return known
        return cls(Path(os.path.realpath(path)))  # the log belongs beside the file, not a link

    def hold(self, read_only: bool) -> None:
        """Backs up the lock that DuckDB has just taken.

        That is a POSIX lock, which a process loses on closing any descriptor of the file: after a
        backup, say, or a pattern that matches it. Linux has locks that belong to one descriptor.
        """
        if self._file:
            return
        self._file = self.path.open("rb" if read_only else "r+b", buffering=0)
        _OPEN.add(self)
        if sys.platform == "linux":
            import fcntl

            kind = fcntl.F_RDLCK if read_only else fcntl.F_WRLCK
            lock = struct.pack("hhqqi4x", kind, os.SEEK_SET, _SPARE_BYTE, 1, 0)  # struct flock
            with suppress(OSError):  # not every file system has them
                fcntl.lockf(self._file, fcntl.LOCK_UN, 1, _SPARE_BYTE)  # the two kinds conflict
                fcntl.fcntl(self._file, fcntl.F_OFD_SETLK, lock)

    def start_flush(self) -> None:
        """Has new rows written to the disk meanwhile, so that their commit need not wait for it."""

        def flush(descriptor: int) -> None:
            with suppress(OSError):
                os.fsync(descriptor)

        # Linux tells each descriptor of a failed write, so the commit's own flush still sees it.
        if self._file and sys.platform == "linux":
            threading.Thread(target=flush, args=[self._file.fileno()], daemon=True).start()

    def __del__(self) -> None:
        self.release()

    def release(self) -> None:
        if self._file:
            self._file.close()
            self._file = None


def _release_all() -> None:
    """A forked worker would else keep the lock after its parent has closed the database."""
    for known in list(_OPEN):
        known.release()


if sys.platform == "linux":
    os.register_at_fork(after_in_child=_release_all)
