"""Running operators."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click
import msgspec

from workbench.api import Memory
from workbench.cli.common import TERMINAL, Result, command
from workbench.cli.hand import hand as hand
from workbench.operators.registry import OPERATORS, TIDY, TIDY_BUDGET

if TYPE_CHECKING:
    from workbench.operators.runner import Report

HINT = click.option("--hint", default="", metavar="TEXT", help="A wish for the model to follow.")
_CHUNKS = click.option("--chunk", "chunks", multiple=True, metavar="ID", help="A chunk to work on.")


@command(create=True, writer=True)
@click.argument("operator", metavar="OPERATOR", type=click.Choice([*OPERATORS, TIDY]))
@click.argument("concepts", metavar="[CONCEPT]...", nargs=-1)
@_CHUNKS
@HINT
@click.option(
    "--budget",
    type=click.IntRange(0),
    metavar="N",
    help=f"The most calls to the model; for tidy, {TIDY_BUDGET} unless given.",
)
def propose(
    memory: Memory,
    operator: str,
    concepts: tuple[str, ...],
    chunks: tuple[str, ...],
    hint: str,
    budget: int | None,
) -> Result:
    """Run one operator, or tidy. No concept means the whole memory."""
    return reported(
        memory.propose(operator, *concepts, chunks=chunks, hint=hint, budget=budget, task=TERMINAL)
    )


propose.epilog = "\b\n" + "\n".join(f"{o.name:<16} {o.summary}" for o in OPERATORS.values())


@command(writer=True)
@click.argument("id", type=int)
@HINT
def retry(memory: Memory, id: int, hint: str) -> Result:
    """Try a proposal again, or propose an outdated one afresh."""
    return reported(memory.retry(id, hint, task=TERMINAL))


def reported(report: Report) -> Result:
    data = msgspec.structs.asdict(report) | {"summary": report.summary}
    if report.failures:
        return Result(data, "", failure=report.summary)
    return Result(data, report.summary)
