import re

import pytest
import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pathvalidate import is_valid_filename

from workbench.errors import InvalidInput
from workbench.memory.edits import Create, delete, update
from workbench.memory.records import Chunk, Concept, Relation

FORMS = ["vault", "one.md", "all.jsonl", "page.html"]


def titles(folder):
    """Each concept's file, by the title in its front matter."""
    notes = {p: yaml.safe_load(p.read_text("utf-8").split("---\n")[1]) for p in folder.glob("*.md")}
    return {fields["title"]: path for path, fields in notes.items() if fields["id"] != "index"}


def test_a_note_shows_kinds_sources_conflicts_and_relations(curated, tmp_path):
    curated.export(folder := tmp_path / "vault")
    note = re.sub(r" <!--.*?-->|-\w{4}(?=-p)", "", (folder / "Step size.md").read_text("utf-8"))
    assert "aliases:\n- σ\n" in note
    assert (
        "*Part of:* [[Evolution]]\n\n"
        "- Large steps explore. [^lee-p2]\n"
        "  - *Conflicts with:* Large steps never explore. ([[Temperature]])\n"
        "- **Rule:** Small steps refine. [^lee-p3]\n"
        "- **Analogy:** It cools.\n"
        "  - *Analogy with:* [[Temperature]]\n\n"
        "## Relations\n\n- acts like [[Temperature]] (causal)\n\n"
        "## Sources\n\n"
        "[^lee-p2]: Ada Lee et al. (2020). Step Sizes, p. 2. https://doi.org/10.1000/xyz\n"
    ) in note
    assert "*Derived from:* Small steps refine." in (folder / "Evolution.md").read_text("utf-8")
    assert "They explore. ([[Step size]])" in (folder / "Steps.md").read_text("utf-8")
    index = (folder / "index.md").read_text("utf-8")
    for line in ("  - [Step size](Step%20size.md)", "## Open conflicts", "- How fast", "Cy Roy"):
        assert line in index


@pytest.mark.parametrize("name", ["vault", "one.md", "page.html"])
def test_a_readable_export_holds_no_full_text_and_no_private_path(
    curated, tmp_path, contents, name
):
    curated.export(tmp_path / name)
    assert not re.search(b"Unquoted|/private", b"".join(contents(tmp_path / name).values()))


@pytest.mark.parametrize("name", FORMS)
def test_pending_and_undone_work_leaves_the_bytes_alone(curated, tmp_path, contents, name):
    curated.export(tmp_path / name)
    before = contents(tmp_path / name)
    curated.ingest_text("Restarts rescue a stalled search.", verbatim=True)
    curated.apply_all()
    curated.undo()
    assert curated.export(tmp_path / name).written == []
    curated.export(fresh := tmp_path / "fresh" / name)
    assert contents(fresh) == contents(tmp_path / name) == before


@pytest.mark.parametrize("name", FORMS)
def test_an_export_read_as_a_source_gives_nothing(curated, tmp_path, name):
    curated.export(tmp_path / name)
    assert "import" in curated.ingest(tmp_path / name, verbatim=True).summary
    assert curated.review() == []


def test_any_title_parses_back_and_has_a_portable_file_with_working_links(memory, tmp_path):
    names = ["Restarts: when and why", "no", "2024", "[draft] #1", "1/5th success rule", "../notes"]
    names += ["CON", "aux.txt", "index", "...", "é" * 300, "a|b\\c", "(μ,λ)-ES", "(μ+λ)-ES"]
    hub, concepts = Concept(name="Hub"), [Concept(name=name) for name in names]
    links = [Relation(subject_id=hub.id, object_id=concept.id) for concept in concepts]
    memory.edit("Add", map(Create, [hub, *concepts, *links]))
    memory.export(folder := tmp_path / "vault")
    found = titles(folder)
    assert found.keys() == {"Hub", *names}
    assert all(is_valid_filename(path.name, "universal") for path in found.values())
    linked = re.findall(r"\[\[([^|\]]+)", found["Hub"].read_text("utf-8"))
    assert {folder / f"{stem}.md" for stem in linked} == {found[name] for name in names}


