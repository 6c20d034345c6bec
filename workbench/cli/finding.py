"""Search."""

import click

from workbench.api import Memory
from workbench.cli.common import TERMINAL, Result, command


@command()
@click.argument("query")
@click.option("--limit", type=click.IntRange(1), default=10, help="The most chunks to list.")
def search(memory: Memory, query: str, limit: int) -> Result:
    """Find pages and chunks by keywords and by meaning."""
    pages = memory.search_pages(query, limit // 3)
    hits = [*pages, *memory.search(query, limit - len(pages), task=TERMINAL)]
    return Result(
        hits, "\n".join(f"[{hit.concept}] {hit.text}" for hit in hits) or "Nothing found."
    )
