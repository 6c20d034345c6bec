"""Words read against words kept, over time."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.memory.overview import Sample
from workbench.ui.theme import colors

_ALIGN = Qt.AlignmentFlag
_DATE_FORMATS = ((timedelta(minutes=10), "%H:%M:%S"), (timedelta(days=2), "%b %d, %H:%M"))


class WordsPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Plot of words read and words kept over time")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(280, 160)
        self.samples: Sequence[Sample] = ()
        self._times: list[datetime] = []

    def show_samples(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        self._times = [datetime.fromisoformat(sample.at).astimezone() for sample in samples]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.samples:
            return
        levels = round_levels(max(max(sample[1:]) for sample in self.samples))
        metrics = self.fontMetrics()
        left, line = metrics.horizontalAdvance(f"{levels[-1]:,}") + 10, metrics.height()
        right = metrics.horizontalAdvance("kept") + 12
        area = QRectF(self.rect()).adjusted(left, line, -right, -line - 8)
        with QPainter(self) as painter:
            self._axes(painter, area, levels)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            read, kept = (self._steps(area, name, levels[-1]) for name in ("read", "kept"))
            ends = read.currentPosition().y(), kept.currentPosition().y()
            # The two names give way to each other when the lines end close together.
            nudge = math.copysign(max(0, line - abs(ends[0] - ends[1])) / 2, ends[0] - ends[1])
            for name, path, y, pen in (
                (
                    "read",
                    read,
                    ends[0] + nudge,
                    QPen(QColor(colors().muted), 1.5, Qt.PenStyle.DashLine),
                ),
                ("kept", kept, ends[1] - nudge, QPen(QColor(colors().accent), 2.2)),
            ):
                painter.setPen(pen)
                painter.drawPath(path)
                painter.drawText(QPointF(area.right() + 6, y + line / 4), name)

    def _axes(self, painter: QPainter, area: QRectF, levels: range) -> None:
        for level in levels:
            y = area.bottom() - area.height() * level / levels[-1]
            painter.setPen(QColor(colors().border))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            painter.setPen(QColor(colors().muted))
            beside = QRectF(0, y - 20, area.left() - 8, 40)
            painter.drawText(beside, _ALIGN.AlignRight | _ALIGN.AlignVCenter, f"{level:,}")
        start, span = self._times[0], self._times[-1] - self._times[0]
        form = next((form for limit, form in _DATE_FORMATS if span < limit), "%Y-%m-%d")
        below = QRectF(area.left(), area.bottom() + 6, area.width(), 40)
        for share, side in (
            (0, _ALIGN.AlignLeft),
            (0.5, _ALIGN.AlignHCenter),
            (1, _ALIGN.AlignRight),
        ):
            if share != 0.5 or area.width() > 360:
                painter.drawText(below, side, (start + span * share).strftime(form))

    def _steps(self, area: QRectF, name: str, top: int) -> QPainterPath:
        start = self._times[0]
        span = max(self._times[-1] - start, timedelta(seconds=1))
        path = QPainterPath(area.bottomLeft())
        for time, sample in zip(self._times, self.samples, strict=True):
            x = area.left() + (area.width() - 8) * ((time - start) / span)
            path.lineTo(x, path.currentPosition().y())
            path.lineTo(x, area.bottom() - area.height() * getattr(sample, name) / top)
        path.lineTo(area.right(), path.currentPosition().y())
        return path


def round_levels(highest: int) -> range:
    """Up to six round numbers from 0 that reach `highest`."""
    power = 10 ** max(len(str(highest)) - 2, 0)
    step = next(power * n for n in (1, 2, 5, 10, 20) if power * n * 5 >= highest)
    return range(0, max(highest, 1) + step, step)
