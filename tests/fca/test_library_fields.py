import pytest

from lisd import Library, fca
from lisd.model.errors import UsageError


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fields")
    (folder / "notes").mkdir()
    for i in range(12):
        status, owner = [("final", "Ann"), ("in review", "Bob"), ("final", "Cy")][i % 3]
        front = f"status: {status}\nowner: {owner}\nrating: {i}\ndue: 202{i % 3}-05-06"
        (folder / "notes" / f"{i}.md").write_text(f"---\n{front}\n---\nOil and wheat, part {i}.")
    library = Library(folder / "store")
    library.index(folder / "notes")
    return library


def test_each_value_is_an_attribute_named_by_its_query(library):
    context = library.context("", ["status", "rating", "due", "type", "rating:>8"])
    headings = {origin.heading for origin in context.origins.values()}
    assert headings == {"status", "rating", "due", "type"}
    for name in context.origins:
        assert len(context.extent([name])) == library.count(name) > 0
    with pytest.raises(UsageError, match="field 'colour'"):
        library.context("", ["colour"])


def test_rules_about_fields_come_first(library):
    context = library.context("", ["status", "owner"])
    rules = [str(rule).lower() for rule in fca.findings(context, about=["status"]).rules]
    assert 'owner:bob → status:"in review", 100% of 4' in rules
    first = fca.findings(context, 1).rules[0]
    assert context.origins.keys() & {*first.premise, *first.conclusion}
