"""The `fewhue` command. Results go to standard output; progress and errors to standard error."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import NoReturn

from lib import __version__
from lib.cli.console import complain, explain, showing_progress, tell

# Each is a module here.
_COMMANDS = "app", "quantize", "shrink", "segment", "compare", "learn", "measure"
_INTERRUPTED = 130
_COMPILING = "Compiling for this machine, which can take a minute. Later runs reuse the result."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message} (see {self.prog} --help)")
        sys.exit(2)


def start() -> NoReturn:
    """The command as a process of its own, which can save time in ways that `main` must not."""
    # BLAS gets only small matrices here, and its idle threads would spin on the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage, so searching them for it is wasted.
    gc.disable()
    arguments = sys.argv[1:]  # Streamlit replaces `sys.argv` while it serves the app.
    try:
        _parser(arguments)
        from lib.runtime.compiled import on_first_compilation  # noqa: PLC0415 (It loads BLAS.)

        on_first_compilation(lambda: tell(_COMPILING))
        gc.freeze()
        gc.enable()
        status = main(arguments)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    if status == _INTERRUPTED:
        os._exit(status)  # Python would wait for the images that other threads are working on.
    if status == 0 and arguments[0] in ("quantize", "shrink"):
        # Its files are closed and its output is flushed. Taking the modules apart would add a
        # twentieth to the time for a small photo.
        os._exit(0)
    gc.freeze()  # Python would search everything again, several times, on its way out.
    sys.exit(status)


def _parser(arguments: Sequence[str]) -> _Parser:
    """It imports only the command that is asked for, or else all of them, for the help."""
    parser = _Parser(prog="fewhue", description="Reduce an image to the few colors that matter.")
    parser.add_argument("--version", action="version", version=f"fewhue {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [name for name in _COMMANDS if name in arguments[:1]] or _COMMANDS:
        module = import_module(f"lib.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(command=name, run=module.run)
        module.add_arguments(command)
    return parser


def _cluster(options: argparse.Namespace) -> AbstractContextManager[None]:
    if (address := getattr(options, "scheduler", None)) is None:
        return nullcontext()
    from lib.runtime.scheduling import using_cluster  # noqa: PLC0415 (Most commands need none.)

    return using_cluster(address)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser(sys.argv[1:] if arguments is None else arguments)
    options, others = parser.parse_known_args(arguments)
    if options.command == "app":
        return options.run(options, others)
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")

    try:
        with warnings.catch_warnings(action="ignore"), showing_progress(), _cluster(options):
            status = options.run(options)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, ValueError, MemoryError) as error:
        complain(explain(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 1
