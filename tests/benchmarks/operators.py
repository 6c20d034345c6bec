"""How well a writer does at each operator, and at the behaviours that the 3M paper describes.

python -m tests.benchmarks.operators MODEL [--only NAME]... [--runs 3] [--show]
"""

import random
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

import click

import workbench
from tests.support.outline import discard_queue, fill, records
from workbench.errors import WorkbenchError
from workbench.memory.proposals import Choice
from workbench.memory.records import Chunk, Concept, Conflict, Evidence, Relation
from workbench.operators.registry import OPERATORS

FIELDS = tomllib.loads(Path(__file__).with_name("operator_cases.toml").read_text("utf-8"))


def arrange(memory, field, name, called_for, shuffle):
    """Fill the memory so that it calls for the operator, or does not. Returns the hint."""
    outline = field.get(name.replace("repair", "detect"), {}) if called_for else field["settled"]
    ordered = name == "verify"  # Its last chunk is derived from the others.
    fill(memory, {k: lines if ordered else shuffle(lines) for k, lines in outline.items()})
    if name in ("extract", "add"):
        # A source that nothing was taken from, or one that all was taken from.
        memory.ingest_text(field["texts"]["article"], "Article", verbatim=True)
        if called_for:
            discard_queue(memory)
        else:
            memory.apply_all()
    elif name == "repair-conflict" and called_for:
        memory.hand.conflict(*(chunk.id for chunk in memory.store.records.where(Chunk)))
    elif name == "retrieve":
        if called_for:
            fill(memory, field["settled"] | field["prune"])
        return next(iter(field["prune"].values()))[0] if called_for else "Sourdough bread crust"
    return ""


def operator_passes(memory, field, name, called_for, shuffle):
    hint = arrange(memory, field, name, called_for, shuffle)
    report = memory.propose(name, hint=hint)
    if not called_for:
        return not (report.proposals or report.concepts or report.failures)
    if name == "retrieve":
        return report.concepts[:1] == list(field["prune"])
    return bool(report.proposals) and all(is_undoable(memory, id) for id in report.proposals)


def is_undoable(memory, proposal_id):
    before = records(memory)
    memory.apply(proposal_id)
    changed = records(memory) != before
    memory.undo()
    return changed and records(memory) == before


def after_reading(memory, field, text):
    """The texts of the chunks once `text` has met the known statement."""
    fill(memory, {field["texts"]["concept"]: [field["texts"]["known"]]})
    memory.ingest_text(field["texts"][text], "Note")
    memory.apply_all()
    return [chunk.text for chunk in memory.store.records.where(Chunk)]


def redundancy(memory, field, shuffle):
    """Redundant text changes no chunk"""
    texts = after_reading(memory, field, "redundant")
    return texts == [field["texts"]["known"]] and memory.store.records.count(Evidence) == 1


def detail(memory, field, shuffle):
    """New detail updates without adding"""
    texts = after_reading(memory, field, "detailed")
    return len(texts) == 1 and len(texts[0]) > len(field["texts"]["known"])


def conflict(memory, field, shuffle):
    """A conflict is detected and repaired"""
    fill(memory, {field["texts"]["concept"]: [field["texts"]["known"]]})
    memory.ingest_text(field["texts"]["conflicting"], "Note")
    for id in memory.store.queue.ids(is_conflict=True):
        memory.apply(Choice(id))
    return [found.status for found in memory.store.records.where(Conflict)] == ["repaired"]


def inference(memory, field, shuffle):
    """Stored knowledge yields an inference"""
    tidied(memory, field["infer"], shuffle)
    derived = memory.store.records.where(Chunk, origin="derived")
    return any(c.kind == "fact" and len(memory.store.tree.premises(c.id)) > 1 for c in derived)


def abstraction(memory, field, shuffle):
    """Specialised concepts yield an abstraction"""
    tidied(memory, field["abstract"], shuffle)
    parents = {memory.store.tree.concept(name).parent_id for name in field["abstract"]}
    return len(parents) == 1 and None not in parents


def linked_concepts(memory, field, shuffle):
    """One paragraph yields linked concepts with gaps"""
    return is_linked_with_gaps(memory, field["texts"]["article"])


def linked_sections(memory, field, shuffle):
    """Two sections yield linked concepts with gaps"""
    return is_linked_with_gaps(memory, field["texts"]["chapter"])


def is_linked_with_gaps(memory, text):
    memory.ingest_text(text, "Article", depth="full")
    memory.apply_all()
    for name in ("connect", "find-gap"):
        memory.propose(name, budget=1)
        memory.apply_all()
    tables = memory.store.records
    linked = tables.count(Relation) or any(c.parent_id for c in tables.where(Concept))
    return bool(linked and memory.store.tree.open_gap_ids())


def tidied(memory, outline, shuffle):
    """It is Tidy that has to choose the operator, with one call to spend."""
    fill(memory, {name: shuffle(lines) for name, lines in outline.items()})
    memory.propose("tidy", budget=1)
    memory.apply_all()


BEHAVIOURS = (
    redundancy,
    detail,
    conflict,
    inference,
    abstraction,
    linked_concepts,
    linked_sections,
)


@contextmanager
def fresh_memory(model):
    with (
        tempfile.TemporaryDirectory() as folder,
        workbench.open(Path(folder, "trial.memory"), model=model) as memory,
    ):
        yield memory


def score(model, runs, show, trial):
    """The passes in each field. Each run has the chunks of every concept in another order."""
    cells = []
    for title, field in FIELDS.items():
        passes = 0
        for run in range(runs):
            order = random.Random(run)
            with fresh_memory(model) as memory:
                try:
                    passed = trial(memory, field, lambda xs, o=order: o.sample(xs, len(xs)))
                except WorkbenchError as error:
                    raise click.ClickException(str(error)) from error
                passes += passed
                if show:
                    print_trial(memory, f"{title} {run + 1}: {'pass' if passed else 'FAIL'}")
        cells.append(f"{passes}/{runs}")
    return cells


def print_trial(memory, heading):
    rows = [f"reply {' '.join(call['reply'].split())}" for call in memory.store.queue.calls()]
    for card in (*memory.review(), *memory.review("applied")):
        rows += [f"{line.label}: {line.after or line.before}" for line in card.lines]
        rows += [f"! {check.text}" for check in card.checks if check.passed is False]
    click.echo("\n    ".join((f"  {heading}", *rows)), err=True)


@click.command(help=__doc__)
@click.argument("model")
@click.option("--only", multiple=True, help="An operator, or the name of a behaviour's function.")
@click.option("--runs", default=3)
@click.option("--show", is_flag=True, help="Print the replies and proposals, to read them.")
def main(model, only, runs, show):
    print(f"| Called for | {' | '.join(FIELDS)} | Quiet on a settled memory |")
    for name in (name for name in OPERATORS if name in only or not only):
        called, quiet = (
            score(model, runs, show, lambda m, f, s, n=name, c=c: operator_passes(m, f, n, c, s))
            for c in (True, False)
        )
        print(f"| `{name}` | {' | '.join(called)} | {', '.join(quiet)} |", flush=True)
    for behaviour in (b for b in BEHAVIOURS if b.__name__ in only or not only):
        cells = score(model, runs, show, behaviour)
        print(f"| {behaviour.__doc__} | {' | '.join(cells)} | |", flush=True)


if __name__ == "__main__":
    main()
