"""import-linter orders the packages. It sees a subpackage as one unit, so this checks files."""

import graphlib

import grimp


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("shosa", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # a circle raises CycleError
    assert order.index("shosa.motion.quat") < order.index("shosa.stage.stage")
