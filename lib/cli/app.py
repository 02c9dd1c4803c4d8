"""Open the app in a browser."""

import argparse
import os
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from lib.cli.console import complain
from lib.reading.limits import LIMIT_VARIABLE, LOCAL_MEGAPIXELS

_LOCAL_UPLOAD_MEGABYTES = 2000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Streamlit's own options, such as --server.baseUrlPath=x, are passed on."
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="let other machines on the network connect, with a shared server's size limits",
    )


def run(options: argparse.Namespace, others: Sequence[str] = ()) -> int:
    import click  # noqa: PLC0415

    from lib.comparing.warm_up import warm_up_in_background  # noqa: PLC0415

    main = distribution("streamlit").entry_points["streamlit"].load()  # The `streamlit` command.
    if not options.classroom:
        os.environ.setdefault(LIMIT_VARIABLE, str(LOCAL_MEGAPIXELS))
    warm_up_in_background()
    try:
        main(["run", str(script_path()), *server_flags(options), *others], standalone_mode=False)
    except click.ClickException as error:
        complain(error.format_message())
        return 2
    return 0


def script_path() -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    installed = package / "app" / "streamlit_app.py"
    return installed if installed.exists() else package.parent / "streamlit_app.py"


def server_flags(options: argparse.Namespace) -> list[str]:
    if options.classroom:
        flags = ["--server.address=0.0.0.0"]
    else:
        flags = ["--server.address=127.0.0.1", f"--server.maxUploadSize={_LOCAL_UPLOAD_MEGABYTES}"]
    if options.port is not None:
        flags.append(f"--server.port={options.port}")
    if options.no_browser:
        flags.append("--server.headless=true")
    return flags
