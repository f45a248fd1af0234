"""The command line: argument parsing and printing only."""

import atexit
import gc
import os
import signal
import sys
from typing import Any

import click

from vampbic.base.version import __version__
from vampbic.cli import evaluation, labels, plugin, segmenting, splitting
from vampbic.errors import SettingsError, VampbicError, describe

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
            raise click.ClickException(describe(error)) from None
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
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    atexit.register(gc.freeze)  # Collecting Numba's objects one by one only delays the exit.
    cli(prog_name="vampbic")
