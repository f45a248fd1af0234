"""The command line: argument parsing and printing only."""

import atexit
import gc
import glob
import io
import os
import signal
import sys
from typing import Any

import click

from vampbic.base.version import __version__
from vampbic.cli import evaluation, labels, plugin, segmenting, splitting
from vampbic.errors import SettingsError, VampbicError, describe
from vampbic.processes.memory import economise

INTERRUPTED = 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingsError as error:
            raise click.UsageError(str(error)) from None
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of our output has had enough.
        except (VampbicError, OSError) as error:
            lines = [describe(error), *getattr(error, "__notes__", ())]
            raise click.ClickException("\n".join(lines)) from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Finished results are kept.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[
        *segmenting.COMMANDS,
        splitting.split,
        *labels.COMMANDS,
        *evaluation.COMMANDS,
        plugin.plugin,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="vampbic")
def cli() -> None:
    """Find where a recording changes: another speaker, another singer, speech to music.

    Start with:  vampbic segment RECORDING -o FOLDER
    """


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as for Ctrl-C.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What Windows sends to a file would be in a code page that lacks most alphabets.
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
    economise()
    atexit.register(gc.freeze)  # Collecting Numba's objects one by one only delays the exit.
    arguments = sys.argv[1:]
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
        arguments = [match for argument in arguments for match in _expanded(argument)]
    cli(arguments, prog_name="vampbic")


def _expanded(argument: str) -> list[str]:
    """Windows' shells leave * and ? to us. Click would also take "Take [1]" for a pattern."""
    is_pattern = "*" in argument or "?" in argument
    return (is_pattern and sorted(glob.glob(argument.replace("[", "[[]")))) or [argument]