def test_hand_written_and_edited_files_survive(memory, tmp_path):
    (folder := tmp_path / "vault").mkdir()
    (folder / "map.md").write_text("Mine.")
    memory.add("Map", "A map shows places.")
    memory.add("MAP", "MAP is an estimate.")
    written = memory.export(folder).written
    assert len({name.lower() for name in [*written, "map.md"]}) == 4
    edited = folder / next(name for name in written if name.startswith("Map"))
    edited.write_text(text := edited.read_text() + "\nMy remark.\n")

    memory.add("Map", "Maps fold.")
    memory.add("mAp", "It is a score.")
    assert memory.export(folder).kept == [edited.name]
    memory.edit("Remove", [delete(memory.store.tree.concept("Map"))])
    assert memory.export(folder).removed == []
    assert ((folder / "map.md").read_text(), edited.read_text()) == ("Mine.", text)
    assert all((folder / name).exists() for name in written)


def test_obsolete_files_go_but_a_copy_stays(curated, tmp_path):
    curated.export(folder := tmp_path / "vault")
    (folder / "copy.md").write_bytes((folder / "Temperature.md").read_bytes())
    curated.edit("Rename", [update(curated.store.tree.concept("Temperature"), name="Heat")])
    assert curated.export(folder).removed == ["Temperature.md"]
    assert (folder / "copy.md").exists()
    assert (folder / "Heat.md").exists()


def test_a_lost_ledger_is_made_again(curated, tmp_path, contents):
    curated.export(folder := tmp_path / "vault")
    (folder / "A copy.md").write_bytes((folder / "Temperature.md").read_bytes())
    before = contents(folder)
    (folder / ".workbench-export.jsonl").unlink()
    curated.export(folder)
    assert contents(folder) == before


def test_converted_line_ends_are_no_edit(curated, tmp_path):
    curated.export(folder := tmp_path / "vault")
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert curated.export(folder).kept == []
    assert curated.import_(folder).proposals == []


@pytest.mark.parametrize("name", FORMS[1:])
def test_one_file_replaces_only_an_untouched_export(curated, tmp_path, name):
    curated.export(path := tmp_path / name)
    curated.add("Evolution", "It is slow.")
    assert curated.export(path).written == [name]
    for text, cause in ((path.read_text("utf-8") + "Mine", "edited"), ("Mine", "not an export")):
        path.write_text(text, "utf-8")
        with pytest.raises(InvalidInput, match=cause):
            curated.export(path)
        assert path.read_text("utf-8") == text


def test_the_memory_is_not_exported_over(curated):
    with pytest.raises(InvalidInput, match="not an export"):
        curated.export(curated.path, "jsonl")


@pytest.mark.parametrize(
    ("scope", "names", "chunks"),
    [
        ({"concept": "Evolution"}, {"Evolution", "Step size"}, 5),
        ({"concept": "Evolution", "subtree": False}, {"Evolution"}, 2),
        ({"concept": "σ"}, {"Step size"}, 3),
        ({"tag": "Field"}, {"Evolution"}, 2),
        ({"tag": "papers"}, {"Step size"}, 2),
    ],
)
@pytest.mark.parametrize("name", FORMS[:3])
def test_a_part_stands_alone(curated, other, tmp_path, scope, names, chunks, name):
    curated.export(tmp_path / name, **scope)
    assert other.import_(tmp_path / name, index=False).taken["chunks"] == chunks
    assert {concept.name for concept in other.store.records.where(Concept)} == names
    assert curated.import_(tmp_path / name).summary == "Nothing new to import."


def test_text_stays_text(memory, tmp_path):
    text = '<script>go()</script> ![a](x.png) <img src="x.png"> [b](javascript:go()) $<img src=x>$'
    concept = Concept(name=text, description=text, tags=(text,))
    memory.edit("Add", map(Create, [concept, Chunk(concept_id=concept.id, text=text)]))
    memory.export(tmp_path / "page.html")
    memory.export(tmp_path / "one.md")
    markdown = (tmp_path / "one.md").read_text("utf-8").split("---\n", 2)[2]
    for html in ((tmp_path / "page.html").read_text("utf-8"), MarkdownIt().render(markdown)):
        page = BeautifulSoup(html, "html.parser")
        assert not page.select('script, img, link, [src], a[href]:not([href^="#"])')
        assert text in [item.get_text().strip() for item in page.select("li")]


def test_the_commands(curated, run, tmp_path):
    assert run("export", tmp_path / "out", "--format", "jsonl")["written"] == ["out"]
    assert run("import", tmp_path / "out")["change"] is None
    assert "no concept called" in run("export", tmp_path / "a", "--concept", "None", fails=True)
    assert "has the tag" in run("export", tmp_path / "a", "--tag", "none", fails=True)
    assert not (tmp_path / "a").exists()
