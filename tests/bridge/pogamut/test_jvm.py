"""The JVM's life cycle, which needs Java and no Pogamut."""

import contextlib
import dataclasses
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from py4j.java_gateway import GatewayConnection, GatewayParameters
from py4j.protocol import Py4JAuthenticationError

from bridge.errors import UnreachableError
from bridge.pogamut import JavaError
from bridge.pogamut.jvm import Jvm
from bridge.pogamut.process import LINES_KEPT, LONGEST_LINE

PATIENCE = 60
CHECKOUT = Path(__file__).resolve().parents[3]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and shell scripts")

OWNER = """
import os, sys
from bridge.pogamut.java import find_jdk
from bridge.pogamut.jvm import Jvm
from bridge.pogamut.shim import build_shim
jdk = find_jdk()
with Jvm(jdk, build_shim(jdk)) as jvm:
    if "fork" in sys.argv and os.fork() == 0:
        sys.stdin.read()
        os._exit(0)
    try:
        print(jvm.pid, flush=True)
        jvm.call(jvm.java_class("java.lang.Thread"), "sleep", 600_000, waits=600)
    except KeyboardInterrupt:
        print(jvm.call(jvm.java_class("java.lang.Math"), "abs", -7))
"""


@pytest.fixture
def jvm(jdk, gateway):
    with Jvm(jdk, gateway) as started:
        yield started


def absolute(jvm, number):
    return jvm.call(jvm.java_class("java.lang.Math"), "abs", number)


def print_in(jvm, text):
    jvm.call(jvm.java_class("java.lang.System").err, "println", text)


@contextlib.contextmanager
def python_with_jvm(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", OWNER, *arguments]
    with subprocess.Popen(command, cwd=CHECKOUT, text=True, start_new_session=True, **pipes) as python:
        try:
            yield python, psutil.Process(int(python.stdout.readline()))
        finally:
            python.kill()


def wait_for_end(process):
    """An orphan stays a zombie where nothing reaps it, as in some containers."""
    for _ in range(PATIENCE * 10):
        try:
            if process.status() != psutil.STATUS_ZOMBIE:
                process.wait(0.1)
            return
        except psutil.TimeoutExpired:
            continue
        except psutil.NoSuchProcess:
            return
    process.kill()
    pytest.fail("the JVM outlived Python")


def test_twenty_cycles_two_at_a_time_leave_no_process_and_no_port(jdk, gateway):
    def cycle(number):
        with Jvm(jdk, gateway) as jvm:
            assert absolute(jvm, -number) == number
            return psutil.Process(jvm.pid)

    before = {one.laddr for one in psutil.Process().net_connections()}
    with ThreadPoolExecutor(2) as pool:
        processes = list(pool.map(cycle, range(20)))
    assert not [process for process in processes if process.is_running()]
    assert {one.laddr for one in psutil.Process().net_connections()} <= before


def test_two_at_once_have_their_own_ports_and_state(jdk, gateway, jvm):
    with Jvm(jdk, gateway) as other:
        other.call(other.java_class("java.lang.System"), "setProperty", "who", "other")
        assert other.port != jvm.port
    assert jvm.call(jvm.java_class("java.lang.System"), "getProperty", "who") is None


def test_the_gateway_listens_on_loopback_and_wants_its_token(jvm):
    listening = [one.laddr for one in psutil.Process(jvm.pid).net_connections() if one.status == "LISTEN"]
    assert [(ip.removeprefix("::ffff:"), port) for ip, port in listening] == [("127.0.0.1", jvm.port)]
    with pytest.raises(Py4JAuthenticationError):
        GatewayConnection(GatewayParameters(port=jvm.port, auth_token="wrong")).start()
    assert absolute(jvm, -1) == 1


def test_a_java_exception_is_readable_and_survived(jvm):
    with pytest.raises(JavaError) as raised:
        jvm.call(jvm.java_class("java.lang.Integer"), "parseInt", "seven")
    assert str(raised.value) == 'Java threw java.lang.NumberFormatException: For input string: "seven"'
    assert absolute(jvm, -1) == 1


def test_a_flood_of_output_neither_blocks_nor_grows(jvm):
    print_in(jvm, "line\n" * 50_000 + "x" * 100_000 + "\nthe end")
    jvm.close()
    output = jvm.output()
    assert (len(output), max(map(len, output)), output[-1]) == (LINES_KEPT, LONGEST_LINE, "the end")


def test_an_exit_is_told_with_the_last_lines(jvm):
    print_in(jvm, "out of cheese")
    with pytest.raises(UnreachableError, match=r"(?s)exited with status 9\. Its last lines:.*out of cheese"):
        jvm.call(jvm.call(jvm.java_class("java.lang.Runtime"), "getRuntime"), "halt", 9)
    with pytest.raises(UnreachableError, match="exited with status 9"):
        absolute(jvm, 1)


def test_a_stalled_jvm_is_told_and_ended(jdk, gateway):
    with Jvm(jdk, gateway, answer_seconds=2) as jvm:
        psutil.Process(jvm.pid).suspend()
        with pytest.raises(UnreachableError, match="Java stopped answering"):
            jvm.call(jvm.java_class("java.lang.Thread"), "sleep", 600_000)
        assert not psutil.pid_exists(jvm.pid)


def test_a_jvm_that_cannot_start_says_why(jdk, gateway):
    with pytest.raises(UnreachableError, match=r"(?s)exited with status 1.*Unrecognized VM option"):
        Jvm(jdk, gateway, flags=["-XX:+Nonsense"])


@needs_posix
def test_a_jvm_that_never_answers_is_told_and_ended(jdk, gateway, tmp_path):
    mute = tmp_path / "java"
    mute.write_text("#!/bin/sh\necho process $$\nexec sleep 600\n")
    mute.chmod(0o755)
    with pytest.raises(UnreachableError, match=r"(?s)did not start within 0.2 s.*process \d+$") as raised:
        Jvm(dataclasses.replace(jdk, java=mute), gateway, start_seconds=0.2)
    assert not psutil.pid_exists(int(str(raised.value).split()[-1]))


@pytest.mark.usefixtures("gateway")
def test_the_jvm_ends_when_python_is_killed():
    with python_with_jvm() as (python, java):
        python.kill()
        wait_for_end(java)


@needs_posix
@pytest.mark.usefixtures("gateway")
def test_the_jvm_ends_when_python_is_killed_and_its_fork_lives_on(jdk):
    if jdk.version < 9:
        pytest.skip("Java 8 cannot watch a process")
    with python_with_jvm("fork") as (python, java):
        python.kill()
        python.wait()
        wait_for_end(java)


@needs_posix
@pytest.mark.usefixtures("gateway")
def test_ctrl_c_leaves_the_jvm_for_python_to_stop():
    with python_with_jvm() as (python, java):
        os.killpg(python.pid, signal.SIGINT)
        assert python.communicate(timeout=PATIENCE) == ("7\n", "")
        assert not java.is_running()
