"""A PDF's lines to headings and paragraphs, without running heads, captions and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from workbench.formats.prose import is_back_matter
from workbench.formats.sources.hyphens import SOFT_HYPHEN, Vocabulary
from workbench.formats.sources.paper import CAPTION, Block
from workbench.formats.sources.pdf_lines import Line
from workbench.formats.wrapping import ends_sentence, starts_in_lower_case
from workbench.text import UNSPACED

Run = list[Line]  # Lines that stand together on a page.

_BULLET = re.compile(r"[•◦▪‣∙·*]\s|\d{1,2}[.)]\s(?=[A-Z])")
_FORMULA = "[formula]"  # A displayed one, whose signs mean nothing out of their places.


class Layout:
    def __init__(self, lines: list[Line]) -> None:
        lines = _without_running_heads(lines)
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self._size = max(sizes, key=sizes.__getitem__, default=0)  # Of the body text.
        drops = (round(a.baseline - b.baseline) for a, b in pairwise(lines) if a.size == self._size)
        usual = Counter(drop for drop in drops if 0 < drop < 2.6 * self._size).most_common(1)
        self._spacing = usual[0][0] / self._size if usual else 1.2
        self._vocabulary = Vocabulary(line.text for line in lines)
        self.runs: list[Run] = []
        for line in lines:
            if self.runs and self._goes_on(self.runs[-1], line):
                self.runs[-1].append(line)
            else:
                self.runs.append([line])

    def blocks(self) -> Iterator[Block]:
        """A paragraph goes on past the figures, tables and footnotes that interrupt it."""
        paragraph: Run = []
        caption = None  # Its size and page, since it may go on in the next column.
        for run in self.runs:
            first, text = run[0], self.joined(run).text
            unfinished = bool(paragraph) and not ends_sentence(paragraph[-1].text)
            fits = unfinished and _same_type(paragraph[0], first)
            small = first.size < 0.94 * self._size
            if CAPTION.match(text) or (small and (first.size, first.page) == caption):
                caption = first.size, first.page
            elif self._is_heading(run, text):
                yield from self._paragraph(paragraph)
                yield self.joined(run)._replace(role="heading")
                paragraph = []
            elif not _is_prose(text) and not (fits and ends_sentence(text)):
                if fits and "=" in text and paragraph[-1].text != _FORMULA:
                    paragraph.append(paragraph[-1]._replace(text=_FORMULA))
            elif fits and _resumes(paragraph, text):
                paragraph += run
            elif first.size == self._size or (_is_passage(run) and not (unfinished and small)):
                yield from self._paragraph(paragraph)
                paragraph = list(run)
        yield from self._paragraph(paragraph)

    def joined(self, run: Run) -> Block:
        text = ""
        pages: dict[int, int] = {}
        for line in run:
            text = self._vocabulary.continued(text, line.text)
            pages.setdefault(line.page, len(text))
            text += line.text
        starts = tuple((start, page) for page, start in pages.items())
        return Block("text", text.replace(SOFT_HYPHEN, "-"), starts)

    def _paragraph(self, run: Run) -> Iterator[Block]:
        if not run:
            return
        first = run[0]
        if first.lead.endswith((".", ":")) and first.text.startswith(first.lead + " "):
            yield Block("heading", first.lead[:-1], ((0, first.page),))
            first = first._replace(text=first.text[len(first.lead) + 1 :])
        if bullet := _BULLET.match(first.text):
            first = first._replace(text=first.text[bullet.end() :])
        block = self.joined([first, *run[1:]])
        is_label = len(run) < 3 and not re.search(
            r"[.!?。](?!\S)|(?:[:,]|\[formula\])\Z", block.text
        )
        if bullet:
            yield block._replace(role="item")
        elif is_label and len(self.runs) > 20:  # Among a few lines, each may be a statement.
            yield block._replace(role="aside")
        else:
            yield block

    def _goes_on(self, run: Run, line: Line) -> bool:
        above = run[-1]
        drop, em = above.baseline - line.baseline, above.size
        in_reach = above.page == line.page and -0.6 * em < drop < 1.3 * self._spacing * em
        bold_lead_goes_on = above.bold and line.lead and len(above.text) > 45
        if not in_reach or not (_same_type(above, line) or bold_lead_goes_on):
            return False
        if drop < 0.6 * em:
            return line.left > above.left
        if _BULLET.match(line.text) and (ends_sentence(above.text) or not line.text[0].isdigit()):
            return False
        indented = line.left > above.left + 0.7 * em and not _BULLET.match(above.text)
        short = above.right < max(line.right, run[0].right) - 3 * em
        return not (ends_sentence(above.text) and (indented or short))

    def _is_heading(self, run: Run, text: str) -> bool:
        scale = run[0].size / (self._size or 1)
        stands_out = scale > 1.04 or (run[0].bold and scale > 0.94)
        worded = bool(re.search(rf"[^\W\d_]{{3}}|[{UNSPACED}]", text)) and "=" not in text
        brief = len(text) < (60 if ends_sentence(text) else 200)
        return is_back_matter(text) or (stands_out and worded and brief)


def _without_running_heads(lines: list[Line]) -> list[Line]:
    """Also without the numbers of pages and lines."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"[\d\s]+", "", line.text), round(line.baseline / 4)

    pages = Counter(what for what, _ in {(key(line), line.page) for line in lines if line.at_edge})
    return [line for line in lines if not line.text.isdigit() and pages[key(line)] < 2]


def _resumes(paragraph: Run, text: str) -> bool:
    """Whether `text` goes on with a sentence that a column, page or formula cut off."""
    if _BULLET.match(text):
        return False
    if starts_in_lower_case(text) or (len(paragraph) > 1 and not re.match(r"[A-Z][a-z]*\b", text)):
        return True
    last, widest = paragraph[-1], max(line.right - line.left for line in paragraph[-5:])
    is_full = last.right - last.left > 0.85 * widest and not last.text.endswith(":")
    return is_full and len(last.text) > (35 if len(paragraph) > 1 else 55)


def _same_type(first: Line, second: Line) -> bool:
    return abs(first.size - second.size) < 0.02 * first.size and first.bold == second.bold


def _is_passage(run: Run) -> bool:
    """Text in another size, such as an abstract, counts only if it reads as a paragraph."""
    return len(run) > 1 and (ends_sentence(run[-1].text) or any(". " in line.text for line in run))


def _is_prose(text: str) -> bool:
    """Not a formula, a table's cell or a figure's label."""
    found = re.findall(rf"(?<!\S)[^\W\d_]{{2,}}(?=[\s,.:;!?]|\Z)|[{UNSPACED}]", text)
    words = [word for word in found if word.isupper() or word[1:] == word[1:].lower()]
    return len(words) >= (2 if ends_sentence(text) else 3) and sum(map(len, words)) > 0.35 * len(
        text
    )
