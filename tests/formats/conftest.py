import pytest

import workbench
from workbench.formats.readers import read_text
from workbench.formats.sentences import sentences
from workbench.memory.curation import new_chunk, new_relation
from workbench.memory.edits import Create
from workbench.memory.history import now
from workbench.memory.records import (
    Block,
    Chunk,
    Concept,
    Conflict,
    Guidance,
    Page,
    Relation,
    Source,
    Span,
    Statement,
    Version,
)


@pytest.fixture
def statements():
    """The statements of a text or a document."""

    def statements(source):
        document = read_text(source) if isinstance(source, str) else source
        found = (sentences(document.text, p.start, p.end) for p in document.paragraphs)
        return [sentence.text for paragraph in found for sentence in paragraph]

    return statements


@pytest.fixture
def other(tmp_path):
    with workbench.open(tmp_path / "other.memory") as opened:
        yield opened


@pytest.fixture
def curated(memory):
    """A memory with one of everything."""
    text = "Unquoted preface. Large steps explore. Small steps refine."
    source = Source(
        title="Step Sizes",
        authors=("Ada Lee", "Bo Chen", "Cy Roy"),
        citation="10.1000/xyz",
        date="2020-05",
        tags=("papers",),
        origin="/private/steps.pdf",
    )
    version = Version(source_id=source.id, stored_at=now(), words=8, page_starts=(0, 5, 39))
    memory.store.sources.add(source, version, text, [])
    top = Concept(name="Evolution", description="Search by variation.", tags=("field",))
    steps = Concept(name="Step size", aliases=("σ",), parent_id=top.id)
    heat = Concept(name="Temperature")
    large = Chunk(concept_id=steps.id, text="Large steps explore.", origin="source")
    small = Chunk(concept_id=steps.id, text="Small steps refine.", origin="source", kind="rule")
    stall = Chunk(concept_id=heat.id, text="Large steps never explore.", valid_from="2019")
    summary = Chunk(concept_id=top.id, text="Steps trade off.", kind="principle", origin="derived")
    gap = Chunk(concept_id=top.id, text="How fast should steps shrink?", kind="gap")
    like = Chunk(concept_id=steps.id, text="It cools.", kind="analogy", analog_id=heat.id)
    page = Page(name="Steps", question="What do steps do?")
    sides = Statement(large.text, steps.name), Statement(stall.text, heat.name)
    relation = Relation(subject_id=steps.id, object_id=heat.id, type="causal", label="acts like")
    edits = [
        *map(Create, (top, steps, heat)),
        *new_chunk(large, [Span(version.id, 18, 38)]),
        *new_chunk(small, [Span(version.id, 39, 58)]),
        *new_chunk(summary, premises=[large.id, small.id]),
        *map(Create, (stall, gap, like, page)),
        *new_relation(relation, [large.id]),
        Create(Conflict(first=sides[0], second=sides[1], first_id=large.id, second_id=stall.id)),
        Create(Block(page_id=page.id, text="They explore.", cites=(f"{large.id}@0",))),
        Create(Guidance(role="mission", text="Understand search.")),
    ]
    memory.edit("Curate", edits)
    return memory


@pytest.fixture
def contents():
    """The bytes of an exported file, or of every file in a folder."""

    def contents(path):
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        return {file.name if path.is_dir() else "": file.read_bytes() for file in files}

    return contents
