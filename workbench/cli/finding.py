"""Search."""

import click

from workbench.api import Memory
from workbench.cli.common import TERMINAL, Result, command


@command()
@click.argument("query")
@click.option("--limit", type=click.IntRange(1), default=10, help="The most chunks to list.")
def search(memory: Memory, query: str, limit: int) -> Result:
    """Find chunks by keywords and by meaning."""
    hits = memory.search(query, limit, task=TERMINAL)
    return Result(
        hits, "\n".join(f"[{hit.concept}] {hit.text}" for hit in hits) or "Nothing found."
    )
