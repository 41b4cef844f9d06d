"""Matplotlib figures that show themselves in a report and in a notebook."""

import base64
import html
import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wartable.runs.intervals import Interval

WIDTH = 6.4  # inches, which a notebook shows at 90 pixels each
COLOURS = ("#1f5a8c", "#a53226", "#84570b", "#2b6a3a", "#6b4a9c", "#2a7f86")
STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.hashsalt": "wartable",  # so that one run gives one file
    "text.parse_math": False,  # a $ in a name is only a $
}


class Plot(Figure):
    """It needs no pyplot, so making one opens no window and changes no setting."""

    caption = ""

    @staticmethod
    def drawn(caption: str, draw: Callable[[Axes], object], height: float = 3.2) -> "Plot":
        with mpl.rc_context(STYLE):
            plot = Plot((WIDTH, height), layout="constrained")
            draw(plot.add_subplot())
        plot.caption = caption
        return plot

    def as_svg(self) -> str:
        """In base 64."""
        return self._saved(format="svg", transparent=True, metadata={"Date": None, "Creator": None})

    def _repr_html_(self) -> str:
        """A PNG with its own background, which every viewer and every theme can show."""
        caption, picture = html.escape(self.caption), self._saved(format="png", dpi=180)
        return (
            f'<p><b>{caption}</b><br><img alt="{caption}" width="{WIDTH * 90:.0f}" '
            f'src="data:image/png;base64,{picture}"></p>'
        )

    def _saved(self, **how: Any) -> str:
        out = io.BytesIO()
        with mpl.rc_context(STYLE):
            self.savefig(out, **how)
        return base64.b64encode(out.getvalue()).decode()


class Plots(dict[str, Plot]):
    def _repr_html_(self) -> str:
        return "".join(plot._repr_html_() for plot in self.values())


def estimates(
    caption: str,
    rows: Sequence[tuple[str, float, Interval]],
    label: str,
    line: float | None,
    percent: bool,
) -> Plot:
    """A dot and its interval for each row, beside any line for reference."""

    def draw(axes: Axes) -> None:
        for place, (_, value, interval) in enumerate(rows):
            axes.plot(interval, [place, place], color=COLOURS[0], linewidth=2)
            axes.plot(value, place, "o", color=COLOURS[0])
        if line is not None:
            axes.axvline(line, color="grey", linestyle="--", linewidth=1)
        axes.set_yticks(range(len(rows)), [name for name, _, _ in rows])
        axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label)
        if percent:
            axes.xaxis.set_major_formatter(PercentFormatter(1))

    return Plot.drawn(f"{caption}, with 95% intervals", draw, 1 + 0.3 * len(rows))
