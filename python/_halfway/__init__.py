"""The native half of halfway. It is a package apart so that the command starts without NumPy."""

import signal
import sys

from . import native


def main() -> int:
    """Runs the `halfway` command."""
    # The command has its own way with Ctrl-C, unless that was ignored from the start.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return native.command(["halfway", *sys.argv[1:]])
