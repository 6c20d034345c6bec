"""The command line. Each module here adds the commands that it defines."""

import importlib
import multiprocessing
import sys
from pathlib import Path

import click

from workbench import WorkbenchError, __version__
from workbench.cli.common import printable

_MODULES = (
    "ingesting",
    "reviewing",
    "curating",
    "proposing",
    "finding",
    "answering",
    "exchanging",
    "timeline",
    "upkeep",
    "models",
)


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`workbench [MEMORY]` is short for `workbench window [MEMORY]`."""
        if not args or (len(args) == 1 and args[0] not in self.commands and args[0][:1] != "-"):
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except WorkbenchError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Memory Workbench")
def cli() -> None:
    """Curate an LLM's memory by hand. Without a command, opens the window on MEMORY."""


@cli.command()
@click.argument("memory", required=False, type=click.Path(path_type=Path))
def window(memory: Path | None) -> None:
    """Open the window."""
    from workbench.ui.app import run

    sys.exit(run(memory))


def _register() -> None:
    for name in _MODULES:
        module = vars(importlib.import_module(f"{__name__}.{name}")).values()
        commands = [value for value in module if isinstance(value, click.Command)]
        nested = [c for g in commands if isinstance(g, click.Group) for c in g.commands.values()]
        for command in commands:
            if command not in nested:
                cli.add_command(command)


def main() -> None:
    multiprocessing.freeze_support()
    cli(prog_name="workbench")


_register()
