"""Data flows one way, and commands start without their heavy libraries."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def importers(package, *names):
    """The files under `package` that import any of these top-level modules."""
    found = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module] if isinstance(node, ast.ImportFrom) else []
            if any(module.split(".")[0] in names for module in modules):
                found.add(path)
    return found


def test_the_analysis_knows_nothing_of_the_lab():
    assert not importers("analysis", "psychopy", "twochoice_lab")


def test_only_the_booth_imports_psychopy():
    assert {path.parent.name for path in importers("experiments", "psychopy")} == {"booth"}


def test_plan_needs_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "twochoice_lab", "plan", "motion"]
    done = subprocess.run([*command, "--participant", "1"], capture_output=True, text=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "pydantic" in loaded
    assert not loaded & {"pandas", "numba", "scipy", "matplotlib", "psychopy"}


def test_fits_do_not_wait_for_matplotlib():
    code = "import sys, twochoice_analysis.batch.pipeline; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numba" in loaded
    assert "matplotlib" not in loaded
