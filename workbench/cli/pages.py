"""The `page` commands."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TextIO, get_args

import click
import msgspec

from workbench.api import Memory
from workbench.cli.common import TERMINAL, Result, changed, command
from workbench.cli.proposing import HINT
from workbench.cli.proposing import reported as reported
from workbench.errors import InvalidInput
from workbench.memory.filters import TagMatch

Run = Callable[..., Result]

TAG = click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only chunks with this tag.")
MATCH = click.option(
    "--match",
    type=click.Choice(get_args(TagMatch)),
    help="How many of the tags; any, unless given.",
)
_SETTINGS = (
    click.option("--folder", metavar="PATH", help="Such as Methods/Selection."),
    TAG,
    MATCH,
    click.option(
        "--policy",
        type=click.Choice(["manual", "knowledge", "schedule"]),
        help="When it is refreshed.",
    ),
    click.option(
        "--interval", type=click.IntRange(0), help="The fewest minutes between refreshes."
    ),
)
_PAGE = click.argument("page")


def with_options(options: tuple[Callable[[Run], Run], ...]) -> Callable[[Run], Run]:
    return lambda run: functools.reduce(lambda done, option: option(done), reversed(options), run)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


@command("list")
def list_pages(memory: Memory) -> Result:
    """List the pages, and which are stale."""
    views = [memory.page(page.id) for page in memory.pages()]
    rows = (f"{view.path}  ({view.state})  {view.page.question}" for view in views)
    data = [
        {"id": v.page.id, "path": v.path, "question": v.page.question, "stale": bool(v.causes)}
        for v in views
    ]
    return Result(data, "\n".join(rows) or "There are no pages yet.")


@command("show")
@_PAGE
@click.option("--source", is_flag=True, help="Only its text, as `page write` takes it.")
def show_page(memory: Memory, page: str, source: bool) -> Result:
    """Print a page, with its citations and why it is stale. Calls no model."""
    view = memory.page(page)
    data = msgspec.structs.asdict(view) | {"stale": bool(view.causes), "text": view.text()}
    return Result(data, view.source if source else view.text())


@command("create", create=True)
@click.argument("name")
@click.argument("question")
@with_options(_SETTINGS)
def create_page(memory: Memory, name: str, question: str, **settings: Any) -> Result:
    """Create a page for a standing question. `page refresh` writes it."""
    made = memory.create_page(name, question, **given(settings))
    return Result(made, f"Created “{made.name}”. Write it with `page refresh`.")


@command("set")
@_PAGE
@click.option("--name", help="Its new name.")
@click.option("--question", help="Its new question.")
@with_options(_SETTINGS)
def change_page(memory: Memory, page: str, **settings: Any) -> Result:
    """Change a page's settings. --tag "" removes its tags."""
    return changed(memory.change_page(page, **given(settings)))


@command("write")
@_PAGE
@click.argument("file", type=click.File(encoding="utf-8-sig"))
def write_page(memory: Memory, page: str, file: TextIO) -> Result:
    """Replace a page's text with that of a Markdown FILE; - is standard input."""
    try:
        return changed(memory.write_page(page, file.read()))
    except UnicodeError as error:
        raise InvalidInput(f"{file.name} is not UTF-8 text.") from error


@command("refresh", writer=True)
@click.argument("page", required=False)
@click.option("--full", is_flag=True, help="Write it afresh instead of editing it.")
@HINT
def refresh_page(memory: Memory, page: str | None, full: bool, hint: str) -> Result:
    """Propose a refresh of PAGE, or else of the pages that their policy makes due."""
    if page is not None:
        result = memory.refresh_page(page, full=full, hint=hint, task=TERMINAL)
        return Result(result, result.summary)
    if full or hint:
        raise click.UsageError("--full and --hint go with a PAGE.")
    results = memory.refresh_due_pages(task=TERMINAL)
    failure = " ".join(result.summary for result in results if result.outcome == "failed")
    done = "\n".join(result.summary for result in results if result.outcome != "failed")
    return Result(results, done if results else "No page is due.", failure)


@command("clear")
@_PAGE
def clear_page(memory: Memory, page: str) -> Result:
    """Remove what the model wrote, so that the next refresh starts afresh."""
    return changed(memory.clear_page(page))


@command("delete")
@_PAGE
def delete_page(memory: Memory, page: str) -> Result:
    """Delete a page. Paragraphs that you wrote become chunks."""
    return changed(memory.delete_page(page))


page = click.Group(
    "page",
    [
        list_pages,
        show_page,
        create_page,
        change_page,
        write_page,
        refresh_page,
        clear_page,
        delete_page,
    ],
    help="Standing questions and their maintained answers.",
)
