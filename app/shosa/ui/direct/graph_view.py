"""A look at a graph: its distances, its pruning, its clusters, and where the agent is in it."""

import colorsys
import itertools

import numpy as np
from imgui_bundle import ImVec2, imgui

from shosa.graphs import links
from shosa.graphs.graph import MAP_SIDE, Branch, Graph
from shosa.graphs.tracks import RATE
from shosa.locomotion.clips.graph import RULES
from shosa.motion.jit import Array
from shosa.stage.graph_probe import GraphProbe
from shosa.ui import theme, widgets
from shosa.ui.direct.pictures import Picture
from shosa.ui.theme import em

FAR = 4 * links.THRESHOLD  # m, from which the map is black
RAMP = np.array([(255, 240, 190), (235, 150, 60), (130, 50, 90), (35, 28, 60), (14, 12, 18)])
GOLDEN = 0.618  # of the circle of hues, from one cluster to the next
PATH = imgui.ImVec4(0.3, 1.0, 0.45, 1.0)
SHOWN_TICKS, MOST_LINES = 4 * RATE, 40
RULE_NAMES = {
    "contact": "other feet are down",
    "threshold": f"over {links.THRESHOLD:g} m apart",
    "local minima": "not a local minimum",
    "count": f"not a frame's best {links.MOST_JUMPS}",
    "connection": "a dead end",
}


class GraphView:
    def __init__(self) -> None:
        self._map, self._scatter = Picture(MAP_SIDE, MAP_SIDE), Picture(MAP_SIDE, MAP_SIDE)
        self._graph: Graph | None = None
        self._middles: dict[str, Array] = {}  # of the largest cluster of each name
        self._tree: tuple[int, list[Branch]] = -RATE, []

    def draw(self, graph: Graph, role: GraphProbe | None) -> None:
        if graph is not self._graph:
            self._take_in(graph)
        coming = role.coming[:SHOWN_TICKS] if role else np.zeros(0, int)
        side, half = widgets.share_of_row(2), len(graph.clusters) // 2
        imgui.separator_text("Distances between frames, and the clusters")
        self._draw_map(coming % half / half, side)
        imgui.same_line()
        self._draw_clusters(graph, coming, side)
        widgets.note(
            f"{len(graph.database.names) // 2 - 1} clips and their mirror images: "
            f"{2 * half:,} frames, "
            f"{graph.live.mean():.0%} of them live, in {len(graph.names)} clusters. Light is near. "
            "The coming path is green, and leaves the diagonal at each jump."
        )
        pairs = zip(RULES, graph.removed, strict=True)
        rows = [(rule, RULE_NAMES[rule], f"{count:,}") for rule, count in pairs]
        rows.append(("left as jumps", "", f"{graph.links.jumps.sum():,}"))
        widgets.table("pruning", ("Rule", "Removes a pair if", "Pairs"), rows)
        widgets.name_last("pruning")
        if role:
            imgui.separator_text("This frame's tree")
            if abs(role.ticks - self._tree[0]) >= RATE // 2:
                self._tree = role.ticks, graph.tree(int(coming[0]))
            for depth, line in _lines(graph, self._tree[1], ())[:MOST_LINES]:
                imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + em(depth))
                imgui.text_wrapped(line)

    def close(self) -> None:
        self._map.close()
        self._scatter.close()

    def _take_in(self, graph: Graph) -> None:
        self._graph, self._tree, steps = graph, (-RATE, []), np.linspace(0, FAR, len(RAMP))
        shades = [np.interp(graph.distance_map, steps, channel) for channel in RAMP.T]
        self._map.show(np.dstack(shades).astype(np.uint8))
        dots, inside = np.full((MAP_SIDE, MAP_SIDE, 3), RAMP[-1], np.uint8), graph.clusters >= 0
        colours = np.array(
            [colorsys.hsv_to_rgb(n * GOLDEN % 1, 0.7, 235) for n in range(len(graph.names))]
        )
        x, y = (graph.layout[inside] * (MAP_SIDE - 2)).astype(int).T
        dots[y, x] = dots[y + 1, x] = dots[y, x + 1] = colours[graph.clusters[inside]]
        self._scatter.show(dots)
        largest = np.argsort(np.bincount(graph.clusters[inside]))
        self._middles = {graph.names[n]: graph.layout[graph.clusters == n].mean(0) for n in largest}

    def _draw_map(self, shares: Array, side: float) -> None:
        self._map.draw(side)
        widgets.name_last("distances")
        _draw_path(np.column_stack([shares[1:], shares[:-1]]))

    def _draw_clusters(self, graph: Graph, coming: Array, side: float) -> None:
        self._scatter.draw(side)
        widgets.name_last("clusters")
        low, pen, boxes = imgui.get_item_rect_min(), imgui.get_window_draw_list(), list[Array]()
        for name, middle in self._middles.items():
            size = np.array(tuple(imgui.calc_text_size(name)))
            at = np.clip(side * middle - size / 2, 0, side - size)
            if not any(((at < box[1]) & (box[0] < at + size)).all() for box in boxes):
                boxes.append(np.array([at, at + size]))
                pen.add_text(low + ImVec2(*at.round()), theme.packed(theme.PAPER), name)
        _draw_path(graph.layout[coming])


def _draw_path(shares: Array) -> None:
    """Over the last widget, from a dot at its start."""
    low, size = imgui.get_item_rect_min(), imgui.get_item_rect_size()
    pen, green = imgui.get_window_draw_list(), theme.packed(PATH)
    spots = [ImVec2(low.x + size.x * x, low.y + size.y * y) for x, y in shares.tolist()]
    for start, end in itertools.pairwise(spots):
        pen.add_line(start, end, green, em(0.12))
    if spots:
        pen.add_circle_filled(spots[0], em(0.3), green)


def _lines(graph: Graph, branches: list[Branch], above: tuple[str, ...]) -> list[tuple[int, str]]:
    """Each with its depth. Clusters of one name are one here, and leaves share a line."""
    merged: dict[str, list[Branch]] = {}
    waiting = list(branches)
    for cluster, onward in waiting:
        if (name := graph.names[cluster]) in above:
            waiting += onward
        else:
            merged.setdefault(name, []).extend(onward)
    under = {name: _lines(graph, onward, (*above, name)) for name, onward in merged.items()}
    leaves = ", ".join(name for name in under if not under[name])
    lines = [(len(above), leaves)] * bool(leaves)
    for name in filter(under.get, under):
        lines += [(len(above), f"{name}, then:"), *under[name]]
    return lines
