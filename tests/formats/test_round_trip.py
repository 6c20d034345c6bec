import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.memory.edits import Create, delete, update
from workbench.memory.records import RECORD_TYPES, Chunk, Concept, Relation

PIECES = [*"[]#|*_`$\\<>&:\"'()!-~^%\n\t 😀שלום\u0338\u2028\x1c", "---", "[[", "]]", "\n\n", "1. "]
PIECES += ["<!--", "-->", "<br>", "&amp;", "&#10;", "[^a]", "**Rule:**", "Relations", "e\u0301"]
TEXTS = st.lists(
    st.sampled_from(PIECES) | st.characters(min_codepoint=1, codec="utf-8"), max_size=9
)
TEXTS = TEXTS.map("".join).filter(str.strip)


def knowledge(memory):
    records = memory.store.records
    ordered = [*records.where(Concept), *records.where(Chunk)]
    return [record.but(position=None) for record in ordered] + records.where(Relation)


@pytest.mark.parametrize("name", ["vault", "one.md", "all.jsonl"])
@given(names=st.lists(TEXTS, min_size=2, max_size=2), texts=st.lists(TEXTS, min_size=4, max_size=8))
def test_any_names_and_texts_come_back(memory, other, tmp_path, name, names, texts):
    top = Concept(name=names[0], description=texts[0], aliases=(texts[1],), tags=(texts[2],))
    below = Concept(name=names[1] + "2", parent_id=top.id)
    chunks = [Chunk(concept_id=below.id, text=text) for text in texts]
    relation = Relation(subject_id=top.id, object_id=below.id, label=texts[3], type="logical")
    memory.edit("Add", map(Create, [top, below, *chunks, relation]))
    memory.export(tmp_path / name)
    other.import_(tmp_path / name, index=False)
    outcome = knowledge(other), memory.import_(tmp_path / name).summary
    expected = knowledge(memory), "Nothing new to import."
    memory.undo()
    other.undo()
    assert outcome == expected


@pytest.mark.parametrize("name", ["vault", "one.md", "all.jsonl"])
def test_a_copy_exports_the_same_bytes(curated, other, tmp_path, contents, name):
    curated.export(tmp_path / name)
    other.import_(tmp_path / name, index=False)
    other.export(tmp_path / "again" / name)
    assert contents(tmp_path / "again" / name) == contents(tmp_path / name)
    (chunk,) = other.store.tree.saying("Small steps refine.")
    excerpt = other.store.sources.excerpt(*other.store.tree.spans(chunk.id))
    assert (excerpt.source.title, excerpt.page, excerpt.text) == ("Step Sizes", 3, chunk.text)
    other.undo()
    assert knowledge(other) == []
    assert other.import_(tmp_path / name, index=False).taken["chunks"] == 6


def test_json_lines_are_lossless(curated, other, tmp_path):
    curated.export(tmp_path / "all.jsonl")
    other.import_(tmp_path / "all.jsonl", index=False)
    for kind in RECORD_TYPES.values():
        assert other.store.records.where(kind) == curated.store.records.where(kind) != []


class Outside:
    """Edits an exported folder as a person would in another program."""

    def __init__(self, memory, folder):
        self.memory, self.folder = memory, folder
        memory.export(folder)

    def replace(self, note, old, new):
        path = self.folder / f"{note}.md"
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), "utf-8")

    def cut(self, note, words):
        lines = (self.folder / f"{note}.md").read_text("utf-8").splitlines(keepends=True)
        line = next(line for line in lines if line.startswith("- ") and words in line)
        self.replace(note, line, "")
        return line

    def take(self):
        """Import, which only proposes and never repeats itself, and then apply."""
        before = knowledge(self.memory)
        imported = self.memory.import_(self.folder)
        assert knowledge(self.memory) == before
        assert self.memory.import_(self.folder).proposals == []
        if imported.proposals:
            self.memory.apply(*imported.proposals)
        assert self.memory.import_(self.folder).proposals == []
        return imported

    def texts(self, name):
        id = self.memory.store.tree.concept(name).id
        return [chunk.text for chunk in self.memory.store.records.where(Chunk, concept_id=id)]


@pytest.fixture
def outside(curated, tmp_path):
    return Outside(curated, tmp_path / "vault")


def test_outside_edits_become_proposals(curated, outside):
    outside.replace("Step size", "**Rule:** Small steps refine.", "Small steps\n  polish.")
    outside.replace("Step size", "acts like", "mimics")
    outside.replace("Step size", "[[Evolution]]", "[[Temperature]]")
    outside.cut("Evolution", "How fast")
    moved = outside.cut("Step size", "It cools.")
    outside.replace("Temperature", "# Temperature\n", f"# Heat\n\n{moved}A new remark.\n")
    (outside.folder / "Restarts.md").write_text("Restarts reset the [[Step size]].")
    outside.take()

    tree = curated.store.tree
    assert outside.texts("Step size") == ["Large steps explore.", "Small steps polish."]
    assert tree.saying("Small steps polish.")[0].kind == "fact"
    assert outside.texts("Evolution") == ["Steps trade off."]
    assert outside.texts("Heat") == ["Large steps never explore.", "It cools.", "A new remark."]
    assert outside.texts("Restarts") == ["Restarts reset the Step size."]
    steps = tree.concept("Step size")
    assert steps.parent_id == tree.concept("Heat").id
    assert [relation.label for relation in tree.relations(steps.id)] == ["mimics", "links to"]


