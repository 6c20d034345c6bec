"""Plants reworded chunks and concepts in a memory, and counts those that Tidy offers to remove.

python -m tests.benchmarks.planted MODEL DOCUMENT... [--memory FILE] [--rewordings FILE] [--show]
"""

import json
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import click
import msgspec

import workbench
from tests.support.outline import discard_queue
from workbench.memory.edits import Create, Delete
from workbench.memory.records import Chunk, Concept, title_of
from workbench.operators.registry import TIDY_BUDGET
from workbench.task import UNWATCHED

CHUNKS, CONCEPTS, CHUNKS_IN_A_CONCEPT = 30, 5, 2
FILE = click.Path(dir_okay=False, path_type=Path)
INSTRUCTION = 'Say exactly the same in other words. Reply as JSON: {"text":"…"}'
EXAMPLES = {
    "Owls can hunt at night because they hear well.": "Good hearing lets owls hunt after dark.",
    "Bicycle gears": "Gearing of bicycles",
}


class Reworded(msgspec.Struct):
    text: str


class Rewordings(dict):
    """The writer's, with no check by the judge, unless the file has one already."""

    def __init__(self, memory, path):
        super().__init__(json.loads(path.read_text("utf-8")) if path and path.exists() else {})
        self.memory, self.path = memory, path

    def __missing__(self, text):
        turns = [("system", INSTRUCTION)]
        for given, reworded in EXAMPLES.items():
            turns += [("user", given), ("assistant", f'{{"text":"{reworded}"}}')]
        messages = [{"role": role, "content": said} for role, said in (*turns, ("user", text))]
        self[text] = self.memory.models.writer().ask(messages, Reworded, UNWATCHED).text
        if self.path:
            self.path.write_text(json.dumps(self, indent=1, ensure_ascii=False), "utf-8")
        return self[text]


def plant(memory, rewordings):
    """Returns each copy with its original. Every third chunk lands in another concept."""
    store, chance = memory.store, random.Random(0)
    chunks = sorted(filter(lambda c: c.is_claim, store.records.where(Chunk)), key=lambda c: c.text)
    chance.shuffle(chunks)
    sizes = Counter(chunk.concept_id for chunk in chunks)
    concepts = store.records.many(Concept, (id for id in sizes if sizes[id] >= CHUNKS_IN_A_CONCEPT))
    twins, copies, taken = {}, {}, set()

    def reworded(candidates, home, count):
        for chunk in candidates:
            if count and chunk not in taken and not store.tree.saying(rewordings[chunk.text]):
                taken.add(chunk)
                yield Chunk(concept_id=home(chunk, count), text=rewordings[chunk.text]), chunk
                count -= 1

    edits = []
    for concept in concepts:
        if len(twins) < CONCEPTS and not store.tree.called(name := rewordings[concept.name]):
            twins[twin := Concept(name=name)] = concept
            own = (chunk for chunk in chunks if chunk.concept_id == concept.id)
            held = reworded(own, lambda chunk, _, id=twin.id: id, CHUNKS_IN_A_CONCEPT)
            edits += [Create(twin), *(Create(copy) for copy, _ in held)]
    elsewhere = chance.choice(concepts).id
    copies.update(reworded(chunks, lambda c, n: c.concept_id if n % 3 else elsewhere, CHUNKS))
    memory.edit("Plant", [*edits, *map(Create, copies)])
    return copies, twins


def offered(memory, planted):
    """The copies that a proposal would make one with their original."""
    folded = set()
    for id in memory.store.queue.ids():
        edits = memory.store.queue.get(id).options[0].edits
        removals = [edit for edit in edits if isinstance(edit, Delete)]
        for heir in {removal.heir for removal in removals}:
            folded.add(frozenset([heir, *(r.id for r in removals if r.heir == heir)]))
    return {
        copy
        for copy, original in planted.items()
        if any({copy.id, original.id} <= group for group in folded)
    }


def cover_of(memory, text):
    """A chunk with this very text, or else one that entails it in the judge's eyes."""
    if memory.store.tree.saying(text):
        return text
    near = [hit.text for hit in memory.search(text, 5)]
    verdicts = memory.models.judge().weigh([(other, text) for other in near], UNWATCHED)
    return next((t for t, v in zip(near, verdicts, strict=True) if v and v.entails > 0.5), None)


@click.command(help=__doc__)
@click.argument("model")
@click.argument("documents", nargs=-1, type=FILE)
@click.option("--memory", "built", type=FILE, help="Use a copy of this instead of the documents.")
@click.option("--rewordings", type=FILE, help="A JSON file that keeps them between runs.")
@click.option("--budget", default=TIDY_BUDGET)
@click.option(
    "--show", is_flag=True, help="Print the proposals, what was missed and what was lost."
)
def main(model, documents, built, rewordings, budget, show):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trial.memory")
        if built:
            shutil.copy(built, path)
        with workbench.open(path, model=model) as memory:
            if documents:
                memory.ingest(*documents)
            memory.apply_all()
            discard_queue(memory)
            trial(memory, Rewordings(memory, rewordings), budget, show)


def trial(memory, rewordings, budget, show):
    originals = [chunk.text for chunk in memory.store.records.where(Chunk) if chunk.is_claim]
    copies, twins = plant(memory, rewordings)
    report = memory.propose("tidy", budget=budget)
    kinds = Counter(card.entry.operator for card in memory.review())
    print(f"Tidy, with {report.calls} calls: {dict(kinds)}")
    missed = []
    for noun, planted in (("chunks", copies), ("concepts", twins)):
        found = offered(memory, planted)
        print(f"Planted {noun} offered for removal: {len(found)} of {len(planted)}")
        missed += [(planted[copy], copy) for copy in planted if copy not in found]
    rows = []
    for card in memory.review():
        rows.append(f"{card.entry.operator}: {card.proposal.reason}")
        rows += [f"    {line.label}: {line.after or line.before}" for line in card.lines]
    memory.apply_all()
    covers = {text: cover_of(memory, text) for text in originals}
    same = sum(cover == text for text, cover in covers.items())
    covered = sum(map(bool, covers.values()))
    print(f"Originals still covered: {covered} of {len(covers)}, {same} of them word for word")
    rows += [f"Missed: {title_of(copy)}\n    of: {title_of(first)}" for first, copy in missed]
    rows += [f"Gone: {t}\n  now: {cover}" for t, cover in covers.items() if cover != t]
    if show:
        print("\n".join(rows))


if __name__ == "__main__":
    main()
