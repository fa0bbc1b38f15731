"""Commands whose output cannot be written."""

import contextlib
import io
import os
import sys

import pytest

from smith.output.streams import drop_unwritable_output

SMALL = ("--generations", 1, "--population", 2, "--seconds", 2, "--set", "playoff.rounds=1")
needs_full_device = pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    return writing


def full_disk():
    return os.open("/dev/full", os.O_WRONLY)


def lost_terminal():
    window, terminal = os.openpty()
    os.close(window)
    return terminal


@contextlib.contextmanager
def started_with(descriptor, *names):
    stream = os.fdopen(descriptor, "w")
    with pytest.MonkeyPatch.context() as patch:
        for name in names:
            patch.setattr(sys, name, stream)
            patch.setattr(sys, f"__{name}__", stream)
        yield
    with contextlib.suppress(OSError):
        stream.close()


@pytest.mark.parametrize(
    "output",
    [
        closed_pipe,
        pytest.param(full_disk, marks=needs_full_device),
        pytest.param(lost_terminal, marks=pytest.mark.skipif(os.name == "nt", reason="needs a pty")),
    ],
)
def test_a_run_completes_and_leaves_its_report(smith, tmp_path, output):
    with started_with(output(), "stdout", "stderr"):
        status = smith("evolve", "--out", "run", *SMALL, "--set", "playoff.judging_rounds=1").status
    assert (status, (tmp_path / "run/report.html").is_file()) == (0, True)


@needs_full_device
def test_a_result_that_exists_nowhere_else_is_not_lost_in_silence(smith):
    with started_with(full_disk(), "stdout"):
        outcome = smith("init")
    assert (outcome.status, "could not be written to standard output" in outcome.err) == (2, True)


class SlowPipe(io.RawIOBase):
    """It takes four bytes at a time, and a Ctrl-C comes as the first line ends."""

    taken = b""

    def writable(self):
        return True

    def write(self, data):
        self.taken += data[:4]
        if self.taken == b"first\n":
            raise KeyboardInterrupt
        return len(data[:4])


def test_a_line_is_written_whole_and_once_although_a_ctrl_c_comes(monkeypatch):
    pipe = SlowPipe()
    stream = io.TextIOWrapper(io.BufferedWriter(pipe))
    for name in ("stdout", "__stdout__", "stderr"):
        monkeypatch.setattr(sys, name, stream)
    drop_unwritable_output()
    sys.stdout.reconfigure(newline="\n")
    with pytest.raises(KeyboardInterrupt):
        sys.stdout.write("first\n")
    sys.stdout.write("second\n")
    assert pipe.taken == b"first\nsecond\n"
