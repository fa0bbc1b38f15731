import os

import pytest
import structlog

from bridge.errors import InputError, UnreachableError
from smith import cli


@pytest.fixture
def run_as_command(smith, monkeypatch):
    def run(function):
        monkeypatch.setattr(cli.app, "registered_commands", [])
        cli.app.command("try")(function)
        return smith("try")

    return run


@pytest.mark.parametrize(("error", "status"), [(InputError, 2), (UnreachableError, 3)])
def test_an_error_becomes_a_sentence_and_an_exit_status(run_as_command, error, status):
    def fail():
        raise error("[/bold] :smile: \x1b[2J is wrong.")

    outcome = run_as_command(fail)
    assert (outcome.status, outcome.out) == (status, "")
    assert outcome.err == "Error: [/bold] :smile: \\x1b[2J is wrong.\n"


def test_ctrl_c_exits_with_130(run_as_command):
    def interrupt():
        raise KeyboardInterrupt

    assert run_as_command(interrupt).status == 130


def test_logs_go_to_standard_error(run_as_command):
    outcome = run_as_command(lambda: structlog.get_logger().warning("line skipped", count=3))
    assert outcome.out == ""
    assert "line skipped" in outcome.err
    assert "count=3" in outcome.err


def test_an_unknown_command_is_bad_input(smith):
    outcome = smith("evlove")
    assert outcome.status == 2
    assert "evlove" in outcome.err


def test_version_is_printed(smith):
    assert smith("--version").out.startswith("smith ")


def test_help_imports_nothing_slow(smith_process, monkeypatch):
    monkeypatch.setitem(os.environ, "PYTHONPROFILEIMPORTTIME", "1")
    outcome = smith_process("--help")
    imported = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert outcome.status == 0
    assert "typer" in imported
    assert not imported & {"numba", "scipy", "shapely", "matplotlib"}
