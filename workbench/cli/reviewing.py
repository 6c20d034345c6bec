"""Deciding on proposals, and taking decisions back."""

from typing import get_args

import click

from workbench.api import Memory
from workbench.cli.common import Result, changed, command
from workbench.errors import InvalidInput
from workbench.memory.history import Status
from workbench.memory.proposals import Check, Choice, Line
from workbench.memory.review import Card
from workbench.text import counted, word_diff

_IDS = click.argument("ids", nargs=-1, type=int)
_ALL = click.option("--all", "everything", is_flag=True, help="Every pending proposal.")
_OUTDATED = "`review --status outdated` lists them, and `retry` proposes one afresh."
_MARKS = {True: "✓", False: "!", None: "?"}


@command()
@click.option(
    "--status", type=click.Choice(get_args(Status)), default="pending", help="Which ones to show."
)
def review(memory: Memory, status: Status) -> Result:
    """Show proposals as diffs."""
    cards = memory.review(status)
    text = "\n\n".join(_card_text(memory, card) for card in cards) or f"No {status} proposals."
    if status == "pending" and (outdated := memory.store.queue.count("outdated")):
        text += f"\n\nOutdated: {outdated:,}. {_OUTDATED}"
    return Result([_card_data(memory, card) for card in cards], text)


@command()
@_IDS
@_ALL
@click.option("--passed", is_flag=True, help="All that passed their checks and remove nothing.")
@click.option("--option", type=click.IntRange(1), default=1, help="Which alternative to apply.")
@click.option("--skip", multiple=True, metavar="RECORD", help="Leave this line's record out.")
@click.option(
    "--text", "texts", type=(str, str), multiple=True, metavar="RECORD TEXT", help="Reword a line."
)
def apply(
    memory: Memory,
    ids: tuple[int, ...],
    everything: bool,
    passed: bool,
    option: int,
    skip: tuple[str, ...],
    texts: tuple[tuple[str, str], ...],
) -> Result:
    """Apply proposals as one undo step."""
    _require_one(ids, everything or passed)
    if (option > 1 or skip or texts) and len(ids) != 1:
        raise click.UsageError("--option, --skip and --text go with a single ID.")
    if skip or texts:
        lines = {line.id for line in memory.card(Choice(ids[0], option - 1)).lines}
        for unknown in {*skip, *dict(texts)} - lines:
            raise InvalidInput(f"Proposal {ids[0]} has no line {unknown}; `review` shows the ids.")
    if ids:
        return changed(
            memory.apply(*(Choice(i, option - 1, frozenset(skip), dict(texts)) for i in ids))
        )
    outdated = memory.store.queue.count("outdated")
    result = changed(memory.apply_all(safe=passed))
    if left := max(0, memory.store.queue.count("outdated") - outdated):
        note = f"\n{counted(left, 'proposal')} went outdated. {_OUTDATED}"
        return result._replace(text=result.text + note)
    return result


@command()
@_IDS
@_ALL
def reject(memory: Memory, ids: tuple[int, ...], everything: bool) -> Result:
    """Reject proposals. They are not proposed again."""
    _require_one(ids, everything)
    return changed(memory.reject(*(ids or memory.store.queue.ids())))


@command()
@click.argument("ids", nargs=-1, type=int, required=True)
def reopen(memory: Memory, ids: tuple[int, ...]) -> Result:
    """Put rejected proposals back in the queue."""
    return changed(memory.reopen(*ids))


@command()
def undo(memory: Memory) -> Result:
    """Reverse the last edit, import, apply or reject."""
    return changed(memory.undo(), "Undid: ")


@command()
def redo(memory: Memory) -> Result:
    """Reverse the last undo."""
    return changed(memory.redo(), "Redid: ")


@command()
@click.option("--limit", type=click.IntRange(1), help="The most changes to list.")
def history(memory: Memory, limit: int | None) -> Result:
    """List the changes, newest first."""
    changes = memory.history(limit or -1)
    rows = (
        f"{c.id:>5}  {c.at[:16].replace('T', ' ')} UTC  {c.who}  {c.kind:<7} {c.label}"
        for c in changes
    )
    return Result(changes, "\n".join(rows) or "Nothing has changed yet.")


def _require_one(ids: tuple[int, ...], everything: bool) -> None:
    if bool(ids) == everything:
        raise click.UsageError("Give either proposal IDs or --all.")


def _card_data(memory: Memory, card: Card) -> dict[str, object]:
    proposal = card.proposal
    pair = proposal.pair and [statement.text for statement in proposal.pair]
    return {
        "id": card.entry.id,
        "operator": proposal.operator,
        "reason": proposal.reason,
        "concept": proposal.concept,
        "author": proposal.author,
        "conflict": pair if proposal.is_conflict else None,
        "similar": None if proposal.is_conflict else pair,
        "options": [option.label for option in proposal.options],
        "edits": [
            {"id": line.id, "label": line.label, "before": line.before, "after": line.after}
            | {"details": line.details}
            | {"evidence": [memory.store.sources.quote(span) for span in line.spans]}
            for line in card.lines
        ],
        "checks": card.checks,
        "reach": card.reach,
        "problem": card.problem,
    }


def _card_text(memory: Memory, card: Card) -> str:
    proposal = card.proposal
    rows = [f"#{card.entry.id} {proposal.operator}: {proposal.reason}"]
    if proposal.pair:
        old, new = (statement.text for statement in proposal.pair)
        rows += (
            [f"  1) {old}", f"  2) {new}"] if proposal.is_conflict else [f"  ≈ {_marked(old, new)}"]
        )
    for line in card.lines:
        rows += [f"  {line.label}  ({line.id})", f"    {line_text(line)}"]
        rows += [f"      {detail}" for detail in line.details]
        rows += [f"      from: {premise}" for premise in line.premises]
        rows += [f"      {_check_text(check)}" for check in card.checks if check.about == line.id]
    shown = {line.id for line in card.lines}
    rows += dict.fromkeys(f"  {_check_text(c)}" for c in card.checks if c.about not in shown)
    if len(proposal.options) > 1:
        options = (f"{number} {option.label}" for number, option in enumerate(proposal.options, 1))
        rows.append(f"  --option {' · '.join(options)}")
    return "\n".join(rows + [f"  {note}" for note in (card.reach, card.problem) if note])


def _check_text(check: Check) -> str:
    return f"{_MARKS[check.passed]} {check.text}"


def line_text(line: Line) -> str:
    if line.before is None or line.after is None:
        return f"- {line.before}" if line.after is None else f"+ {line.after}"
    return f"~ {_marked(line.before, line.after)}"


def _marked(before: str, after: str) -> str:
    forms = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    return "".join(forms[piece.kind].format(piece.text) for piece in word_diff(before, after))
