"""The command line. Each module here adds the commands that it defines."""

import importlib
import sys
from pathlib import Path

import click

from workbench import WorkbenchError, __version__
from workbench.text import printable

_MODULES = (
    "finding",
    "reviewing",
    "curating",
    "ingesting",
    "exchanging",
    "proposing",
    "answering",
    "timeline",
    "upkeep",
    "models",
)


class _Commands(click.Group):
    """Imports no more modules than it takes to find the command, for a quick start."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in _MODULES:
            if cmd_name not in self.commands:
                self._load(module)
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        for module in _MODULES:
            self._load(module)
        return sorted(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`workbench [MEMORY]` is short for `workbench window [MEMORY]`."""
        if not args or (len(args) == 1 and self._is_a_path(args[0])):
            args = ["window", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except WorkbenchError as error:
            raise click.ClickException(printable(str(error))) from error

    def _is_a_path(self, word: str) -> bool:
        """A bare word is a command, perhaps mistyped, unless a file has that name."""
        if word.startswith("-"):
            return False
        if not word.replace("-", "").isalpha():
            return True
        return Path(word).is_file() and not self.get_command(click.Context(self), word)

    def _load(self, module: str) -> None:
        members = vars(importlib.import_module(f"{__name__}.{module}")).values()
        commands = [member for member in members if isinstance(member, click.Command)]
        nested = [c for g in commands if isinstance(g, click.Group) for c in g.commands.values()]
        for command in commands:
            if command not in nested:
                self.add_command(command)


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


def main() -> None:
    if getattr(sys, "frozen", False):  # A bundle starts its worker processes through here.
        import multiprocessing

        multiprocessing.freeze_support()
    cli(prog_name="workbench")
