"""The `fewhue` command. Results go to standard output; progress and errors to standard error."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from lib import __version__
from lib.cli import app, compare, measure, quantize, segment
from lib.cli.console import complain, showing_progress

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message} (see {self.prog} --help)")
        sys.exit(2)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="fewhue", description="Reduce an image to the few colors that matter.")
    parser.add_argument("--version", action="version", version=f"fewhue {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in app, quantize, segment, compare, measure:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    options, others = parser.parse_known_args(arguments)
    if options.run is app.run:
        return app.run(options, others)
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")

    try:
        with warnings.catch_warnings(action="ignore"), showing_progress():
            status = options.run(options)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        complain(str(error))
    except MemoryError:
        complain("There is not enough memory for this image.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 1
