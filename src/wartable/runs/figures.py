"""Matplotlib figures that show themselves in a report and in a notebook."""

import base64
import html
import io
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

WIDTH = 6.4  # inches, which a notebook shows at 90 pixels each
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
