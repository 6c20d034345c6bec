"""PDF files: lines to paragraphs, without running heads, captions and footnotes."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import pypdfium2

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.document import Document
from workbench.formats.prose import is_back_matter
from workbench.formats.sources import paper
from workbench.formats.sources.paper import CAPTION, Block, Details
from workbench.formats.sources.pdf_lines import SOFT_HYPHEN, Line, lines_of
from workbench.formats.wrapping import ends_sentence, starts_in_lower_case
from workbench.text import UNSPACED, canonical

_PDFIUM = threading.Lock()  # The library is not thread-safe.
_BULLET = re.compile(r"[•◦▪‣∙·*]\s|\d{1,2}[.)]\s(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_FORMULA = "[formula]"
Run = list[Line]


def read_pdf(data: bytes) -> Document:
    lines, metadata = _extracted(data)
    if sum(len(line.text) for line in lines) < 3:
        raise InvalidInput("no text found. If it is a scan, run text recognition (OCR) on it.")
    layout = _Layout(_without_running_heads(lines))
    blocks = list(layout.blocks())
    return paper.assembled(blocks, _details(metadata, lines, layout))


def _extracted(data: bytes) -> tuple[list[Line], dict[str, str]]:
    lines: list[Line] = []
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            files.within(files.MAX_PAGES, len(pdf), "pages")
            for number, page in enumerate(pdf, 1):
                lines += lines_of(page, number)
                page.close()
            return lines, pdf.get_metadata_dict()
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if re.search("password|security", str(error)):
            raise InvalidInput("it is encrypted. Save a copy without a password.") from error
        raise InvalidInput("it is damaged, or not a PDF file.") from error


def _without_running_heads(lines: list[Line]) -> list[Line]:
    """Also without the numbers of pages and lines."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"[\d\s]+", "", line.text), round(line.baseline / 4)

    repeats = Counter(what for what, _ in {(key(line), line.page) for line in lines if line.at_edge})
    often = 3 if lines[-1].page > 4 else 2
    return [line for line in lines if not line.text.isdigit() and repeats[key(line)] < often]


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self._size = max(sizes, key=sizes.__getitem__, default=0)
        drops = (round(a.baseline - b.baseline) for a, b in pairwise(lines) if a.size == self._size)
        usual = Counter(drop for drop in drops if 0 < drop < 2.6 * self._size).most_common(1)
        self._spacing = usual[0][0] / self._size if usual else 1.2
        self._words = {word.lower() for line in lines for word in _WORD.findall(_inner(line.text))}
        self._words |= {part for word in self._words for part in word.split("-")}
        self.runs: list[Run] = []
        for line in lines:
            if self.runs and self._goes_on(self.runs[-1], line):
                self.runs[-1].append(line)
            else:
                self.runs.append([line])

    def blocks(self) -> Iterator[Block]:
        """A paragraph goes on past the figures, tables and footnotes that interrupt it."""
        paragraph: Run = []
        skipped_size = None  # Of a caption, which may go on in the next column.
        in_references = False
        for run in self.runs:
            first, text = run[0], self.joined(run).text
            unfinished = bool(paragraph) and not ends_sentence(paragraph[-1].text)
            resumes = unfinished and _same_type(paragraph[0], first)
            small = first.size < 0.94 * self._size
            if CAPTION.match(text) or (small and first.size == skipped_size):
                skipped_size = first.size
            elif self._is_heading(run, text) and (not in_references or len(run) < 3):
                yield from self._paragraph(paragraph)
                paragraph, in_references = [], is_back_matter(text)
                yield self.joined(run)._replace(role="heading")
            elif not _is_prose(text) and not (resumes and ends_sentence(text) and text[0].isalpha()):
                if unfinished and "=" in text and not small and paragraph[-1].text != _FORMULA:
                    paragraph.append(paragraph[-1]._replace(text=_FORMULA))
            elif resumes and not _BULLET.match(text) and self._resumes(paragraph, text):
                paragraph += run
            elif first.size == self._size or (len(run) > 1 and ends_sentence(text) and not (unfinished and small)):
                yield from self._paragraph(paragraph)
                paragraph, skipped_size = list(run), None
        yield from self._paragraph(paragraph)

    def joined(self, run: Run) -> Block:
        text, pages = "", []
        for page, lines in groupby(run, lambda line: line.page):
            for number, line in enumerate(lines):
                text = self._before(text, line.text)
                pages += [] if number else [(len(text), page)]
                text += line.text
        return Block("text", text.replace(SOFT_HYPHEN, "-"), tuple(pages))

    def _paragraph(self, run: Run) -> Iterator[Block]:
        if not run:
            return
        first = run[0]
        if first.lead.endswith((".", ":")) and first.text.startswith(first.lead + " "):
            yield Block("heading", first.lead[:-1], ((0, first.page),))
            run = [first._replace(text=first.text[len(first.lead) + 1 :]), *run[1:]]
        if bullet := _BULLET.match(run[0].text):
            run = [first._replace(text=run[0].text[bullet.end() :]), *run[1:]]
        block = self.joined(run)
        is_label = not bullet and len(run) < 3 and not re.search(r"[.!?:。]|\[formula", block.text)
        if is_label and len(self.runs) > 20:  # Among a few lines, each may be a statement.
            yield block._replace(role="heading" if block.text[0].isupper() else "aside")
        else:
            yield block._replace(role="item" if bullet else "text")

    def _goes_on(self, run: Run, line: Line) -> bool:
        above = run[-1]
        drop, em = above.baseline - line.baseline, above.size
        if not _same_type(above, line) and not (above.bold and len(above.text) > 45 and line.lead):
            return False
        if above.page != line.page or not -0.6 * em < drop < 1.3 * self._spacing * em:
            return False
        if drop < 0.6 * em:
            return line.left > above.left
        if _BULLET.match(line.text) and (ends_sentence(above.text) or not line.text[0].isdigit()):
            return False
        indented = line.left > above.left + 0.7 * em and not (len(run) == 1 and _BULLET.match(above.text))
        short = above.right < max(line.right, run[0].right) - 3 * em
        return not (ends_sentence(above.text) and (indented or short))

    def _resumes(self, paragraph: Run, text: str) -> bool:
        last = paragraph[-1]
        if starts_in_lower_case(text):
            return True
        if len(paragraph) > 1 and not re.match(r"[A-Z][a-z]*\b", text):
            return True
        widest = max(line.right - line.left for line in paragraph)
        is_full = len(last.text) > 35 and last.right - last.left > 0.85 * widest
        return is_full and not last.text.endswith(":") and (len(paragraph) > 1 or len(last.text) > 70)

    def _is_heading(self, run: Run, text: str) -> bool:
        first = run[0]
        if is_back_matter(text):
            return True
        stands_out = first.size > 1.1 * self._size or (first.bold and first.size > 0.94 * self._size)
        worded = bool(re.search(rf"[^\W\d_]{{3}}|[{UNSPACED}]", text)) and "=" not in text
        return stands_out and worded and len(text) < 200 and (len(text) < 60 or not ends_sentence(text))

    def _before(self, text: str, line: str) -> str:
        """`text`, ready for the next line. The document's own words tell if a hyphen stays."""
        if not text or re.fullmatch(rf"[{UNSPACED}，。]{{2}}", text[-1] + line[:1]):
            return text
        broken = re.search(rf"(\w+)[-{SOFT_HYPHEN}]\Z", text[-60:])
        if not broken:
            return text if re.search(r"\S[–—/]\Z", text[-2:]) else text + " "
        head, tail = broken[1].lower(), re.split(r"\W", line)[0]
        if head + tail.lower() in self._words and f"{head}-{tail.lower()}" not in self._words:
            return text[:-1]
        if tail in ("and", "or", "und", "oder"):
            return text + " "
        compound = f"{head}-{tail}" in self._words or {head, tail} <= self._words
        return text if compound or not tail.islower() or not broken[1][1:].islower() else text[:-1]


