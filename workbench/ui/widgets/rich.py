"""Showing the HTML that `markup` makes."""

from typing import Any
from urllib.parse import unquote

from PySide6.QtCore import Qt, QUrl, Signal, SignalInstance
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QLabel, QTextBrowser


class Document(QTextDocument):
    def loadResource(self, type: int, name: QUrl | str) -> Any:
        return QImage(1, 1, QImage.Format.Format_Mono)  # Given nothing, Qt would read the file.


def follow(href: str, linked: SignalInstance) -> None:
    if href.startswith("go:"):
        linked.emit(unquote(href[3:]))
    elif href.startswith(("http://", "https://")):
        QDesktopServices.openUrl(QUrl(href))


class RichLabel(QLabel):
    """A line or two with links. It hides while it has nothing to say."""

    linked = Signal(str)

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.LinksAccessibleByMouse | flags.LinksAccessibleByKeyboard)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(60)
        self.linkActivated.connect(lambda href: follow(href, self.linked))

    def show_html(self, html: str) -> None:
        self.setText(html)
        self.setVisible(bool(html))


class RichText(QTextBrowser):
    """Scrolling, selectable text. Connect `linked` to `window.go` to follow links to records."""

    linked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setDocument(Document(self))
        self.anchorClicked.connect(self._follow)
        self._html = ""

    def show_html(self, html: str, *, keep_scroll: bool = False) -> None:
        if html != self._html:
            self._html, position = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(position if keep_scroll else 0)

    def _follow(self, url: QUrl) -> None:
        follow(bytes(url.toEncoded().data()).decode(), self.linked)
