"""The operators done by a person. A chunk is given by its id, which `search --json` shows."""

from collections import defaultdict
from typing import get_args

import click

from workbench.api import Memory
from workbench.cli.common import Result, changed, command
from workbench.memory.records import RelationType, Standing

_TEXT = click.argument("text")
_CHUNKS = click.argument("chunks", metavar="CHUNK...", nargs=-1, required=True)
_CONCEPTS = click.argument("concepts", metavar="CONCEPT...", nargs=-1, required=True)
_HOME = click.option("--concept", default="", help="Where it goes, if not with the first chunk.")


@command()
@click.argument("chunk")
@_TEXT
def update(memory: Memory, chunk: str, text: str) -> Result:
    """Reword a chunk, keeping its evidence."""
    return changed(memory.hand.update(chunk, text))


@command()
@_CONCEPTS
def merge(memory: Memory, concepts: tuple[str, ...]) -> Result:
    """Merge concepts into the first."""
    return changed(memory.hand.merge(*concepts))


@command()
@click.argument("concept")
@click.option(
    "--move",
    "moves",
    type=(str, str),
    multiple=True,
    required=True,
    metavar="CHUNK NAME",
    help="Put this chunk into this sub-concept.",
)
def split(memory: Memory, concept: str, moves: tuple[tuple[str, str], ...]) -> Result:
    """Move chunks into new sub-concepts."""
    parts = defaultdict(list)
    for chunk, name in moves:
        parts[name].append(chunk)
    return changed(memory.hand.split(concept, parts))


@command()
@click.argument("subject")
@click.argument("label")
@click.argument("object")
@click.argument("chunks", metavar="[CHUNK]...", nargs=-1)
@click.option(
    "--type", type=click.Choice(get_args(RelationType)), default="semantic", help="Its type."
)
def connect(
    memory: Memory,
    subject: str,
    label: str,
    object: str,
    chunks: tuple[str, ...],
    type: RelationType,
) -> Result:
    """Relate two concepts, citing the chunks behind it."""
    return changed(memory.hand.connect(subject, label, object, *chunks, type=type))


@command()
@_TEXT
@_CHUNKS
def compress(memory: Memory, text: str, chunks: tuple[str, ...]) -> Result:
    """Replace chunks with one that has all their evidence."""
    return changed(memory.hand.compress(text, *chunks))


@command()
@_CHUNKS
@click.option("--covered-by", metavar="CHUNK", help="The chunk that takes over their evidence.")
def prune(memory: Memory, chunks: tuple[str, ...], covered_by: str | None) -> Result:
    """Remove chunks."""
    return changed(memory.hand.prune(*chunks, covered_by=covered_by))


@command()
@click.argument("chunks", metavar="CHUNK CHUNK", nargs=2)
def conflict(memory: Memory, chunks: tuple[str, str]) -> Result:
    """Open a conflict between two chunks."""
    return changed(memory.hand.conflict(*chunks))


@command()
@click.argument("standing", type=click.Choice(["supported", "unsupported", "unchecked"]))
@_CHUNKS
def verify(memory: Memory, standing: Standing, chunks: tuple[str, ...]) -> Result:
    """Give chunks a standing."""
    return changed(memory.hand.verify(standing, *chunks))


@command()
@_TEXT
@_CHUNKS
@_HOME
def generalize(memory: Memory, text: str, chunks: tuple[str, ...], concept: str) -> Result:
    """Add the principle behind these chunks."""
    return changed(memory.hand.generalize(text, *chunks, concept=concept))


@command()
@_TEXT
@_CHUNKS
@_HOME
def infer(memory: Memory, text: str, chunks: tuple[str, ...], concept: str) -> Result:
    """Add what follows from these chunks."""
    return changed(memory.hand.infer(text, *chunks, concept=concept))


@command()
@_TEXT
@click.argument("chunk")
@click.argument("context")
def specialize(memory: Memory, text: str, chunk: str, context: str) -> Result:
    """Add what a general chunk means in the concept CONTEXT."""
    return changed(memory.hand.specialize(text, chunk, context))


@command()
@click.argument("name")
@_CONCEPTS
def abstract(memory: Memory, name: str, concepts: tuple[str, ...]) -> Result:
    """Put the concept NAME over these."""
    return changed(memory.hand.abstract(name, *concepts))


@command()
@click.argument("concept")
@click.argument("other")
@_TEXT
def analogy(memory: Memory, concept: str, other: str, text: str) -> Result:
    """Add an analogy between two concepts."""
    return changed(memory.hand.analogy(concept, other, text))


@command()
@click.argument("concept")
@click.argument("question")
def gap(memory: Memory, concept: str, question: str) -> Result:
    """Add an open question."""
    return changed(memory.hand.gap(concept, question))


@command()
@click.argument("gap")
@click.argument("chunk")
def answer(memory: Memory, gap: str, chunk: str) -> Result:
    """Close a gap with the chunk that answers it."""
    return changed(memory.hand.answer(gap, chunk))


hand = click.Group(
    "hand",
    [value for value in list(globals().values()) if isinstance(value, click.Command)],
    help="Do an operator's work yourself, with no model.",
)
