"""Arena rounds on a Dask cluster. A round follows from its seed, so one that is lost is just run again."""

import contextlib
import functools
import itertools
import re
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError

from agent.plugins.loading import plugin_from, plugins_in_use, using
from arena import rounds as arena_rounds
from arena.rounds import PreparedMap
from bridge.errors import InputError, SmithError, UnreachableError
from bridge.maps.model import Map
from evolution.rounds.round import Round, RoundResult
from evolution.venues.arena import play_queued, result_of, start_match
from evolution.venues.protocol import Venue

CONNECT_SECONDS = 20.0
WORKERLESS_SECONDS = 600.0  # room for a machine to restart
STAGES_KEPT = 16

_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9A-Fa-f:.]+\]):[0-9]{1,5}")
_SAME_SMITH = "Install the same version of Smith on the scheduler and on every worker."

_starting = threading.Lock()  # a worker may serve several runs, each with its own plug-ins


class ClusterVenue(Venue):
    """Connected once made."""

    def __init__(self, game_map: Map, address: str) -> None:
        self._address = address = address.strip()
        if not _ADDRESS.fullmatch(address):
            raise InputError(f"--dask: {address!r} is not a scheduler's address, such as tcp://HOST:8786.")
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("--dask needs Dask. Install Smith with its extra: '.[cluster]'.") from error
        PreparedMap(game_map)  # a map that the arena cannot play is refused here, and not by each worker
        self.map_name = game_map.name
        self._had_workers_at = time.monotonic()
        with self._explained("Check that `dask scheduler` is running there."):
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        try:
            with self._explained(f"Start a worker with `dask worker {address}`."):
                self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            with self._explained(_SAME_SMITH):
                self._client.run(check_rules, arena_rounds.RULES_VERSION)
                # The result of a task, since scattered data would be lost with its worker.
                self._map_text = self._client.submit(str, game_map.model_dump_json())
        except BaseException:
            self.close()
            raise

    def play(self, rounds: Sequence[Round]) -> Generator[tuple[int, RoundResult], None, None]:
        with self._explained(f"Look at its logs. {_SAME_SMITH}"):
            executor = self._client.get_executor(pure=False)
            submit = functools.partial(
                executor.submit,
                play_on_worker,
                arena_rounds.RULES_VERSION,
                self._map_text,
                plugins=tuple((plugin.copy.source, plugin.file) for plugin in plugins_in_use()),
            )
            yield from play_queued(submit, rounds, self._count_threads(), self._count_threads)

    def close(self) -> None:
        self._client.close()

    def _count_threads(self) -> int:
        """At least one. Dask itself would wait for ever for a worker."""
        threads: int = sum(self._client.nthreads().values())
        if threads:
            self._had_workers_at = time.monotonic()
        elif time.monotonic() - self._had_workers_at > WORKERLESS_SECONDS:
            raise UnreachableError(
                f"The Dask cluster at {self._address} has had no worker for {WORKERLESS_SECONDS:g} s. "
                f"Start one with `dask worker {self._address}`."
            )
        return max(threads, 1)

    @contextlib.contextmanager
    def _explained(self, cure: str) -> Iterator[None]:
        try:
            yield
        except SmithError:
            raise
        except CancelledError as error:
            raise UnreachableError(
                f"Lost the Dask scheduler at {self._address}. Check that it is still running."
            ) from error
        except Exception as error:  # whatever was raised on another machine comes here
            reason = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            raise UnreachableError(f"The Dask cluster at {self._address} failed: {reason}. {cure}") from error


def check_rules(wanted: int) -> None:
    if wanted != arena_rounds.RULES_VERSION:
        raise InputError(
            f"--dask: rules_version: a worker has version {arena_rounds.RULES_VERSION} of the arena's rules, "
            f"and this Smith has version {wanted}. {_SAME_SMITH}"
        )


def play_on_worker(
    rules_version: int, map_text: str, round_: Round, plugins: Sequence[tuple[str, str]] = ()
) -> RoundResult:
    """`plugins` are the source and the name of each, so that a worker needs no file."""
    check_rules(rules_version)  # a worker may join at any time
    stage = _stage(round_.map.model_dump_json() if round_.map else map_text)
    with _starting, using(*itertools.starmap(plugin_from, plugins)):
        match = start_match(stage, round_)
    with contextlib.closing(match):
        match.play(round_.seconds)
        return result_of(match, round_)


@functools.lru_cache(STAGES_KEPT)
def _stage(map_text: str) -> PreparedMap:
    return PreparedMap(Map.model_validate_json(map_text))
