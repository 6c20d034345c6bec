"""Choosing the models."""

import click
import msgspec

from workbench.cli.common import JSON, TERMINAL, Result, report
from workbench.inference.models import Models
from workbench.settings import Settings


@click.command()
@click.argument("model", metavar="[NAME]", required=False)
@click.option("--host", help="The Ollama server; empty for this machine.")
@click.option("--embedder", help="An Ollama embedding model; empty for the built-in one.")
@click.option("--judge", help="An Ollama model to judge; empty for the built-in one.")
@click.option("--second-opinion", help="An Ollama model that checks again; empty for none.")
@click.option(
    "--parallel", type=click.IntRange(1, 16), help="Requests that the server takes at once."
)
@JSON
def model(as_json: bool, **choices: str | int | None) -> None:
    """Show the saved models, or save NAME as the writer."""
    given = {name: value for name, value in choices.items() if value is not None}
    settings = msgspec.structs.replace(Settings.saved(), **given)
    if given.get("model"):
        host = settings.host if "host" in given else Settings.current().host
        Models(msgspec.structs.replace(settings, host=host)).writer(TERMINAL)  # It must work.
    if given:
        settings.save()
    rows = msgspec.structs.asdict(settings).items()
    report(Result(settings, "\n".join(f"{name}: {value or '-'}" for name, value in rows)), as_json)
