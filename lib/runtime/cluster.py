"""A connection to a `dask.distributed` cluster whose workers see the same files."""

# ruff: noqa: PLC0415 (Dask is slow to import, and `distributed` is an extra.)

import io
import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60  # Long enough for a lost worker to be started again.


class Cluster:
    """Dask repeats the work of a worker that is lost, so tasks must write nothing."""

    def __init__(self, client: Any) -> None:
        self._client = client

    @property
    def threads(self) -> int:
        with _explaining_failures():
            return max(sum(self._client.nthreads().values()), 1)

    def run(self, task: Callable[..., Value], *arguments: Any) -> Value:
        return self._result(self._submit(task, *arguments))

    def map(
        self, task: Callable[[Item], Value], items: Iterable[Item], batch: int
    ) -> Iterator[Value]:
        """In order. At most `batch` items, or two for each thread, are in work or waiting."""
        most, started = max(batch, 2 * self.threads), deque[Any]()
        for item in items:
            started.append(self._submit(task, item))
            if len(started) >= most:
                yield self._result(started.popleft())
        while started:
            yield self._result(started.popleft())

    def _submit(self, task: Callable[..., Any], *arguments: Any) -> Any:
        stream = io.BytesIO()
        _AbsolutePaths(stream).dump((task, arguments))
        with _explaining_failures():
            return self._client.submit(_run_packed, stream.getvalue(), pure=False)

    def _result(self, future: Any) -> Any:
        while True:
            with _explaining_failures(), suppress(TimeoutError):
                return future.result(timeout=_WORKER_SECONDS)
            if future.status == "error":  # It was the task's own TimeoutError.
                raise future.exception()
            _wait_for_a_worker(self._client)


class ClusterError(Exception):
    """The cluster has failed, and not an image, so a batch does not go on to the next."""


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise ClusterError(
            "--scheduler needs the extra named cluster. In Fewhue's folder, run: "
            'pip install ".[cluster]"'
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
            "prints, such as tcp://127.0.0.1:8786."
        ) from error
    with _without_log(), client:
        _wait_for_a_worker(client)
        _check_versions(client)
        yield Cluster(client)


@contextmanager
def _without_log() -> Iterator[None]:
    """Dask logs a traceback for each failure, which also reaches us as an exception."""
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _wait_for_a_worker(client: Any) -> None:
    with _explaining_failures():
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(
                "The cluster has no workers. Start one with `dask worker`."
            ) from None


def _check_versions(client: Any) -> None:
    def version() -> str | None:  # A local function is sent whole, so it runs without Fewhue.
        with suppress(ImportError, AttributeError):
            return str(import_module("lib").__version__)
        return None

    for worker, found in client.run(version, on_error="ignore").items():
        if found != version():
            raise ClusterError(f"The worker at {worker} needs Fewhue {version()} installed.")


@contextmanager
def _explaining_failures() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker as error:
        raise ClusterError(
            "Several workers died on the same image or tile. They may need more memory."
        ) from error
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise ClusterError("The connection to the scheduler was lost.") from error


class _AbsolutePaths(pickle.Pickler):
    """A worker has a working folder of its own."""

    def reducer_override(self, value: Any) -> Any:
        return (Path, (str(value.absolute()),)) if isinstance(value, Path) else NotImplemented


def _run_packed(packed: bytes) -> Any:
    task, arguments = pickle.loads(packed)
    return task(*arguments)
