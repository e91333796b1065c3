"""Starts a Python program by forking a process that has already imported Hypoweb.

Importing it takes seconds, and the tests start hundreds of programs. A forked program has its
own process, environment, settings, signals and exit status. All forks share one hash seed.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from tests.deep_stack import call_with_room

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["tests.preloaded"])
_polling = threading.Lock()  # An exit status can be read only once.


class Forked:
    """The part of `subprocess.Popen` that the tests use. `stdout` and `stderr` are open files."""

    def __init__(self, command, *, env, cwd, stdout=None, stderr=None, start_new_session=False):
        self.args = list(map(str, command))
        outputs = [_to_send(stdout or 1), _to_send(stderr or 2)]
        arguments = self.args, dict(env), cwd, outputs, start_new_session
        self._process = CONTEXT.Process(target=_run, args=arguments, daemon=True)
        with _polling:
            self._process.start()
        self.pid, self.returncode = self._process.pid, None
        while start_new_session and self.poll() is None and os.getsid(self.pid) != self.pid:
            time.sleep(0.005)

    def poll(self):
        with _polling:
            self.returncode = self._process.exitcode
        return self.returncode

    def wait(self, timeout=None):
        if self.poll() is None and not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _to_send(file):
    """A `Connection` is how multiprocessing hands a file descriptor to a new process."""
    if file == subprocess.DEVNULL:
        return Connection(os.open(os.devnull, os.O_WRONLY))
    return Connection(os.dup(file if isinstance(file, int) else file.fileno()))


def _run(command, environment, folder, outputs, new_session):
    if new_session:
        os.setsid()
    for number, output in enumerate(outputs, start=1):
        os.dup2(output.fileno(), number)
        output.close()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = command
    call_with_room(lambda: runpy.run_path(command[0], run_name="__main__"))
