"""Recall, answers, guidance, observations and the MCP server."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import msgspec

import workbench
from workbench.api import Memory
from workbench.cli.common import TERMINAL, Result, command
from workbench.cli.pages import MATCH, TAG, given, with_options
from workbench.cli.pages import page as page  # Registered along with the commands here.
from workbench.cli.proposing import HINT, reported
from workbench.errors import InvalidInput
from workbench.memory.filters import Filter
from workbench.memory.records import Kind, Standing
from workbench.task import Event, Task
from workbench.text import printable

if TYPE_CHECKING:
    from workbench.answers.ask import Answer

_FILTERS = (
    click.option(
        "--kind", "kinds", multiple=True, type=click.Choice(get_args(Kind)), help="Only this kind."
    ),
    TAG,
    MATCH,
    click.option(
        "--concept", "concepts", multiple=True, metavar="NAME", help="Only in or beneath it."
    ),
    click.option(
        "--source", "sources", multiple=True, metavar="TITLE", help="Only from this source."
    ),
    click.option("--since", metavar="DATE", help="Only what dates from, or holds after, this."),
    click.option("--until", metavar="DATE", help="Only what dates from, or holds before, this."),
    click.option(
        "--standing",
        "standings",
        multiple=True,
        type=click.Choice(get_args(Standing)),
        help="Only this standing.",
    ),
)


@command()
@click.argument("query", default="")
@with_options(_FILTERS)
@click.option("--hops", type=click.IntRange(0), default=0, help="How many relations to follow.")
@click.option("--budget", type=click.IntRange(1), default=1000, help="The most tokens.")
def recall(memory: Memory, query: str, hops: int, budget: int, **filters: Any) -> Result:
    """Print a compact context to paste into any LLM."""
    found = memory.recall(query, Filter(**given(filters)), hops=hops, budget=budget, task=TERMINAL)
    return Result(found, found.context or "Nothing found.")


@command(writer=True)
@click.argument("question")
@with_options(_FILTERS)
@click.option("--passages", is_flag=True, help="Also read unreviewed passages of the sources.")
@click.option("--rounds", type=click.IntRange(1), default=3, help="The most calls to the model.")
@click.option("--save", metavar="NAME", help="Save the answer as a page.")
@click.option("--gap", is_flag=True, help="Record the question as a gap if it is not known.")
def ask(
    memory: Memory,
    question: str,
    passages: bool,
    rounds: int,
    save: str | None,
    gap: bool,
    **filters: Any,
) -> Result:
    """Answer from curated knowledge, with citations."""
    filter = Filter(**given(filters))
    answer = memory.ask(question, filter, passages=passages, rounds=rounds, task=_drafting())
    parts = [answer.text, *_aftermath(memory, answer, gap)]
    data = msgspec.structs.asdict(answer) | {"text": answer.text, "citations": answer.citations}
    if save is not None:
        try:
            memory.create_page(save, question, answer=answer, tags=filter.tags, match=filter.match)
        except InvalidInput as error:
            return Result(data, "\n\n".join(parts), failure=str(error))
        parts.append(f"Saved as the page “{save}”.")
    return Result(data, "\n\n".join(parts))


@command(create=True)
@click.option("--mission", metavar="TEXT", help="What the memory is for.")
@click.option("--disposition", metavar="TEXT", help="The tone of answers and pages.")
@click.option("--directive", "added", multiple=True, metavar="TEXT", help="Add a hard rule.")
@click.option("--drop", "dropped", multiple=True, type=int, metavar="N", help="Remove directive N.")
def guidance(
    memory: Memory,
    mission: str | None,
    disposition: str | None,
    added: tuple[str, ...],
    dropped: tuple[int, ...],
) -> Result:
    """Show or set the mission, directives and disposition."""
    rules = dict(enumerate(memory.guidance().directives, 1))
    if unknown := set(dropped) - rules.keys():
        raise InvalidInput(f"There is no directive {min(unknown)}.")
    if added or dropped or mission is not None or disposition is not None:
        kept = [text for number, text in rules.items() if number not in dropped]
        memory.guide(mission=mission, directives=[*kept, *added], disposition=disposition)
    guide = memory.guidance()
    rows = [f"Mission: {guide.mission or 'none'}", f"Disposition: {guide.disposition or 'none'}"]
    rows += [f"Directive {number}: {text}" for number, text in enumerate(guide.directives, 1)]
    return Result(guide, "\n".join(rows))


@command(writer=True)
@click.option("--budget", type=click.IntRange(0), metavar="N", help="The most calls to the model.")
@HINT
def consolidate(memory: Memory, budget: int | None, hint: str) -> Result:
    """Propose observations that draw several facts together."""
    return reported(memory.consolidate(budget=budget, hint=hint, task=TERMINAL))


@click.command()
@click.argument("memory", type=click.Path(path_type=Path))
@click.option("--model", metavar="NAME", help="The Ollama model that writes.")
@click.option("--json", is_flag=True, expose_value=False, help="The protocol is JSON in any case.")
def mcp(memory: Path, model: str | None) -> None:
    """Serve the memory to agents over standard input and output."""
    from workbench.mcp.server import build

    with workbench.open(memory, create=False, model=model) as opened:
        build(opened).run("stdio")


def _aftermath(memory: Memory, answer: Answer, gap: bool) -> list[str]:
    if answer.status != "unknown":
        return []
    draft = " ".join(sentence.text for sentence in answer.withheld)
    withheld = [f"Withheld, as the checks could not confirm it: {draft}"] if draft else []
    if not gap:
        return [*withheld, "Add --gap to record the question as a gap."]
    memory.add(answer.nearest_concept, answer.question, "gap")
    return [*withheld, f"Recorded as a gap in {answer.nearest_concept}."]


def _drafting() -> Task:
    """Shows the answer on a terminal while it is being written."""
    writing = False

    def listen(event: Event) -> None:
        nonlocal writing
        if event.kind != "text":
            click.echo("\n" * writing, err=True, nl=False)
            writing = False
            TERMINAL.listen(event)
        elif sys.stderr.isatty():
            lead = "" if writing else ": "
            click.echo(lead + click.style(printable(event.message), dim=True), err=True, nl=False)
            writing = True

    return Task(listen)
