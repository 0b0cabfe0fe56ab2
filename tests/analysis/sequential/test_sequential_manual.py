import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[3] / "docs" / "sequential-model.md"


def test_the_example_runs(twochoice, tmp_path, monkeypatch):
    code = dict(re.findall(r"^```(\w+)\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.M | re.S))
    monkeypatch.chdir(tmp_path)
    twochoice(*shlex.split(code["sh"])[1:])
    names = {}
    exec(code["python"], names)
    assert names["fit"].converged
    assert len(names["fit"].states) == 1800
