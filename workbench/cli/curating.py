"""Changing the memory by hand."""

from typing import get_args

import click

from workbench.api import Memory
from workbench.cli.common import Result, command
from workbench.memory.records import Kind


@command(create=True)
@click.argument("concept")
@click.argument("text")
@click.option("--kind", type=click.Choice(get_args(Kind)), default="fact", help="Its kind.")
def add(memory: Memory, concept: str, text: str, kind: Kind) -> Result:
    """Add a chunk by hand, and its concept if that is new."""
    cursor = memory.store.history.cursor()
    chunk = memory.add(concept, text, kind)
    added = memory.store.history.cursor() > cursor
    return Result(chunk, f"Added to {concept}." if added else f"{concept} already says that.")
