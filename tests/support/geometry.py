"""What is wrong with a figure, judged from where its parts are drawn."""

from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from twochoice_analysis.chapter import Figure
from twochoice_analysis.report.figures.rendering import laid_out

SLACK = 0.75  # pixels at 100 an inch: a text's box is a little larger than its ink
NEAR = 8  # pixels from an axis to its ticks' labels
SMALLEST_POINTS = 6.5
NONE = ("None", "none", "", " ", None)


def figures_of(cohorts, people=1):
    """Every figure by name, with the panels of the first few participants."""
    for cohort in cohorts:
        for folder, chapter in {"quality": cohort.quality, **cohort.chapters}.items():
            panels = list(chapter.participants.items())[:people]
            for who, items in [("", chapter.group + chapter.comparisons), *panels]:
                for item in items:
                    if isinstance(item, Figure):
                        yield "/".join(filter(None, (cohort.name, folder, who, item.name))), item


def faults_in(cohorts, people=1):
    return [
        f"{name}: {fault}"
        for name, figure in figures_of(cohorts, people)
        for fault in faults(figure.draw, figure.frame)
    ]


def faults(draw, frame):
    """Bare axes, marks that no legend explains, text over anything, and whatever is cut off."""
    with laid_out(draw, frame, "Simulated data") as (figure, extent):
        texts = _drawn_texts(figure)
        axes = [axis for axis in figure.axes if axis.axison and axis.get_visible()]
        found = [
            *_bare_axes(axes, texts),
            *_unexplained(figure, axes),
            *_covered(figure, axes, texts),
            *_cut_off(axes, texts, extent.transformed(figure.dpi_scale_trans)),
        ]
    return list(dict.fromkeys(found))


def _drawn_texts(figure):
    """The outline of each text that is drawn. A figure holds others, such as unused ticks."""
    renderer, drawn, draw = FigureCanvasAgg(figure).get_renderer(), [], Text.draw
    Text.draw = lambda text, _: drawn.append(text)
    try:
        figure.draw(renderer)
    finally:
        Text.draw = draw
    return {t: _outline(t, renderer) for t in drawn if t.get_visible() and t.get_text().strip()}


def _outline(text, renderer):
    box, angle = Text.get_window_extent(text, renderer), text.get_rotation()
    text.set_rotation(0)
    size = Text.get_window_extent(text, renderer).size - 2 * SLACK
    text.set_rotation(angle)
    place = Affine2D().translate(-0.5, -0.5).scale(*size).rotate_deg(angle)
    return Path.unit_rectangle().transformed(place.translate(*box.get_points().mean(axis=0)))


def _bare_axes(axes, texts):
    anchors = [text.get_transform().transform(text.get_position()) for text in texts]
    for number, axis in enumerate(axes, 1):
        left, bottom, right, top = axis.bbox.extents
        beside = {
            "x": Bbox.from_extents(left - 1, bottom - NEAR, right + 1, bottom),
            "y": Bbox.from_extents(left - NEAR, bottom - 1, left, top + 1),
        }
        for side, ends in {
            "left": (left, bottom, left, top),
            "bottom": (left, bottom, right, bottom),
        }.items():
            spine = axis.spines[side]
            drawn = spine.get_transform().transform(spine.get_path().vertices)
            if not np.allclose(np.sort(drawn, axis=0).ravel(), ends, atol=1):
                yield f"the {side} line of panel {number} is not at its edge"
        for name, strip in beside.items():
            if getattr(axis, f"{name}axis").label not in texts:
                yield f"the {name} axis of panel {number} has no label"
            if not strip.count_contains(anchors):
                yield f"the {name} axis of panel {number} has no tick labels"


def _marks(axis):
    return [mark for mark in (*axis.lines, *axis.collections, *axis.patches) if mark.get_visible()]


