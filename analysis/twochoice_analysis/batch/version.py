"""Digests of the code, by which results are known to be up to date."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("twochoice", "numpy", "scipy", "pandas", "numba", "pingouin", "matplotlib", "seaborn")


def digest(*parts: bytes | str) -> str:
    """A short name for this content."""
    encoded = (ascii(part).encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"".join(hashlib.sha256(e).digest() for e in encoded)).hexdigest()[:24]


def file_digest(path: Path) -> str | None:
    """Of a file's bytes, or None if there is none to read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@cache
def source_digest() -> str:
    """Of this package's source: equal on any two machines that have the same twochoice."""
    files = Path(__file__).parents[1].rglob("*")
    source = (path for path in files if path.suffix in (".py", ".html", ".css"))
    return digest(*sorted(path.read_text("utf-8") for path in source))


@cache
def versions() -> dict[str, str]:
    """Of twochoice and the libraries behind its numbers and figures."""
    return {name: version(name) for name in LIBRARIES}


def code_digest() -> str:
    return digest(source_digest(), *versions().values())
