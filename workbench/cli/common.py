"""What all commands share: the memory argument, --json, progress and printing."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click
import msgspec

import workbench
from workbench.task import Event, Task
from workbench.text import printable

if TYPE_CHECKING:
    from workbench.memory.history import Change


class Result(NamedTuple):
    """What a command prints, as JSON or as text. A `failure` is printed too and exits with 1."""

    data: object
    text: str
    failure: str = ""


def command(
    name: str | None = None, *, create: bool = False, writer: bool = False
) -> Callable[[Callable[..., Result]], click.Command]:
    """Make a command of a function that takes the open memory first.

    `create` makes a missing memory instead of refusing it; `writer` adds --model.
    """

    def decorate(function: Callable[..., Result]) -> click.Command:
        @functools.wraps(function)
        def run(memory: Path, as_json: bool, model: str | None = None, **options: Any) -> None:
            with workbench.open(memory, create=create, model=model) as opened:
                result = function(opened, **options)
            report(result, as_json)

        decorated = JSON(run)
        if writer:
            help = "The Ollama model that writes."
            decorated = click.option("--model", metavar="NAME", help=help)(decorated)
        made = click.command(name)(decorated)
        made.params.insert(0, click.Argument(["memory"], type=click.Path(path_type=Path)))
        return made

    return decorate


JSON = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def report(result: Result, as_json: bool) -> None:
    _clear_progress()
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(result.data)))
    elif result.text:
        click.echo(printable(result.text))
    if result.failure:
        raise workbench.WorkbenchError(result.failure)


def changed(change: Change | None, prefix: str = "") -> Result:
    return Result(change, prefix + change.label if change else "Nothing changed.")


def _listen(event: Event) -> None:
    _clear_progress()
    if event.kind == "note":
        click.echo(printable(event.message), err=True)
    elif event.kind == "progress":
        count = f": {event.done:,} of {event.total:,}" if event.total else ""
        click.echo(printable(event.message + count), err=True, nl=not sys.stderr.isatty())


def _clear_progress() -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K", err=True, nl=False)


TERMINAL = Task(_listen)
