"""Runs jevc with a fault at its Nth change to the disk: `faults.py kill|full N ARGUMENT...`."""

import errno
import os
import signal
import sys

from jevc.__main__ import main

kind, left = sys.argv.pop(1), int(sys.argv.pop(1))


def faulty(function):
    def call(*arguments, **options):
        global left
        left -= 1
        if left == 0 and kind == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if left <= 0 and kind == "full":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return function(*arguments, **options)

    return call


for name in ("fsync", "replace", "unlink") if kind == "kill" else ("fsync",):
    setattr(os, name, faulty(getattr(os, name)))
main()
