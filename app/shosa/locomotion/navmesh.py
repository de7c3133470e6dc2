"""A* over the corners of a floor, which finds the lines of sight that it needs in a triangle mesh.

Looking from a corner visits only the triangles that can be seen from it, so no table of all pairs
of corners is ever made. A point on the floor is the complex number x + iz.
"""

import math

import numpy as np
import shapely

from shosa.motion.jit import Array, Record, jitable, kernel, record_type, records

NONE = -1
NUDGE = 2.9e-6 + 1.7e-6j  # m; it takes points with round coordinates off the edges of triangles
GRAZING = 1e-6  # rad by which a line may miss being a tangent, against rounding

TRIANGLE = record_type(points=(np.complex128, 3), beyond=(np.int64, 3))  # anticlockwise
NODE = record_type(
    place=np.complex128,
    before=np.complex128,  # the directions to its neighbours on an outline; 0 for a start or goal
    after=np.complex128,
    triangle=np.int64,
    next=np.int64,  # in the same triangle
    cost=np.float64,  # the length of the best way to it so far
    estimate=np.float64,  # the same, plus the least that can be left
    parent=np.int64,
)
VIEW = record_type(triangle=np.int64, right=np.complex128, left=np.complex128)


@jitable
def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@jitable
def _length(v: complex) -> float:
    return math.sqrt(v.real * v.real + v.imag * v.imag)


@jitable
def _is_between(right: complex, line: complex, left: complex) -> bool:
    return _cross(right, line) >= 0.0 and _cross(line, left) >= 0.0


@jitable
def _is_useful(eye: complex, node: Record, people: Array, radii: Array) -> bool:
    """Whether the line to a node is a tangent there, and passes clear of everyone."""
    length = _length(node.place - eye)
    course = (node.place - eye) * (1.0 / max(length, 1e-9))
    if length < 1e-9 or _cross(course, node.before) * _cross(course, node.after) < -GRAZING:
        return False
    for index in range(len(people)):
        local = (people[index] - eye) * course.conjugate()
        if _length(local - min(max(local.real, 0.0), length)) < radii[index]:
            return False
    return True


@jitable
def _first_views(node: Record, arrival: complex, views: Array) -> int:
    """A start looks all round. From a corner, a taut way goes on only along its tangents."""
    right, left, count = 1.0 + 0j, 1j, 4
    if node.parent != NONE:
        right, left, count = -node.before, node.after, 1
        if ((right + left) * arrival.conjugate()).real < 0.0:
            right, left = -right, -left
        if _cross(right, left) < 0.0:
            right, left = left, right
    for view in views[:count]:
        view.triangle = node.triangle
        view.right, view.left = right * complex(1.0, -GRAZING), left * complex(1.0, GRAZING)
        right, left = right * 1j, left * 1j
    return count


@jitable
def _look_beyond(triangle: Record, eye: complex, views: Array, count: int) -> int:
    """Replace the view at `count` by its parts that pass each far edge. Returns the new count."""
    right, left = views[count].right, views[count].left
    for edge in range(3):
        a, b = triangle.points[edge] - eye, triangle.points[(edge + 1) % 3] - eye
        if triangle.beyond[edge] != NONE and _cross(a, b) > 0.0 and count < len(views):
            cuts_right = _is_between(right, a, left)
            if cuts_right or _is_between(a, right, b):
                view = views[count]
                view.triangle, view.right = triangle.beyond[edge], a if cuts_right else right
                view.left = b if _is_between(right, b, left) else left
                count += _cross(view.right, view.left) > 0.0
    return count


@kernel
def _search(
    triangles: Array,
    nodes: Array,
    goals: int,
    people: Array,
    radii: Array,
    firsts: Array,
    frontier: Array,
    views: Array,
) -> tuple[int, int]:
    """Search from node 0 for the nearest of the next `goals` nodes. The last three are workspace.

    Returns that node or NONE, and how many triangles were visited.
    """
    for index in range(len(nodes)):
        node = nodes[index]
        node.cost, node.parent = math.inf, NONE
        if node.triangle != NONE:
            node.next, firsts[node.triangle] = firsts[node.triangle], index
    nodes[0].cost, frontier[0], waiting, visits = 0.0, 0, int(nodes[0].triangle != NONE), 0
    while waiting:
        best = 0
        for index in range(waiting):
            if nodes[frontier[index]].estimate < nodes[frontier[best]].estimate:
                best = index
        here, waiting = frontier[best], waiting - 1
        frontier[best] = frontier[waiting]
        if 0 < here <= goals:
            return here, visits
        eye, cost = nodes[here].place, nodes[here].cost
        count = _first_views(nodes[here], eye - nodes[nodes[here].parent].place, views)
        while count:
            count, visits = count - 1, visits + 1
            view = views[count]
            index = firsts[view.triangle]
            while index != NONE:
                node = nodes[index]
                if _is_between(view.right, node.place - eye, view.left):
                    total = cost + _length(node.place - eye)
                    if total < node.cost - 1e-9 and _is_useful(eye, node, people, radii):
                        if node.cost == math.inf:
                            frontier[waiting], waiting = index, waiting + 1
                        node.cost, node.parent = total, here
                        node.estimate = total + (goals == 1) * _length(nodes[1].place - node.place)
                index = node.next
            count = _look_beyond(triangles[view.triangle], eye, views, count)
    return NONE, visits


class Navmesh:
    def __init__(self, area: shapely.Polygon) -> None:
        pieces = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
        points = shapely.get_coordinates(shapely.orient_polygons(pieces)) @ (1, 1j)
        self._tree, self._triangles = shapely.STRtree(pieces), records(len(pieces), TRIANGLE)
        rings = points.reshape(-1, 4)
        edges = list(zip(rings[:, :3].ravel().tolist(), rings[:, 1:].ravel().tolist(), strict=True))
        owners = {edge: index // 3 for index, edge in enumerate(edges)}
        self._triangles["points"] = rings[:, :3] - NUDGE
        self._triangles["beyond"].flat[:] = [owners.get((b, a), NONE) for a, b in edges]
        self.visits = 0  # to triangles, by all its searches: a measure of their work

    def nodes(
        self, places: Array, before: Array | complex = 0j, after: Array | complex = 0j
    ) -> Array:
        """Nodes for `search`. Those that are off the mesh are never reached."""
        nodes, nudged = records(len(places), NODE), places + NUDGE
        nodes["place"], nodes["before"], nodes["after"] = places, before, after
        found, holders = self._tree.query(shapely.points(nudged.real, nudged.imag), "intersects")
        nodes["triangle"] = NONE
        nodes["triangle"][found] = holders
        return nodes

    def search(self, nodes: Array, goals: int, people: Array, radii: Array) -> list[complex]:
        """The places to pass from the first node to the nearest of the next `goals`, if any.

        The way bends only at the other nodes, and keeps so many `radii` from `people`.
        """
        count = len(self._triangles)
        room = np.full(count, NONE), np.zeros(len(nodes), np.int64), np.empty(count + 8, VIEW)
        index, visits = _search(self._triangles, nodes, goals, people, radii, *room)
        self.visits += visits
        way = []
        while index > 0:
            way.append(complex(nodes["place"][index]))
            index = nodes["parent"][index]
        return way[::-1]
