import os
import subprocess
import sys

import pytest

from tests.support.samples import ROOT

# Reports the switch as it stands at the moment when onnxruntime is first looked for.
WATCH = """
import importlib, os, sys

class Watch:
    def find_spec(self, name, path=None, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
importlib.import_module(sys.argv[1])
"""
IMPORTERS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for package in ("bot", "workers", "models", "games", "benchmarks")
    for path in sorted((ROOT / package).rglob("*.py"))
    if "import onnxruntime" in path.read_text() or "from onnxruntime" in path.read_text()
]
assert IMPORTERS


@pytest.mark.parametrize("module", IMPORTERS)
def test_onnxruntime_is_imported_with_its_telemetry_off(module):
    env = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    command = [sys.executable, "-c", WATCH, module]
    done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout == "1\n"
