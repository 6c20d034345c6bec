"""Checkpoints, diffs, reverts, the overview and the example."""

import click

from workbench.api import Memory
from workbench.cli.common import TERMINAL, Result, changed, command
from workbench.cli.reviewing import line_text as line_text


@command()
@click.argument("name")
@click.option("--at", metavar="POINT", help="Name the state after this change instead.")
@click.option("--forget", is_flag=True, help="Delete the name; the history stays.")
def checkpoint(memory: Memory, name: str, at: str | None, forget: bool) -> Result:
    """Give the present state a name."""
    if forget:
        memory.forget_checkpoint(name)
        return Result(None, f"Forgot the checkpoint {name}.")
    made = memory.checkpoint(name, at)
    return Result(made._asdict(), f"{made.name} names the state after change {made.change_id}.")


@command()
def checkpoints(memory: Memory) -> Result:
    """List the checkpoints, newest first."""
    found = memory.checkpoints()
    text = "\n".join(f"{point.change_id:>5}  {point.name}" for point in found)
    return Result([point._asdict() for point in found], text or "No checkpoints.")


@command()
@click.argument("start")
@click.argument("end", required=False)
def diff(memory: Memory, start: str, end: str | None) -> Result:
    """Show what differs between two points: checkpoints or change ids. END is the present."""
    lines = memory.diff(start, end)
    data = [{name: getattr(line, name) for name in line._fields[:4]} for line in lines]
    text = "\n".join(f"{line.label}\n  {line_text(line)}" for line in lines)
    return Result(data, text or "No difference.")


@command()
@click.argument("change", type=int)
def revert(memory: Memory, change: int) -> Result:
    """Take back one earlier change and keep the later ones."""
    return changed(memory.revert(change))


@command()
@click.argument("point")
def restore(memory: Memory, point: str) -> Result:
    """Go back to a checkpoint or a change id, as a new change."""
    return changed(memory.restore(point))


@command()
def overview(memory: Memory) -> Result:
    """Show the memory in figures."""
    figures = memory.overview()
    names = ("sources", "concepts", "chunks", "relations", "open_conflicts", "gaps", "unsupported")
    rows = [f"{name.replace('_', ' ').capitalize()}: {getattr(figures, name):,}" for name in names]
    rows += [f"Words: {last.read:,} read, {last.kept:,} kept" for last in figures.words[-1:]]
    rows += [f"{row.operator}: {row.summary}" for row in figures.acceptance]
    return Result(figures, "\n".join(rows))


@command(create=True, writer=True)
def example(memory: Memory) -> Result:
    """Fill a new memory with an example that has a conflict to review."""
    report = memory.load_example(task=TERMINAL)
    return Result(report, f"{report.summary}\nNext: workbench review {memory.path}", report.problem)