def _inner(text: str) -> str:
    """Without the words at its ends, which may be halves."""
    return text.partition(" ")[2].rpartition(" ")[0]


def _same_type(first: Line, second: Line) -> bool:
    return abs(first.size - second.size) < 0.02 * first.size and first.bold == second.bold


def _is_prose(text: str) -> bool:
    """Not a formula, a table's cell or a figure's label."""
    words = re.findall(rf"(?<!\S)[^\W\d_]{{2,}}(?=[\s,.:;!?]|\Z)|[{UNSPACED}]", text)
    return len(words) >= 3 and sum(map(len, words)) > 0.35 * len(text)


def _details(metadata: dict[str, str], lines: list[Line], layout: _Layout) -> Details:
    """The file's own dates are those of its making, so the date comes from the first page."""
    front = [run for run in layout.runs if run[0].page == lines[0].page]
    texts = [layout.joined(run).text for run in front]
    page = " ".join(line.text for line in lines if line.page == lines[0].page)
    title = canonical(metadata.get("Title", ""))
    largest = max(range(len(front)), key=lambda index: front[index][0].size, default=None)
    byline = texts[largest + 1 : largest + 2] if largest is not None else []
    # Programs fill the title with a file name, so it counts only if the page bears it out.
    if not title or title.lower().split()[0] not in page.lower() or re.search(r"\.\w{3,4}\Z", title):
        title = texts[largest] if largest is not None and len(texts[largest]) < 200 else ""
    date = re.search(r"(?:Published|©|Copyright|Accepted)\D{0,30}(?:\d{1,2}\D{1,12})?\d{4}", page)
    return Details(
        title=title,
        authors=paper.names_in("".join(byline)) or paper.names_in(metadata.get("Author", "")),
        citation=paper.doi_in(f"{metadata.get('Subject', '')} {page}"),
        date=paper.date_in(date[0] if date else ""),
    )
