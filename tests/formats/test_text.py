import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.readers import read_file, read_text, source_files
from workbench.formats.sentences import sentences

PROSE = (
    "Kühn et al. found that a step size of 0.5 works best on the sphere. It fails on Rosenbrock "
    "functions, where the Hessian Matrix is badly conditioned. See Fig. 2 for the details."
)
LINES = ["Paris is in France", "p53 suppresses tumours", "Adam uses momentum", "10% of runs stall"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Smith et al. (2020) measured 0.05 in Fig. 2 and Eq. 3, e.g. for Adam.",
        "J. R. R. Tolkien never studied E. coli or S. cerevisiae.",
        r"It holds that $a_i. B * c * d$ and $$x = 1. Y$$ are intact.",
        "Die Wärme stieg im 19. Jahrhundert bzw. z. B. danach.",
        "The product 2*a*b is below x_max_y if a<b and c>d.",
        "The 3' end binds a[i](x) at https://example.org/a_b_c.html today.",
        "Both rates were equal, respectively. (Fig. 3C).",
    ],
)
def test_a_sentence_stays_whole(statements, sentence):
    assert statements(f"{sentence} Then it ends.") == [sentence, "Then it ends."]


def test_markup_is_removed_and_spans_point_at_the_source():
    text = "**Elitism** keeps [the best](http://a.b/c.d).[^1] A [[notes/b|😀 link]] &amp; `code`."
    found = sentences(text, 0, len(text))
    assert [s.text for s in found] == ["Elitism keeps the best.", "A 😀 link & code."]
    assert text[found[1].start : found[1].end] == "A [[notes/b|😀 link]] &amp; `code`."


def test_only_prose_is_read(statements):
    document = read_text(
        textwrap.dedent("""\
        ---
        title: "Steps: a note"
        author: Ada Lee; Bo Chen
        date: 2021-03-04
        doi: 10.1000/x
        tags: [search]
        ---
        <img src="logo.png">

        # Mutation

        Steps matter.

            x = x + noise(1)

        ```
        This is code.
        ```

        | Method | Score |
        |---|---|
        | Adam | 3 |

        $$a = b$$

        <div class="task"><h3>Exercise 1</h3>
        Plot the steps.

        Then discuss them.
        </div>

        <div class="tip"><h3>Tip</h3>
        Small steps refine. [4] reviews them.
        </div>

        + [A paper on steps](https://example.org)

        [1] Hansen, Nikolaus. "Adapting." Proceedings, 1996.

        2. Lee, A., Chen, B. On steps. Search 4, 1–9 (2020).

        Page 4 of 12. All rights reserved.

        ## References

        Anything at all.
        """)
    )
    assert statements(document) == ["Steps matter.", "Small steps refine.", "[4] reviews them."]
    assert {paragraph.heading for paragraph in document.paragraphs} == {"Mutation"}
    assert (document.title, document.authors) == ("Steps: a note", ("Ada Lee", "Bo Chen"))
    assert (document.date, document.citation) == ("2021-03-04", "10.1000/x")


def test_a_displayed_formula_stays_in_its_sentence(statements):
    text = "Pressure is defined as\n\n$$p = F / A,$$\n\nwhere $A$ is the area."
    assert statements(text) == ["Pressure is defined as $$p = F / A,$$ where $A$ is the area."]


@pytest.mark.parametrize("stop", ["", "."])
@pytest.mark.parametrize("marker", ["", "- ", "1. ", "• ", "\t"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_one_statement_a_line(statements, stop, marker, gap):
    lines = [line + stop for line in LINES]
    assert statements(gap.join(marker + line for line in lines)) == lines


@pytest.mark.parametrize("text", ["Elitism Works", "Elitism works.", "变异步长控制搜索范围"])
def test_a_lone_line_is_no_title(statements, text):
    assert statements(text) == [text]


def test_plain_text_has_a_title(statements):
    document = read_text(f"A Study of Steps\n\n{PROSE}")
    assert (document.title, len(statements(document))) == ("A Study of Steps", 3)


@pytest.mark.parametrize(
    "data",
    [
        PROSE.encode("utf-8-sig"),
        f"#\xa0Title\n\n\x1b[32m{PROSE}\x1b[0m".encode(),
        f"\r\n\r\n{PROSE}\r\n\r\n".encode(),
        unicodedata.normalize("NFD", PROSE).encode(),
        *(textwrap.fill(PROSE, width).encode() for width in (40, 52, 72, 80, 120)),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(tmp_path, statements, data):
    (path := tmp_path / "Étude 1.TXT").write_bytes(data)
    document = read_file(path)
    assert (statements(document), len(document.paragraphs)) == (statements(PROSE), 1)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "no text found"),
        ("a.txt", b"\n \n\t\n", "no text found"),
        ("a.txt", PROSE.encode("utf-16"), "UTF-16"),
        ("a.txt", b"Fine.\n" + PROSE.encode("cp1252"), "line 2 .*Windows-1252"),
        ("a.txt", b"\0\1\2", "binary"),
        ("a.md", b"---\nx: 1\ntitle: a: b\n---\nText.", "line 3: the front matter"),
        ("a.md", b"---\nx: " + b"[" * 2000 + b"\n---\nText.", "nested too deeply"),
        ("a.doc", b"text", "Save it as"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, data, cause):
    (path := tmp_path / name).write_bytes(data)
    with pytest.raises(InvalidInput, match=f"{name}: .*{cause}"):
        read_file(path)


def test_a_file_beyond_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    (path := tmp_path / "a.txt").write_text(PROSE, "utf-8")
    with pytest.raises(InvalidInput, match="the limit is 10"):
        read_file(path)


def test_folders_give_their_documents(tmp_path):
    for name in ("b.MD", "sub/a.pdf", ".obsidian/c.md", "~$lock.docx", "image.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert source_files([tmp_path]) == [tmp_path / "b.MD", tmp_path / "sub/a.pdf"]


def test_boilerplate_gives_nothing_and_says_so():
    document = read_text("Page 4 of 12. All rights reserved.")
    assert (document.paragraphs, "boilerplate" in document.note) == ((), True)


@given(st.lists(st.sampled_from([*"\n\n.*_`$[]()<>#-|&\\ \t😀", "Word ", "et al. ", "<div>"])))
def test_any_markup_gives_spans_in_order(pieces):
    document = read_text("".join(pieces) + "x")
    found = [s for p in document.paragraphs for s in sentences(document.text, p.start, p.end)]
    edges = [edge for sentence in found for edge in (sentence.start, sentence.end)]
    assert [0, *edges, len(document.text)] == sorted([0, *edges, len(document.text)])