def _looks(mark):
    """Its colours, and its marker and dashes if it has any."""
    if isinstance(mark, Line2D):
        shapes = {mark.get_marker(), mark.get_linestyle()} - {*NONE, "-", "_", "|"}
        return {to_hex(mark.get_color()), *shapes}
    colours = np.reshape(mark.get_facecolor(), (-1, 4))
    if isinstance(mark, LineCollection) or not colours[:, 3].any():
        colours = np.reshape(mark.get_edgecolor(), (-1, 4))
    return {to_hex(colour) for colour in colours}


def _is_open(mark):
    return isinstance(mark, Line2D) and mark.get_markerfacecolor() in ("none", "white", "w")


def _keys(figure):
    return [mark for mark in figure.keys.values() if mark in figure.get_children()]


def _unexplained(figure, axes):
    """Where all marks look the same, the axes say what they are."""
    marks = [mark for axis in axes for mark in _marks(axis)]
    bars = [mark for mark in marks if isinstance(mark, LineCollection)]
    used = {frozenset(_looks(mark)) for mark in marks if mark not in bars}
    used |= {frozenset(_looks(bar)) for bar in bars if not any(_looks(bar) <= u for u in used)}
    keys = _keys(figure)
    explained = {look for mark in keys for look in _looks(mark)}
    styles = [(type(m), *sorted(_looks(m)), str(m.get_linestyle()), _is_open(m)) for m in keys]
    if len(set(styles)) < len(styles):
        yield "two entries of a legend look alike"
    if len(used) > 1:
        for look in sorted(set().union(*used) - explained):
            yield f"no legend explains the marks drawn with {look}"


def _ink(mark):
    """Its points with their radius, and its paths with whether they are filled, in pixels."""
    if isinstance(mark, Line2D):
        path = mark.get_transform().transform_path(mark.get_path())
        radius = 0 if mark.get_marker() in NONE else mark.get_markersize() * 100 / 144
        lines = [] if mark.get_linestyle() in NONE else [(path, False)]
        return path.vertices if radius else np.empty((0, 2)), radius, lines
    if isinstance(mark, PathCollection):
        points = mark.get_offset_transform().transform(mark.get_offsets())
        return points, np.sqrt(np.max(mark.get_sizes())) * 100 / 144, []
    paths = mark.get_paths() if hasattr(mark, "get_paths") else [mark.get_path()]
    filled = not isinstance(mark, LineCollection)
    return np.empty((0, 2)), 0, [(mark.get_transform().transform_path(p), filled) for p in paths]


def _covered(figure, axes, texts):
    boxes = {
        text: Bbox([o.vertices.min(axis=0), o.vertices.max(axis=0)]) for text, o in texts.items()
    }
    for one, other in combinations(texts, 2):
        if boxes[one].overlaps(boxes[other]) and texts[one].intersects_path(texts[other]):
            yield f"{one.get_text()!r} covers {other.get_text()!r}"
    covers = [(repr(text.get_text()), box) for text, box in boxes.items()]
    keys = [("a legend", mark.get_window_extent()) for mark in _keys(figure)]
    for name, box in covers:
        if any(box.overlaps(key) for _, key in keys):
            yield f"{name} covers a legend"
    covers += keys
    for axis in axes:
        for name, box in covers:
            if not (inside := Bbox.intersection(box, axis.bbox)):
                continue
            for points, radius, paths in map(_ink, _marks(axis)):
                if inside.padded(radius).count_contains(points) or any(
                    path.intersects_bbox(inside, filled) for path, filled in paths
                ):
                    yield f"{name} covers data"


def _cut_off(axes, texts, page):
    for text, outline in texts.items():
        if page.padded(0.01).count_contains(outline.vertices) < len(outline.vertices):
            yield f"{text.get_text()!r} is cut off"
        if text.get_fontsize() < SMALLEST_POINTS:
            yield f"{text.get_text()!r} is too small to read"
    for number, axis in enumerate(axes, 1):
        for points, _, paths in map(_ink, _marks(axis)):
            points = np.vstack([points, *(path.vertices for path, _ in paths)])
            points = points[np.isfinite(points).all(axis=1)]
            if axis.bbox.padded(1).count_contains(points) < len(points):
                yield f"data run off panel {number}"
