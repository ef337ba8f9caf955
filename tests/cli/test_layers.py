"""The rules of docs/architecture.md that a compiler does not enforce."""

import re
from collections import Counter

from harness import ROOT

LAYERS = ["core", "image", "scene", "asset", "gl", "render", "batch", "regress", "cli"]
SOURCES = [(layer, path, path.read_text()) for layer in LAYERS for path in (ROOT / "src" / layer).rglob("*") if path.suffix in (".h", ".cpp")]


def test_includes_point_one_way():
    for layer, path, text in SOURCES:
        for included in re.findall(r'#include "(\w+)/', text):
            assert LAYERS.index(included) <= LAYERS.index(layer), path
        assert layer in ("gl", "render") or not re.search("#include <(glad|EGL)/", text), path


def test_no_two_headers_define_one_type():
    # The linker would merge the two without a word.
    names = Counter((re.search(r"namespace ([\w:]+)", text)[1], name) for _, path, text in SOURCES if path.suffix == ".h"
                    for name in re.findall(r"(?m)^(?:struct|class|enum class) (\w+) [{:]", text))
    assert [name for name, count in names.items() if count > 1] == []
