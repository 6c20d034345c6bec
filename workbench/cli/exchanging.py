"""Export and import."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.common import TERMINAL, Result, command

if TYPE_CHECKING:
    from workbench.api import Memory


@command()
@click.argument("dest", type=click.Path(path_type=Path))
@click.option(
    "--format",
    type=click.Choice(["markdown", "jsonl", "html"]),
    help="By default, what the name of DEST suggests, or else markdown.",
)
@click.option("--concept", metavar="NAME", help="Only this concept and those beneath it.")
@click.option("--subtree/--no-subtree", default=True, help="With the concepts beneath --concept.")
@click.option("--tag", metavar="TAG", help="Only what has this tag.")
def export(
    memory: Memory,
    dest: Path,
    format: str | None,
    concept: str | None,
    subtree: bool,
    tag: str | None,
) -> Result:
    """Write the memory as Markdown, HTML or JSON Lines.

    Markdown is a folder of notes, or one file if DEST ends in .md. Files that were written or
    edited by hand are never overwritten.
    """
    exported = memory.export(dest, format, concept=concept, subtree=subtree, tag=tag, task=TERMINAL)
    return Result(exported, exported.summary)


@command("import", create=True)
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--index/--no-index", default=True, help="Index by meaning now, or on first use.")
def import_(memory: Memory, path: Path, index: bool) -> Result:
    """Load an export, a vault or another tool's memory.

    It is one undo step. Edits to an export of this memory become proposals instead.
    """
    imported = memory.import_(path, index=index, task=TERMINAL)
    return Result(imported, imported.summary)
