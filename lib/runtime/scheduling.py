"""Running a task on each block or file: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from lib.runtime.batch import BYTES_AT_ONCE, Failure, map_images
from lib.runtime.cluster import Cluster, ClusterError, connect
from lib.runtime.progress import listening
from lib.runtime.threads import WORKERS, parallel_map

Item = TypeVar("Item")
Value = TypeVar("Value")

_BLOCKS_AT_ONCE = 4 * WORKERS
_cluster: Cluster | None = None  # For the whole process, since a batch works in several threads.


@contextmanager
def using_cluster(address: str) -> Iterator[None]:
    """Inside this block, blocks and files go to the scheduler at `address`."""
    global _cluster
    try:
        with connect(address) as _cluster:
            yield
    except ClusterError as error:
        raise ValueError(str(error)) from error
    finally:
        _cluster = None


def schedule_files(
    task: Callable[[Item], Value],
    files: Sequence[Item],
    size: Callable[[Item], int],
    has_blocks: Callable[[Item], bool],
) -> Generator[Value | Failure, None, None]:
    """As `map_images`. A cluster gets whole files, but the blocks of those that have some."""
    if (cluster := _cluster) is None:
        return map_images(task, files, size)
    return map_images(
        lambda file: task(file) if has_blocks(file) else cluster.run(task, file),
        files,
        lambda file: 2 * BYTES_AT_ONCE * has_blocks(file),
        cluster.threads,
    )


def schedule_blocks(task: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
    """What `task` gives for each item, in order. Both must be picklable, for a cluster's sake.

    Only a few items are in work or waiting at a time, so memory does not grow with their number.
    """
    if _cluster:
        yield from _cluster.map(task, items, _BLOCKS_AT_ONCE)
        return
    waiting = iter(items)
    while some := list(islice(waiting, _BLOCKS_AT_ONCE)):
        with listening(lambda _: None):  # A block's own steps would hide the count of blocks.
            values = parallel_map(task, some)
        while values:
            yield values.pop(0)
