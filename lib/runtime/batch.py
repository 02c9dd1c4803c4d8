"""Many images on all cores: within bounded memory, in order, and each with its own error."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from lib.runtime.progress import report
from lib.runtime.threads import WORKERS

Item = TypeVar("Item")
Output = TypeVar("Output")
Failure = ValueError | OSError | MemoryError  # What a bad file raises. Anything else is a bug.

BYTES_AT_ONCE = 150_000_000  # Two decoded photos from a camera. A larger image is worked on alone.
_ITEMS_PER_WORKER = 3  # Some wait their turn, so that one slow image does not idle the other cores.


def map_images(
    function: Callable[[Item], Output],
    items: Sequence[Item],
    size: Callable[[Item], int] | None = None,
    workers: int = WORKERS,
) -> Generator[Output | Failure, None, None]:
    """`function` of each item, in order, or else the error that it raised.

    The items that have started and are not yet yielded have a `size` of at most `BYTES_AT_ONCE`.
    One that is larger, or of unknown size, runs alone and in this thread, where its progress is
    heard. Otherwise `function` runs in other threads, which get no signals, so it should leave
    writing to the caller. Closing the generator starts no more items, and does not wait.
    """

    def attempt(item: Item) -> Output | Failure:
        try:
            return function(item)
        except (ValueError, OSError, MemoryError) as error:
            error.__cause__ = error.__context__ = None  # Their frames would keep the pixels alive.
            return error.with_traceback(None)

    started: deque[tuple[Future[Output | Failure], int, int]] = deque()

    def oldest() -> Output | Failure:
        future, number, _ = started.popleft()
        report(f"Image {number} of {len(items)}")
        return future.result()

    # The kernels' pool stays free, so that a large image, when alone, still gets every core.
    pool = ThreadPoolExecutor(workers, thread_name_prefix="fewhue-batch")
    try:
        for number, item in enumerate(items, 1):
            own = size(item) if size else BYTES_AT_ONCE + 1
            while started and (
                len(started) >= _ITEMS_PER_WORKER * workers
                or own + sum(held for _, _, held in started) > BYTES_AT_ONCE
            ):
                yield oldest()
            if own > BYTES_AT_ONCE:
                yield attempt(item)
            else:
                started.append((pool.submit(attempt, item), number, own))
        while started:
            yield oldest()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
