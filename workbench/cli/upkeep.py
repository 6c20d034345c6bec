"""Integrity, backups, and removing sources."""

from pathlib import Path

import click

from workbench.api import Memory
from workbench.api.upkeep import backups_of, restore_backup
from workbench.cli.common import JSON, TERMINAL, Result, command, report
from workbench.memory.records import Source
from workbench.text import counted, printable

# These commands must work on a file that is missing or too damaged to open.
_UNOPENED = click.argument("memory", type=click.Path(path_type=Path))


@command()
def check(memory: Memory) -> Result:
    """Check the file, its references, history and indexes."""
    problems = memory.check(task=TERMINAL)
    failure = f"Found {counted(len(problems), 'problem')}. `backups` lists what can be restored."
    return Result(
        {"ok": not problems, "problems": problems},
        "\n".join(problems) or "The memory is sound.",
        failure if problems else "",
    )


@command()
@click.argument("dest", required=False, type=click.Path(path_type=Path))
def backup(memory: Memory, dest: Path | None) -> Result:
    """Make a backup now, or save a copy as DEST."""
    path = memory.save_copy(dest) if dest else memory.back_up().path
    return Result({"path": str(path)}, f"Saved {path}.")


@click.command()
@_UNOPENED
@JSON
def backups(memory: Path, as_json: bool) -> None:
    """List the backups, newest first."""
    data = [
        {"number": number, "at": found.at, "summary": found.summary, "path": str(found.path)}
        for number, found in enumerate(backups_of(memory).all(), 1)
    ]
    rows = [f"{row['number']:>3}  {row['at']:%Y-%m-%d %H:%M} UTC  {row['summary']}" for row in data]
    text = "\n".join([*rows, f"In {backups_of(memory).folder}"]) if rows else "No backups."
    report(Result(data, text), as_json)


@click.command("restore-backup")
@_UNOPENED
@click.argument("number", type=int)
@JSON
def restore_numbered_backup(memory: Path, number: int, as_json: bool) -> None:
    """Go back to a backup, by its number in `backups`. Nothing is lost by it."""
    done = restore_backup(memory, backups_of(memory).numbered(number))
    report(Result({"result": done}, done), as_json)


@command()
def sources(memory: Memory) -> Result:
    """List the sources, with the removed ones that could still be purged."""
    found = sorted(memory.store.records.where(Source), key=lambda s: (s.removed, s.title))
    rows = (f"{s.id}  {s.title}{' (removed)' if s.removed else ''}" for s in found)
    return Result(found, "\n".join(rows) or "No sources.")


@command("remove-source")
@click.argument("source")
@click.option("--dry-run", is_flag=True, help="Only show what would be affected.")
@click.option("--purge", is_flag=True, help="Also erase its text for good.")
@click.option("--backups", is_flag=True, help="With --purge: delete the backups that hold it.")
@click.option("--yes", is_flag=True, help="Purge without asking.")
def remove_source(
    memory: Memory, source: str, dry_run: bool, purge: bool, backups: bool, yes: bool
) -> Result:
    """Remove a source, by id or title, and flag the chunks that rested on it."""
    if backups and not purge:
        raise click.UsageError("--backups goes with --purge.")
    removal = memory.source_removal(source)
    rows = [removal.summary, *(f"  {line.label} {line.after}" for line in removal.lines)]
    if purge:
        rows += ["", removal.purge_warning]
        rows += ["With --backups, those backups are deleted."] if removal.backups else []
    if dry_run:
        return Result(removal, "\n".join(rows))
    if not purge:
        done = "Removed. Undo brings it back." if memory.remove_source(source) else ""
        return Result(removal, "\n".join([*rows, done]) if done else "It is already removed.")
    click.echo(printable("\n".join(rows)), err=True)
    if not yes:
        click.confirm("Purge it?", abort=True, err=True)
    memory.purge_source(source, backups=backups, task=TERMINAL)
    return Result(removal, "Purged.")
