"""matplotlib's SVG output, with each text measured once for all figures."""

from functools import lru_cache
from typing import Any, TextIO

from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

POINTS_AN_INCH = 72
_measured = lru_cache(4096)(text_to_path.get_text_width_height_descent)


class _Renderer(RendererSVG):
    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measured(s, prop, ismath)


class Canvas(FigureCanvasSVG):
    def print_svg(self, file: TextIO, **_: Any) -> None:  # type: ignore[override]
        self.figure.set_dpi(POINTS_AN_INCH)
        width, height = self.figure.get_size_inches() * POINTS_AN_INCH
        renderer = _Renderer(width, height, file, metadata={"Date": None})
        self.figure.draw(renderer)
        renderer.finalize()
