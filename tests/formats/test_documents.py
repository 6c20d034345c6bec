"""PDF, Word and HTML files, built here so that each shows one trait of real ones."""

from bisect import bisect_right
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.readers import read_file


def pdf(*pages, trailer=""):
    """Each page is a list of x, y, size, text; a leading * makes it bold, and ^…^ raises."""

    def shown(x, y, size, text):
        font = "/B" if text.startswith("*") else "/R"
        runs = (
            f"{font} {size * 0.6 if raised % 2 else size} Tf {4 * (raised % 2)} Ts ({run}) Tj"
            for raised, run in enumerate(text.lstrip("*").split("^"))
        )
        return f"BT {x} {y} Td {' '.join(runs)} ET"

    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in (("R", "Times-Roman"), ("B", "Times-Bold"))
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        stream = "\n".join(shown(*line) for line in lines)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<<{fonts}>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def docx(body):
    spaces = "http://schemas.openxmlformats.org"
    names = (
        f'xmlns:w="{spaces}/wordprocessingml/2006/main" xmlns:m="{spaces}/officeDocument/2006/math"'
    )
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name}"><w:name w:val="{name}"/></w:style>'
        for name in ("Title", "Author", "Date", "Heading1")
    )
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/styles.xml", f"<w:styles {names}>{styles}</w:styles>")
        archive.writestr(
            "word/document.xml", f"<w:document {names}><w:body>{body}</w:body></w:document>"
        )
    return file.getvalue()


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        return read_file(tmp_path / name)

    return read


def test_a_paper_in_two_columns(read, statements):
    left = [
        "Large steps help a search to leave the basin",
        "of a local optimum^12,13^. The rate of conver-",
        "gence falls when more than 10^6^ samples are",
    ]
    right = [
        "drawn in a run. A well-known rule adapts the",
        "step size during the search, and it is a well-",
        "known result that this rule also works when",
    ]
    across = [
        (x, 600 - 12 * row, 10, column[row])
        for row in range(3)
        for x, column in ((60, left), (320, right))
    ]
    first = [
        (60, 770, 8, "Journal of Search Methods, volume 1"),
        (60, 700, 20, "*On Step Sizes"),
        (60, 670, 11, "Ada Lee^1^ and Bo Chen^2^"),
        *across,
        (60, 30, 7, "Published 3 May 2021. doi:10.1000/steps.1"),
    ]
    second = [
        (60, 770, 8, "Journal of Search Methods, volume 2"),
        (60, 830, 10, right[-1]),
        (60, 700, 8, "Figure 1: The steps that were taken by the search."),
        (60, 600, 10, "the function is noisy. Small steps refine a solution."),
        (60, 560, 12, "*References"),
        (60, 540, 10, "Some author wrote a long book about all of this."),
    ]
    document = read("paper.PDF", pdf(first, second))
    assert statements(document) == [
        "Large steps help a search to leave the basin of a local optimum.",
        "The rate of convergence falls when more than 10^6 samples are drawn in a run.",
        "A well-known rule adapts the step size during the search, and it is a well-known result "
        "that this rule also works when the function is noisy.",
        "Small steps refine a solution.",
    ]
    pages = [bisect_right(document.page_starts, document.text.index(w)) for w in ("Large", "Small")]
    assert pages == [1, 2]
    assert (document.title, document.authors) == ("On Step Sizes", ("Ada Lee", "Bo Chen"))
    assert (document.citation, document.date) == ("10.1000/steps.1", "2021")


def test_a_pdf_of_one_sentence(read, statements):
    assert statements(read("a.pdf", pdf([(60, 750, 12, "Elitism works.")]))) == ["Elitism works."]


def test_a_word_file(read, statements):
    power = (
        "<m:sSup><m:e><m:r><m:t>n</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    )
    body = [
        paragraph("On Step Sizes", "Title"),
        paragraph("Ada Lee and Bo Chen", "Author"),
        paragraph("26 April, 2022", "Date"),
        paragraph("Keywords: steps; search"),
        paragraph(f"The cost is </w:t></w:r><m:oMath>{power}</m:oMath><w:r><w:t> per step."),
        f"<w:tbl><w:tr><w:tc>{paragraph('A cell.')}</w:tc></w:tr></w:tbl>",
        paragraph("References", "Heading1"),
        paragraph("A book about steps."),
    ]
    document = read("a.docx", docx("".join(body)))
    assert statements(document) == ["The cost is $n^{2}$ per step."]
    assert (document.title, document.date) == ("On Step Sizes", "2022")
    assert document.authors == ("Ada Lee", "Bo Chen")


def test_a_saved_web_page(read, statements):
    page = """<html><head><meta charset="windows-1252"><title>Site</title>
        <meta name="citation_title" content="Wärme"><meta name="citation_author" content="Lee, Ada">
        <meta name="citation_doi" content="10.1000/w">
        <meta name="citation_date" content="2020/02/03">
        <script>var a = "No statement.";</script></head>
        <body><nav>Home is here.</nav><h2>Heat</h2><!-- Hidden words. -->
        <p>Wärme <b>flows</b><sup><a href="#1">[1]</a></sup> over 3 m<sup>2</sup>.
        <p>It is <math alttext="q_1"><mi>q</mi></math> in all.
        <ul><li>Cold sinks<li><a href="/next">The next page</a></ul><footer>By us.</footer>"""
    document = read("a.html", page.encode("cp1252"))
    assert statements(document) == ["Wärme flows over 3 m^2.", "It is $q_1$ in all.", "Cold sinks"]
    assert (document.title, document.authors) == ("Wärme", ("Lee, Ada",))
    assert (document.citation, document.date) == ("10.1000/w", "2020-02-03")


def test_an_old_page_with_unclosed_paragraphs(read, statements):
    page = (
        '<body class="toc">' + "<p>It runs." * 1500 + '<h2 id="references">References</h2>A book.'
    )
    assert statements(read("a.htm", page.encode())) == ["It runs."] * 1500


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
BAD = {
    "scan.pdf": (pdf([]), "no text found.*OCR"),
    "locked.pdf": (pdf([(60, 600, 10, "Secret.")], trailer=LOCK), "encrypted"),
    "broken.pdf": (b"%PDF-1.4 and no more", "damaged"),
    "long.pdf": (pdf([], [], []), "3 pages; the limit is 2"),
    "locked.docx": (b"\xd0\xcf\x11\xe0....", "encrypted"),
    "cut.docx": (docx(paragraph("Text."))[:200], "damaged"),
    "malformed.docx": (docx("<w:p>"), "damaged"),
    "blank.docx": (docx(""), "no text found"),
    "huge.docx": (docx(" " * 20_000), "when unpacked"),
    "deep.html": (b"<div>" * 500 + b"Text.", "levels of nesting"),
    "blank.html": (b"<html><script>1</script></html>", "no text found"),
    "binary.html": (b"\x89PNG\0\0\0\1", "binary"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_the_cause(read, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_PAGES", 2)
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 10_000)
    data, cause = BAD[name]
    with pytest.raises(InvalidInput, match=f"{name}: .*{cause}"):
        read(name, data)


def test_a_scanned_page_among_others_is_named(memory, tmp_path):
    page = [(60, 600, 10, "Basalt is a dark volcanic rock that forms when lava cools.")]
    (file := tmp_path / "mixed.pdf").write_bytes(pdf(page, []))
    assert "No text was found on page 2" in memory.ingest(file, verbatim=True).summary
