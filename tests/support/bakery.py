"""A small memory, and scripted writers that read the notes which they are given."""

import re
from types import SimpleNamespace

from workbench.memory.edits import Create, update
from workbench.memory.records import Concept, Evidence, Source, Version
from workbench.memory.sources import Passage
from workbench.text import text_key

FACTS = {
    "yeast": ("Rising", "Yeast turns the sugar in dough into gas."),
    "gluten": ("Rising", "Gluten traps the gas, so that the dough rises."),
    "cold": ("Temperature", "Dough rises more slowly in a cold room."),
    "knife": ("Tools", "A serrated knife cuts a loaf without crushing it."),
}
QUESTION = "Why does dough rise?"


def stock(memory):
    """Rising and Temperature have the tag "dough"."""
    chunks = {name: memory.add(*fact) for name, fact in FACTS.items()}
    for name in ("Rising", "Temperature"):
        tag(memory, name, "dough")
    return SimpleNamespace(**chunks)


def tag(memory, concept, *tags):
    memory.edit("Tag", [update(memory.store.tree.concept(concept), tags=tags)])


def change(memory, chunk, **fields):
    memory.edit("Change", [update(memory.store.records.find(chunk.id), **fields)])


def source(memory, title, text, chunk=None, **fields):
    """Store a source of one passage, as the evidence of `chunk` if one is given."""
    made = Source(title=title, **fields)
    version = Version(source_id=made.id, stored_at="2024", words=len(text.split()))
    memory.store.sources.add(made, version, text, [Passage(0, len(text), text_key(text))])
    if chunk:
        evidence = Evidence(chunk_id=chunk.id, version_id=version.id, start=0, end=len(text))
        memory.edit("Cite", [Create(evidence)])
    return made


def concept(memory, name) -> Concept:
    return memory.store.tree.concept(name)


def notes_of(request):
    """The numbered notes of a request's last message."""
    found = re.findall(r"^(\d+)\. (.*)$", request["messages"][-1]["content"], re.MULTILINE)
    return {int(number): text for number, text in found}


def says(*texts, lookup=""):
    """An answer whose sentences all name the first note."""
    return {"sentences": [{"text": text, "notes": [1]} for text in texts], "lookup": lookup}


def copyist(request):
    """Writes one paragraph for each note, in the note's own words."""
    notes = notes_of(request).items()
    written = [{"section": "Dough", "text": text, "notes": [number]} for number, text in notes]
    if "edits" in request["format"]["properties"]:
        return {"edits": [{"action": "add", "paragraph": "A", **each} for each in written]}
    return {"paragraphs": written}
