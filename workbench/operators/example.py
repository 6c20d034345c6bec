"""The example: a small curated memory, and a second text that disagrees with it."""

import tomllib
from typing import Any

from workbench.errors import InvalidInput, ModelUnavailable
from workbench.formats import readers
from workbench.formats.sentences import sentences
from workbench.memory import curation
from workbench.memory.edits import Create, Edit
from workbench.memory.records import Chunk, Concept, Relation, Source, Span, Version
from workbench.memory.store import Store
from workbench.operators.context import Context
from workbench.operators.ingestion.intake import store_document
from workbench.operators.ingestion.job import Ingestion, Manner
from workbench.operators.ingestion.outcome import Report
from workbench.paths import RESOURCES

FOLDER = RESOURCES / "example"


def load(context: Context) -> Report:
    """Fill an empty memory, then ingest the second text: with the writer if there is one."""
    store = context.store
    with store.file.writing():
        if store.history.cursor() or store.records.count(Source):
            raise InvalidInput(f"{store.file.path} is not empty. Give the example a new file.")
        version = store_document(store, readers.read_text(_text("primer.md")))
        store.commit("Load the example", _edits(store, version), "import")
    manner = Manner(verbatim=not _has_writer(context), depth="full")
    return Ingestion(context, manner).text(_text("notes.md"), "")


def _edits(store: Store, version: Version) -> list[Edit]:
    plan: dict[str, Any] = tomllib.loads(_text("memory.toml"))
    concepts: dict[str, str] = {}  # Ids by name.
    edits: list[Edit] = []
    for name, fields in plan["concepts"].items():
        parent_id = concepts.get(fields.pop("parent", ""))
        edits.append(Create(concept := Concept(name=name, parent_id=parent_id, **fields)))
        concepts[name] = concept.id
    chunks: dict[str, str] = {}  # Ids by text.
    text = store.sources.text(version.id)
    for passage in store.sources.passages(version.id):
        for sentence in sentences(text, passage.start, passage.end):
            chunk = Chunk(concept_id=concepts[passage.heading], text=sentence.text, origin="source")
            edits += curation.new_chunk(chunk, [Span(version.id, sentence.start, sentence.end)])
            chunks[chunk.text] = chunk.id
    read = [passage._replace(state="read") for passage in store.sources.passages(version.id)]
    store.sources.update_passages(version.id, read)
    for fields in plan["chunks"]:
        premises = [chunks[premise] for premise in fields.pop("premises", ())]
        home = concepts[fields.pop("concept")]
        chunk = Chunk(concept_id=home, origin="derived" if premises else "hand", **fields)
        edits += curation.new_chunk(chunk, premises=premises)
    for subject, type, label, object in plan["relations"]:
        ends = concepts[subject], concepts[object]
        edits.append(
            Create(Relation(subject_id=ends[0], object_id=ends[1], type=type, label=label))
        )
    return edits


def _has_writer(context: Context) -> bool:
    try:
        return bool(context.models.settings.model and context.writer)
    except ModelUnavailable as error:
        context.note(f"The example's notes are read without a writer. {error}")
        return False


def _text(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")
