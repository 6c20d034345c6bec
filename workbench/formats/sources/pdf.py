"""PDF files."""

import re
import threading

import pypdfium2
from msgspec.structs import replace

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.document import Document
from workbench.formats.sources import paper
from workbench.formats.sources.pdf_layout import Layout
from workbench.formats.sources.pdf_lines import Line, lines_of
from workbench.text import canonical, shorten

_PDFIUM = threading.Lock()  # The library is not thread-safe.


def read_pdf(data: bytes) -> Document:
    lines, metadata, pages = _extracted(data)
    if sum(len(line.text) for line in lines) < 3:
        raise InvalidInput("no text found. If it is a scan, run text recognition (OCR) on it.")
    layout = Layout(lines)
    document = paper.assembled(layout.blocks(), _details(metadata, lines, layout))
    blank = sorted(set(range(1, pages + 1)) - {line.page for line in lines})
    listed = shorten(", ".join(map(str, blank)), 40)
    note = f"No text was found on page {listed}; a scan needs text recognition (OCR) first."
    return replace(document, note=note) if blank else document


def _extracted(data: bytes) -> tuple[list[Line], dict[str, str], int]:
    lines: list[Line] = []
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            files.within(files.MAX_PAGES, len(pdf), "pages")
            for number, page in enumerate(pdf, 1):
                lines += lines_of(page, number)
                page.close()
            return lines, pdf.get_metadata_dict(), len(pdf)
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if re.search("password|security", str(error)):
            raise InvalidInput("it is encrypted. Save a copy without a password.") from error
        raise InvalidInput("it is damaged, or not a PDF file.") from error


def _details(metadata: dict[str, str], lines: list[Line], layout: Layout) -> paper.Details:
    """The file's own dates are those of its making, so the date comes from the first page."""
    front = [run for run in layout.runs if run[0].page == lines[0].page]
    texts = [layout.joined(run).text for run in front]
    page = " ".join(line.text for line in lines if line.page == lines[0].page)
    title = canonical(metadata.get("Title", ""))
    largest = max(range(len(front)), key=lambda index: front[index][0].size, default=None)
    byline = texts[largest + 1 : largest + 2] if largest is not None else []
    # Programs fill the title with a file name, so it counts only if the page bears it out.
    if (
        not title
        or title.lower().split()[0] not in page.lower()
        or re.search(r"\.\w{3,4}\Z", title)
    ):
        title = texts[largest] if largest is not None and len(texts[largest]) < 200 else ""
    date = re.search(r"(?:Published|©|Copyright|Accepted)\D{0,30}(?:\d{1,2}\D{1,12})?\d{4}", page)
    return paper.Details(
        title=title,
        authors=paper.names_in("".join(byline)) or paper.names_in(metadata.get("Author", "")),
        citation=paper.doi_in(f"{metadata.get('Subject', '')} {page}"),
        date=paper.date_in(date[0] if date else ""),
    )