def test_a_renamed_file_renames_its_concept(curated, outside):
    (outside.folder / "Temperature.md").rename(outside.folder / "Heat.md")
    assert curated.export(outside.folder).kept == ["Heat.md"]
    outside.take()
    assert outside.texts("Heat") == ["Large steps never explore."]
    assert curated.export(outside.folder).kept == []


def test_a_deleted_note_removes_its_concept_but_not_those_beneath(curated, outside):
    (outside.folder / "Evolution.md").unlink()
    outside.take()
    assert curated.store.tree.called("Evolution") == []
    assert curated.store.tree.concept("Step size").parent_id is None


def test_newer_work_is_not_reverted(curated, outside):
    tree = curated.store.tree
    small, cools, gap = (
        tree.saying(text)[0]
        for text in ("Small steps refine.", "It cools.", "How fast should steps shrink?")
    )
    edits = [update(small, text="Newer."), delete(cools), update(gap, text="Why?")]
    curated.edit("Work on", [*edits, update(tree.concept("σ"), name="Sigma")])
    curated.add("Temperature", "Added since.")
    outside.replace("Step size", "- Large steps explore.", "- Big steps explore.")
    outside.cut("Evolution", "How fast")
    curated.export(outside.folder)  # It must keep the baseline of the edited notes.
    curated.add("Temperature", "Added later still.")
    (outside.folder / "Temperature.md").unlink()
    assert "holds newer chunks" in outside.take().summary
    assert outside.texts("Sigma") == ["Big steps explore.", "Newer."]
    assert outside.texts("Evolution") == ["Steps trade off.", "Why?"]
    assert outside.texts("Temperature") == ["Added later still."]


def test_a_chunk_reworded_on_both_sides_is_a_conflict(curated, outside):
    curated.edit("Reword", [update(curated.store.tree.saying("It cools.")[0], text="Inside.")])
    outside.replace("Step size", "It cools.", "Outside.")
    (id,) = outside.take().proposals
    assert curated.card(id).entry.is_conflict
    assert outside.texts("Step size")[-2:] == ["Inside.", "Outside."]


def test_a_locked_chunk_is_reported_and_a_rejected_edit_is_not_repeated(curated, outside):
    curated.edit("Lock", [update(curated.store.tree.saying("It cools.")[0], locked=True)])
    outside.replace("Step size", "It cools.", "It chills.")
    outside.replace("Step size", "Small steps refine.", "Small steps polish.")
    imported = curated.import_(outside.folder)
    assert "is locked" in imported.summary
    curated.reject(*imported.proposals)
    assert curated.import_(outside.folder).proposals == []


def test_a_note_is_written_again_once_its_edits_are_in_the_memory(curated, outside):
    outside.replace("Temperature", "# Temperature\n", "# Temperature\n\n* Heat rises.\n")
    assert curated.export(outside.folder).kept == ["Temperature.md"]
    proposals = curated.import_(outside.folder).proposals
    assert curated.export(outside.folder).kept == ["Temperature.md"]
    curated.apply(*proposals)
    assert "Temperature.md" in curated.export(outside.folder).written


def test_notes_without_their_ledger_still_come_back(curated, other, outside):
    (outside.folder / ".workbench-export.jsonl").unlink()
    outside.replace("Step size", "It cools.", "It chills.")
    outside.take()
    assert outside.texts("Step size")[-1] == "It chills."
    assert other.import_(outside.folder, index=False).taken["chunks"] == 6


def test_an_edited_export_loads_into_another_memory_as_it_stands(other, outside):
    outside.cut("Step size", "Large steps explore.")
    (outside.folder / "Temperature.md").unlink()
    taken = other.import_(outside.folder, index=False).taken
    assert taken == {"concepts": 2, "chunks": 4, "relations": 0, "pages": 1}


@pytest.mark.parametrize("name", ["one.md", "all.jsonl"])
def test_edits_to_a_single_file(curated, tmp_path, name):
    curated.export(path := tmp_path / name)
    curated.edit("Reword", [update(curated.store.tree.saying("Steps trade off.")[0], text="New.")])
    path.write_text(path.read_text("utf-8").replace("It cools.", "It chills."), "utf-8")
    (id,) = curated.import_(path).proposals
    assert [(line.before, line.after) for line in curated.card(id).lines] == [
        ("It cools.", "It chills.")
    ]
