"""A JVM behind a py4j gateway, in which every call has a deadline. It knows nothing of Pogamut."""

import contextlib
import os
import secrets
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from py4j.java_gateway import GatewayClient, GatewayParameters, JavaClass, JavaGateway
from py4j.protocol import Py4JAuthenticationError, Py4JJavaError, Py4JNetworkError, is_fatal_error

from bridge.pogamut.errors import JavaError
from bridge.pogamut.java import Jdk
from bridge.pogamut.process import JavaProcess
from bridge.pogamut.shim import environment_with
from bridge.support.cleanup import on_failure

START_SECONDS = 30.0
ANSWER_SECONDS = 15.0
"""How long the JVM may take over a call, beyond the time that the call is meant to wait."""

Result = TypeVar("Result")


class _TimedClient(GatewayClient):  # type: ignore[misc]
    """py4j's own client has one timeout for all calls, repeats calls that fail, and prints tracebacks."""

    def __init__(self, parameters: GatewayParameters) -> None:
        super().__init__(gateway_parameters=parameters)
        self.this_thread = threading.local()

    def send_command(self, command: str, retry: bool = False, binary: bool = False) -> str:
        connection = self._get_connection()
        try:
            patience = getattr(self.this_thread, "patience", 0.0)
            connection.socket.settimeout(self.gateway_parameters.read_timeout + patience)
            answer: str = connection.send_command(command)
        except BaseException:
            connection.close()  # Its answer may yet come, and would be taken for the next call's.
            raise
        if is_fatal_error(answer):
            connection.close()
        else:
            self._give_back_connection(connection)
        return answer


class Jvm(contextlib.AbstractContextManager["Jvm"]):
    """Starts when made and ends with `close` or its `with` block. Several threads may call it at once."""

    def __init__(
        self,
        jdk: Jdk,
        class_path: Sequence[Path],
        *,
        flags: Sequence[str] = (),
        folder: Path | None = None,
        start_seconds: float = START_SECONDS,
        answer_seconds: float = ANSWER_SECONDS,
    ) -> None:
        command = [str(jdk.java), *jdk.flags, *flags, "smith.gateway.Gateway", str(os.getpid())]
        token = secrets.token_hex()
        self._process = JavaProcess(command, environment_with(class_path), folder or class_path[0])
        with on_failure(self._process.stop):
            self.port = self._process.open_gateway(token, start_seconds)
        self.pid = self._process.pid
        # With memory management any garbage collection in Python could block on a stalled JVM.
        parameters = GatewayParameters(
            port=self.port, auth_token=token, read_timeout=answer_seconds, enable_memory_management=False
        )
        self._client = _TimedClient(parameters)
        self._gateway = JavaGateway(gateway_parameters=parameters)
        self._gateway.set_gateway_client(self._client)

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def usable(self) -> bool:
        """False once it has been closed, or a call has found it dead or stalled."""
        return bool(self._client.is_connected)

    def java_class(self, name: str) -> Any:
        return JavaClass(name, self._client)

    def call(self, target: Any, method: str, *arguments: object, waits: float = 0.0) -> Any:
        """Calls a method of a Java object or class. `waits` is how many seconds it may block on purpose.

        Raises `JavaError` if it throws. If the JVM has exited or stalls, raises `UnreachableError`.
        """
        self._client.this_thread.patience = waits
        try:
            return self._or_give_up(lambda: getattr(target, method)(*arguments))
        except Py4JJavaError as error:
            thrown = error.java_exception
        finally:
            self._client.this_thread.patience = 0.0
        java_class, _, reason = self._or_give_up(lambda: str(thrown.toString())).partition(": ")
        raise JavaError(java_class, reason or "no reason given")

    def release(self, target: Any) -> None:
        """Lets the JVM free an object that `call` returned."""
        self._or_give_up(lambda: self._gateway.detach(target))

    def output(self) -> list[str]:
        """The last lines that the JVM printed."""
        return self._process.output()

    def close(self) -> None:
        self._client.is_connected = False  # Its port is about to be anybody's.
        try:
            self._client.close()
        finally:
            self._process.stop()

    def _or_give_up(self, work: Callable[[], Result]) -> Result:
        try:
            return work()
        except (Py4JNetworkError, Py4JAuthenticationError) as error:
            self._client.is_connected = False
            raise self._process.give_up("Java stopped answering") from error
