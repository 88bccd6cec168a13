"""The entry point. However a run ends, it is without a traceback, and a fault never exits 0 or 1."""

import os
import sys

from appsetctl.version import MODELLED_ARGOCD, VERSION

VERSION_LINE = f"appsetctl {VERSION} (models Argo CD {MODELLED_ARGOCD})"
_NO_PREDICTION, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main() -> None:
    if sys.argv[1:] == ["--version"]:  # Before anything slow is imported.
        print(VERSION_LINE)
        return
    import gc

    gc.disable()  # A run is short and makes few cycles, but millions of objects for the collector to scan.
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except (OSError, AttributeError):
        # Or the interpreter complains again as it shuts down.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    try:
        from appsetctl.cli.app import dispatch

        return dispatch(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except MemoryError:
        pass  # Leaving the block frees what the run held.
    except Exception as error:
        if os.environ.get("APPSETCTL_DEBUG"):
            raise
        _report_fault(error)
        return _NO_PREDICTION
    _say(
        "error[limit]: appsetctl ran out of memory, and predicts nothing.\n"
        "  fix: Give it more, or split the input into smaller files and runs.\n"
    )
    return _NO_PREDICTION


def _report_fault(error: Exception) -> None:
    """Names the place and not the message, which could hold a fixture's secret."""
    import traceback

    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if f"{os.sep}appsetctl{os.sep}" in f.filename
    ]
    place = f" in {frames[-1].name}, line {frames[-1].lineno}" if frames else ""
    _say(
        f"error[internal]: appsetctl has a fault ({type(error).__name__}{place}), and predicts nothing.\n"
        "  Please report it in the project's issue tracker, with the smallest input that shows it and "
        f"the output of the same command under APPSETCTL_DEBUG=1. This is {VERSION_LINE}.\n"
    )


def _say(text: str) -> None:
    import contextlib

    with contextlib.suppress(OSError):
        sys.stderr.write(text)
