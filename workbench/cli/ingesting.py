"""Reading sources into proposals."""

import sys
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from workbench.api import Memory
from workbench.cli.common import TERMINAL, Result, command


@command(create=True, writer=True)
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True))
@click.option("--verbatim", is_flag=True, help="Use no writer: offer the source's own sentences.")
@click.option(
    "--depth",
    type=click.Choice(["key", "full"]),
    help="The key claims (the default), or every statement (the default with --verbatim).",
)
@click.option("--again", is_flag=True, help="Reread a known source.")
@click.option("--title", default="", help="The title of a text on standard input.")
def ingest(memory: Memory, paths: tuple[Path, ...], title: str, **manner: Any) -> Result:
    """Store files, folders or standard input (-) as sources, and queue proposals."""
    report = memory.ingest(*(path for path in paths if str(path) != "-"), **manner, task=TERMINAL)
    if Path("-") in paths:
        from workbench.formats.files import decoded, naming

        with naming("Standard input"):
            text = decoded(sys.stdin.buffer.read())
        report.sources += memory.ingest_text(text, title, **manner, task=TERMINAL).sources
    read = replace(report, sources=[outcome for outcome in report.sources if not outcome.error])
    return Result(report, read.summary, report.problem)
