"""Running a task on each tile or file: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from lib.model.arguments import Scale
from lib.reading.bands import WHOLE, Selection
from lib.reading.series import Scaled, map_on_one_scale
from lib.runtime.batch import Failure
from lib.slides.cluster import Cluster, ClusterError, connect

Item = TypeVar("Item")
Value = TypeVar("Value")
Found = TypeVar("Found", bound=Scaled)

_BATCH = 16
_cluster: Cluster | None = None  # For the whole process, since a batch works in several threads.


@contextmanager
def using_cluster(address: str) -> Iterator[None]:
    """Inside this block, tiles and files go to the scheduler at `address`."""
    global _cluster
    try:
        with connect(address) as _cluster:
            yield
    except ClusterError as error:
        raise ValueError(str(error)) from error
    finally:
        _cluster = None


def map_files(
    task: Callable[[Path, Scale | None], Found],
    paths: Sequence[Path],
    pixels: Callable[[Path], int],
    scale: Scale | None,
    asked: Selection = WHOLE,
) -> Generator[Found | Failure, None, None]:
    """As `map_on_one_scale`, with each image on a worker if there is a cluster."""
    if (cluster := _cluster) is None:
        return map_on_one_scale(task, paths, pixels, scale, asked=asked)
    return map_on_one_scale(
        partial(cluster.run, task), paths, lambda _: 0, scale, cluster.threads, asked
    )


def map_tiles(
    task: Callable[[Item], Value], items: Iterable[Item], batch: int = _BATCH
) -> Iterator[Value]:
    """What `task` gives for each item, in order. Both must be picklable, for a cluster's sake.

    Only `batch` items are in work or waiting at a time, so memory does not grow with their number.
    """
    if _cluster:
        yield from _cluster.map(task, items, batch)
        return
    # Dask is slow to import, and most images do without it.
    from dask.threaded import get  # noqa: PLC0415

    waiting = iter(items)
    while some := list(islice(waiting, batch)):
        # Bound to its item, so that Dask does not search the item for keys and tasks.
        graph = {f"tile-{i}": (partial(task, item),) for i, item in enumerate(some)}
        yield from get(graph, list(graph))
