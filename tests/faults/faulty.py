"""Runs inlay-faulty, the program with its calls to the system wrapped. It lies beside the one INLAY names."""

import ctypes
import errno
import mmap
import os
import shlex
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from program import ROOT

PROGRAM = Path(os.environ.get("INLAY", ROOT / "build/inlay")).resolve()
FAULTY = PROGRAM.with_name("inlay-faulty")
PATIENCE = 120
FOREVER = 1 << 62

TAKES_MEMORY, READS, CHANGES, TAKES_SPACE, EXCHANGES, LINKS, LOCKS = (1 << bit for bit in range(7))


PLAN = ["calls", "first", "last", "error", "signal", "unsupported"]
PLAN += ["seconds_a_nap", "spares_main_thread", "wants_stack"]
TALLIES = ["counted", "naps", "blocks", "mapped_pages", "descriptors"]


class Board(ctypes.Structure):
    """As in board.h."""

    _fields_ = [*((name, ctypes.c_int64) for name in PLAN + TALLIES), ("stack", ctypes.c_int64 * 10)]


def no_memory(first, lasts=False):
    return {"calls": TAKES_MEMORY, "error": errno.ENOMEM, "first": first, "last": FOREVER if lasts else first}


def disk_error(calls, first, lasts=False, error=errno.EIO):
    return {"calls": calls, "error": error, "first": first, "last": FOREVER if lasts else first}


def signal_at(calls, first, number):
    return {"calls": calls, "signal": number, "first": first, "last": first}


def wait_until(condition, complaint):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, complaint
        time.sleep(0.0005)


@dataclass
class Result:
    status: int
    out: str
    said: str
    counted: int
    leaked: tuple


class Faulty:
    """One process at a time, in the current folder."""

    def __init__(self):
        self.file, self.out, self.errors = (os.memfd_create(name) for name in ("board", "out", "errors"))
        os.ftruncate(self.file, ctypes.sizeof(Board))
        os.set_inheritable(self.file, True)
        self.board = Board.from_buffer(mmap.mmap(self.file, 0))
        # glibc then fills what is fresh or freed, so that reading it shows.
        self.env = {"FAULT_BOARD": str(self.file), "MALLOC_PERTURB_": "165", "SOURCE_DATE_EPOCH": "0"}
        self.env["ASAN_OPTIONS"] = "detect_leaks=0:exitcode=99"
        self.pid = None

    def plan(self, **plan):
        self.board.calls = self.board.counted = 0
        for name in (
            "first",
            "last",
            "error",
            "signal",
            "unsupported",
            "seconds_a_nap",
            "wants_stack",
            "calls",
        ):
            setattr(self.board, name, plan.get(name, 0))

    def start(self, command, **plan):
        ctypes.memset(ctypes.addressof(self.board), 0, ctypes.sizeof(Board))
        self.plan(**plan)
        for file in (self.out, self.errors):
            os.ftruncate(file, 0)
            os.lseek(file, 0, os.SEEK_SET)
        streams = [(os.POSIX_SPAWN_DUP2, self.out, 1), (os.POSIX_SPAWN_DUP2, self.errors, 2)]
        words = shlex.split(command) if isinstance(command, str) else command
        self.pid = os.posix_spawn(FAULTY, [FAULTY, *words], self.env, file_actions=streams)

    def has_ended(self):
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def pauses(self):
        """Waits until it is stopped or has ended."""
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT).si_code == os.CLD_STOPPED

    def send(self, number):
        os.kill(self.pid, number)

    def output(self):
        return os.pread(self.out, 1 << 16, 0).decode(errors="replace")

    def finish(self):
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.pid, board = None, self.board
        out, said = self.output(), os.pread(self.errors, 1 << 16, 0).decode(errors="replace")
        return Result(status, out, said, board.counted, (board.blocks, board.mapped_pages, board.descriptors))

    def run(self, command, **plan):
        self.start(command, **plan)
        return self.finish()

    def stack(self):
        """The functions around the call that went wrong, if the plan had wants_stack."""
        places = [hex(place - 1) for place in self.board.stack[2:] if 0 < place < 1 << 30]
        names = subprocess.run(
            ["addr2line", "-fe", FAULTY, *places], input="", capture_output=True, text=True
        )
        return " < ".join(names.stdout.splitlines()[::2])

    def close(self):
        if self.pid:
            self.send(signal.SIGKILL)
            self.finish()
        for file in (self.file, self.out, self.errors):
            os.close(file)
