"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(str(ROOT / page), False, globs={"store": tmp_path})
    assert result.attempted and not result.failed


def test_the_readme_shows_real_output(home):
    session = (ROOT / "README.md").read_text().partition("```console\n")[2].partition("```")[0]
    for command, shown in re.findall(r"(?ms)^\$ lisd (.*?)\n(.*?)(?=^\$ |\Z)", session):
        done = home.run(*command.split(), cwd=ROOT)
        assert (done.stdout + done.stderr).decode() == shown
    assert home.library.count()


@pytest.mark.kernel
def test_the_modules_under_test_are_the_intended_ones(request):
    from lisd.operations.inspection import COMPILED

    is_built = any(ROOT.glob("lisd/ingest/*.so"))
    assert COMPILED is (is_built and not request.config.getoption("--uncompiled"))


def test_links():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            linked = page.parent / target if target else page
            assert linked.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", linked.read_text().lower())
                anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
                assert anchor in anchors, (page.name, target, anchor)
