"""Word files."""

import re
from io import BytesIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

import mammoth

from workbench.errors import InvalidInput
from workbench.formats import files
from workbench.formats.document import Document
from workbench.formats.sources.paper import Details, assembled, date_in, doi_in, names_in
from workbench.formats.sources.web import blocks_in, parsed
from workbench.text import canonical

_BODY, _PROPERTIES = "word/document.xml", "docProps/core.xml"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_STYLES = """
p[style-name='Title'] => h1.title:fresh
p[style-name='Author'] => p.unread.author:fresh
p[style-name='Date'] => p.unread.date:fresh
p[style-name='Bibliography'] => p.unread:fresh
p[style-name='EndNote Bibliography'] => p.unread:fresh
p[style-name='Caption'] => p.unread:fresh
p[style-name='Source Code'] => pre:fresh
p[style-name^='toc'] => p.unread:fresh
"""
_LATEX = {
    "f": r"\frac{{{num}}}{{{den}}}",
    "rad": r"\sqrt[{deg}]{{{e}}}",
    "sSub": "{e}_{{{sub}}}",
    "sSup": "{e}^{{{sup}}}",
    "sSubSup": "{e}_{{{sub}}}^{{{sup}}}",
    "nary": "{chr}_{{{sub}}}^{{{sup}}} {e}",
    "d": "{begChr}{e}{endChr}",
}
_DEFAULTS = dict.fromkeys(("e", "num", "den", "deg", "sub", "sup"), "")
_DEFAULTS |= {"chr": "∫", "begChr": "(", "endChr": ")"}


def read_docx(data: bytes) -> Document:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InvalidInput(
            "it is encrypted, or an old .doc file. Save it as .docx, with no password."
        )
    try:
        with ZipFile(BytesIO(data)) as archive:
            parts = [
                part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))
            ]
            unpacked = sum(part.file_size for part in parts)
            files.within(files.MAX_UNPACKED_BYTES, unpacked, "bytes when unpacked")
            contents = {part.filename: archive.read(part) for part in parts}
        properties = ElementTree.fromstring(contents.get(_PROPERTIES, b"<none/>"))
        html = mammoth.convert_to_html(
            _with_latex(contents),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    except (InvalidInput, RecursionError):
        raise
    except Exception as error:  # The libraries raise all kinds of errors at a damaged file.
        raise InvalidInput(f"it is damaged, or not a Word file ({error}).") from error

    page = parsed(html)
    for note in page.select('li[id^="footnote-"], li[id^="endnote-"]'):
        note.decompose()

    def styled(name: str) -> str:
        return ", ".join(canonical(tag.get_text()) for tag in page.select(f".{name}"))

    def recorded(name: str) -> str:
        return canonical(properties.findtext(f"{{*}}{name}") or "")

    details = Details(
        title=styled("title") or recorded("title"),
        authors=names_in(styled("author")) or names_in(recorded("creator")),
        citation=doi_in(recorded("identifier")),
        date=date_in(styled("date")),
    )
    return assembled(blocks_in(page), details)


def _with_latex(contents: dict[str, bytes]) -> BytesIO:
    """The file with its equations as text, since the converter would drop them."""
    body = ElementTree.fromstring(contents[_BODY])
    for kind, mark in (("oMathPara", "$$"), ("oMath", "$")):
        for equation in list(body.iter(_MATH + kind)):
            latex = re.sub(
                r"[_^]\{\}|(?<=sqrt)\[\]", "", canonical(_latex(equation).replace("\u200b", ""))
            )
            equation.clear()
            equation.tag = _WORD + "r"
            ElementTree.SubElement(equation, _WORD + "t").text = latex and mark + latex + mark
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in (contents | {_BODY: ElementTree.tostring(body)}).items():
            archive.writestr(name, content)
    return file


def _latex(element: Element) -> str:
    name = element.tag.removeprefix(_MATH)
    if name not in _LATEX:
        return (element.text or "") if name == "t" else "".join(map(_latex, element))
    parts: dict[str, list[str]] = {}
    for child in element:
        parts.setdefault(child.tag.removeprefix(_MATH), []).append(_latex(child))
    signs = {
        sign.tag.removeprefix(_MATH): sign.get(_MATH + "val", "")
        for sign in element.iterfind(f"{_MATH}{name}Pr/*")
    }
    return _LATEX[name].format_map(_DEFAULTS | signs | {k: ", ".join(v) for k, v in parts.items()})
