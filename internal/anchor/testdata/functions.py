"""Lists the functions and methods under a folder, one JSON object to a line, as Python's own parser sees them."""

import ast
import hashlib
import json
import pathlib
import sys


def without_layout(tree):
    """Drops what the tree still has of spelling: a string's u, and a docstring's indentation."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            node.value.value = "\n".join(filter(None, map(str.strip, node.value.value.splitlines())))
    return tree


def functions(body, outer=""):
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from functions(node.body, outer + node.name + ".")
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield outer + node.name, node


root = pathlib.Path(sys.argv[1])
for path in sorted(root.rglob("*.py")):
    for name, node in functions(without_layout(ast.parse(path.read_bytes())).body):
        start = min(part.lineno for part in [node, *node.decorator_list])
        tree = hashlib.sha256(ast.dump(node).encode()).hexdigest()
        place = {"path": path.relative_to(root).as_posix(), "start": start, "end": node.end_lineno}
        print(json.dumps({"place": place, "name": name, "tree": tree}))
