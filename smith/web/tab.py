"""One browser tab and its View."""

import asyncio
import contextlib
import functools
import json
import time
import traceback
from collections.abc import Callable
from typing import TypeVar

import structlog
from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import ValidationError

from bridge.errors import InputError
from smith.web.protocol import COMMANDS, Command, Message, View, notice

PERIOD = 1 / 60
MOST_UNSEEN = 12  # batches on their way to a tab. Beyond that its View waits, so nothing piles up
LONGEST_STRIDE = 0.25  # real seconds. A View that was kept waiting does not leap ahead
MOST_WAITING_COMMANDS = 256
PULSE_PERIOD = 0.5  # real seconds

Result = TypeVar("Result")

log = structlog.get_logger()


class Tab:
    """With `pulse` it is never silent for long, so that the page can tell a quiet View from a lost one."""

    def __init__(
        self, socket: web.WebSocketResponse, open_show: Callable[[], View], pulse: bool = False
    ) -> None:
        self._pulse = pulse
        self._last_sent = time.perf_counter()
        self._socket = socket
        self._open_view = open_show
        self._commands: list[Command] = []
        self._unseen = 0
        self._gone = False

    async def serve(self) -> None:
        """Until the tab closes."""
        updating = asyncio.create_task(self._run_view())
        try:
            await self._listen()
        finally:
            self._gone = True
            await updating

    async def _listen(self) -> None:
        async for received in self._socket:
            if received.type is not WSMsgType.TEXT:
                continue
            try:
                command = COMMANDS.validate_json(received.data)
            except ValidationError as error:
                log.debug("Ignored a command from the page", reason=str(error))
                continue
            if command.do == "seen":
                self._unseen = max(0, self._unseen - 1)
            else:
                self._commands.append(command)
                del self._commands[:-MOST_WAITING_COMMANDS]

    async def _run_view(self) -> None:
        with contextlib.suppress(ConnectionError):  # the tab closed in the middle of a message
            try:
                with contextlib.closing(await self._work(self._open_view)) as view:
                    await self._send_updates(view)
            except InputError as error:
                await self._send([notice(str(error))])
                await self._socket.close(code=WSCloseCode.TRY_AGAIN_LATER)
            except ConnectionError:
                raise
            except Exception as error:  # whatever else is running, such as a mock server, must go on
                log.error("A tab's view failed; reload the page", error=repr(error))
                log.debug(traceback.format_exc())
                await self._socket.close(code=WSCloseCode.INTERNAL_ERROR)

    async def _send_updates(self, view: View) -> None:
        last = time.perf_counter()
        while not self._gone:
            now = time.perf_counter()
            if self._unseen < MOST_UNSEEN:
                commands, self._commands = self._commands, []
                elapsed, last = min(now - last, LONGEST_STRIDE), now
                if messages := await self._update(view, commands, elapsed):
                    await self._send(messages)
                elif now - self._last_sent >= PULSE_PERIOD:
                    await self._send_pulse(working=False)
            await asyncio.sleep(max(0.0, now + PERIOD - time.perf_counter()))

    async def _update(self, view: View, commands: list[Command], elapsed: float) -> list[Message]:
        try:
            return await self._work(functools.partial(view.update, commands, elapsed))
        except InputError as error:
            with contextlib.suppress(InputError):  # a scene that is due would clear the notice
                await self._send(await self._work(functools.partial(view.update, [], 0.0)))
            return [notice(str(error))]

    async def _work(self, job: Callable[[], Result]) -> Result:
        """On another thread. The page is told while it takes long."""
        working = asyncio.create_task(asyncio.to_thread(job))
        while not (await asyncio.wait([working], timeout=PULSE_PERIOD))[0]:
            await self._send_pulse(working=True)
        return working.result()

    async def _send_pulse(self, *, working: bool) -> None:
        if self._pulse and self._unseen < MOST_UNSEEN:
            with contextlib.suppress(ConnectionError):  # a job under way must end before its View closes
                await self._send([{"type": "pulse", "working": working}])

    async def _send(self, messages: list[Message]) -> None:
        self._unseen += 1
        self._last_sent = time.perf_counter()
        await self._socket.send_str(json.dumps(messages, separators=(",", ":"), allow_nan=False))
