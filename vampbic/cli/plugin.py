"""The command `plugin`."""

import sys
from pathlib import Path

import click

from vampbic.cli.common import PATH, tell
from vampbic.plugin import install as installer
from vampbic.plugin.search_path import default_folder, plugin_path

_folder = click.option(
    "--dir",
    "folder",
    type=PATH,
    metavar="DIR",
    default=default_folder,
    help="The Vamp folder, if not the default one.",
)


@click.group()
def plugin() -> None:
    """Add vampbic to the menus of Sonic Visualiser and Audacity."""


@plugin.command()
@_folder
def install(folder: Path) -> None:
    """Install the plugin for this user."""
    for name, reason in installer.install(folder).items():
        tell(f"Left out {name}: {reason}")
    click.echo(f"Installed in {folder}. Restart the editor, and look under Transform or Analyze.")
    _tell_if_unseen(folder)


@plugin.command()
@_folder
def uninstall(folder: Path) -> None:
    """Remove the plugin's files, and no others."""
    removed = installer.uninstall(folder)
    click.echo("\n".join(f"Removed {path}" for path in removed) or f"Not installed in {folder}.")


@plugin.command()
@_folder
@click.option(
    "--editor",
    type=click.Path(exists=True, path_type=Path),
    help="The editor's program, if it isn't in a usual place.",
)
def check(folder: Path, editor: Path | None) -> None:
    """Run the plugin as an editor would, and explain a failure."""
    from vampbic.plugin.check import check, obstacles

    click.echo(f"The plugin in {folder} works, and offers: {', '.join(check(folder))}.")
    _tell_if_unseen(folder)
    found = obstacles(folder, editor)
    for reason in filter(None, found):
        tell(f"But {reason}.")
    if found and all(found):
        sys.exit(1)


def _tell_if_unseen(folder: Path) -> None:
    if folder.resolve() not in (Path(each).resolve() for each in plugin_path()):
        tell(f"An editor looks in {folder} only if VAMP_PATH names it.")
