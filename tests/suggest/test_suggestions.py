"""What is suggested, and what is not."""

import os
import shutil
from random import Random

import pytest
from homes import EXAMPLES, prose

from lisd.model.errors import LisdError, NotIndexedError, UsageError
from lisd.suggest.advise import Wanted


def test_a_file_anywhere_and_its_text_get_the_same_and_asking_changes_nothing(notes):
    outside = notes.outside("money")
    version = notes.library.version
    (advice,) = notes.library.suggestions.for_file(outside)
    assert [s.attribute for s in advice.suggestions][:2] == ["tag:money", "in:money"]
    for text in (outside.read_text(), outside.read_text().encode("utf-16")):
        assert notes.library.suggestions.for_text(text).suggestions == advice.suggestions
    assert notes.library.version == version


def test_a_tag_is_learnt_the_moment_it_is_given(notes):
    examples = [notes.write(f"{number}.txt", "music") for number in range(3)]
    notes.home.index()
    assert notes.values(notes.outside("music")) == []
    notes.library.tags.add("Band Practice", *examples)
    assert notes.ask(notes.outside("music"))[0].attribute == 'tag:"Band Practice"'


def test_an_unfamiliar_document_gets_nothing_unless_the_ranking_is_asked_for(notes):
    file = notes.home.write("../x.txt", "Quasars and nebulae drift past a comet, far from any wing")
    assert notes.library.suggestions.for_file(file)[0].suggestions == ()
    assert all(0 <= s.score < 0.5 for s in notes.ask(file, min_score=0))
    assert notes.values(file, min_score=0)


@pytest.mark.parametrize("text", ["", "the of and", "12 34"])
def test_a_text_without_terms_gets_nothing(notes, text):
    assert notes.library.suggestions.for_text(text, Wanted(min_score=0)).suggestions == ()


@pytest.mark.parametrize("strict", [False, True])
def test_an_empty_library_suggests_nothing(home, strict):
    wanted = Wanted(min_score=0, strict=strict)
    assert home.library.suggestions.for_text("wing flutter", wanted).suggestions == ()


def test_untagged_documents_are_no_evidence_against_a_tag(notes):
    file = notes.outside("garden")
    (before,) = notes.ask(file)
    for number in range(150):
        notes.write(f"{number}.txt", "garden")
    notes.home.index()
    (after,) = notes.ask(file)
    assert after.score == pytest.approx(before.score, abs=0.03)
    assert after.evidence[0].documents <= 24
    (folder,) = notes.ask(file, "folder")
    assert (folder.value, folder.evidence[0].among) == ("garden", "filed")
    assert folder.evidence[0].documents == notes.library.count(folder.evidence[0].query) <= 24


def test_a_single_tag_goes_only_to_documents_like_its_own(home):
    home.fill(40)
    home.index()
    home.library.tags.add("notes", query="in:music")
    for subject, expected in (("music", ["notes"]), ("kitchen", [])):
        advice = home.library.suggestions.for_text(prose(Random(0), subject), Wanted(("tag",)))
        assert [suggestion.value for suggestion in advice.suggestions] == expected


def test_a_large_library_is_sampled_without_losing_a_rare_tag(home):
    home.fill(400)
    rare = [home.write(f"rare{n}.txt", f"quasar nebula comet pulsar {n}") for n in range(3)]
    home.index()
    home.library.tags.add("common", query="-quasar")
    home.library.tags.add("stars", *rare)
    advice = home.library.suggestions.for_text("a comet, a quasar and a nebula", Wanted(("tag",)))
    assert [suggestion.value for suggestion in advice.suggestions] == ["stars"]


def test_own_and_entailed_tags_are_not_suggested(notes):
    notes.library.tags.rename("money", "finance/tax")
    notes.library.tags.imply("finance", "paperwork")
    file = notes.write("new.txt", "money")
    assert notes.values(file) == ["finance/tax"]
    scores = {suggestion.value: suggestion.score for suggestion in notes.ask(file, min_score=0)}
    assert scores["finance/tax"] <= scores["finance"] <= scores["paperwork"]
    notes.library.tags.add("FINANCE/tax", file)
    assert not {"finance/tax", "finance", "paperwork"} & set(notes.values(file, min_score=0))


def test_tags_in_an_outside_files_front_matter_are_its_own(notes):
    text = "---\ntags: [Money]\n---\n" + prose(Random(0), "money")
    assert notes.values(notes.home.write("../a.md", text)) == []


def test_a_rejection_is_remembered_also_after_an_edit(notes):
    file = notes.write("new.txt", "flight")
    notes.library.tags.rename("flight", "air/flight")
    notes.library.tags.reject("air", file)
    for _ in range(2):
        assert not {"air", "air/flight"} & set(notes.values(file, min_score=0))
        file.write_text(file.read_text() + " glider")
    assert notes.values(notes.outside("flight")) == ["air/flight"]


def test_a_manual_tag_is_never_suggested_and_is_no_evidence_against_others(notes):
    file = notes.outside("garden")
    (before,) = notes.ask(file)
    notes.library.tags.add("todo/soon", *(notes.write(f"{n}.txt", "garden") for n in range(30)))
    assert "todo/soon" in notes.values(file, min_score=0)
    notes.library.tags.set_manual("ToDo")
    for options in ({"min_score": 0}, {"strict": True}):
        assert not any(value.startswith("todo") for value in notes.values(file, **options))
    assert notes.ask(file)[0].score == pytest.approx(before.score, abs=0.03)


def test_a_document_is_never_its_own_evidence_even_when_edited(notes):
    file = notes.home.write("sky/a.txt", "quasar nebula comet pulsar")
    notes.library.tags.add("stars", file)
    assert notes.library.suggestions.for_file(file, Wanted(min_score=0))[0].suggestions == ()
    file.write_text("quasar nebula comet")
    assert notes.library.suggestions.for_file(file, Wanted(min_score=0))[0].suggestions == ()
    file.write_text(prose(Random(0), "money"))
    assert notes.values(file) == ["money"]


def test_the_deepest_likely_folder_is_suggested_but_never_the_documents_own(notes):
    for number in range(8):
        notes.write(f"hobbies/music/{number}.txt", "music")
        notes.write(f"hobbies/food/{number}.txt", "kitchen")
    waiting = [notes.write(f"Inbox/{number}.txt", "music") for number in range(20)]
    notes.home.index()
    (folder,) = notes.ask(waiting[0], "folder")
    assert folder.value == "hobbies/music"
    assert folder.evidence[0].query.endswith(" -in:Inbox")
    assert notes.values(notes.home / "hobbies/music/0.txt", "folder") == []


def test_with_several_indexed_folders_each_is_a_place_to_file(notes):
    for number in range(8):
        notes.write(f"../scores/{number}.txt", "music")
    notes.home.index(notes.home.base / "scores")
    assert notes.values(notes.outside("music"), "folder") == ["scores"]


def test_a_topic_is_one_that_the_document_does_not_mention(notes):
    for number, extra in enumerate(["bay", "reef", "cove", "gale", "tide", "fog"]):
        notes.home.write(f"{number}.txt", f"sailing mast keel anchor harbour {extra}")
    notes.home.index()
    file = notes.home.write("../boat.txt", "masts, keels, anchors and a harbour")
    assert notes.values(file, "topic") == ["sailing"]


@pytest.mark.parametrize("indexed", [False, True])
def test_each_message_of_a_mailbox_is_judged(notes, indexed):
    messages = [
        f"From a Mon Jan  1 00:00:00 2024\nFrom: a@b\nMessage-ID: <{s}>\n\n{prose(Random(0), s)}\n"
        for s in ("garden", "money")
    ]
    mailbox = notes.home.write("mail.mbox", "\n".join(messages))
    if indexed:
        notes.home.index()
    found = notes.library.suggestions.for_file(mailbox, Wanted(("tag",)))
    assert [(a.part, a.suggestions[0].value) for a in found] == [("garden",) * 2, ("money",) * 2]
    assert notes.library.suggestions.apply(found) == 2
    assert notes.library.show(f"{mailbox}#money").tags == ("money",)


def test_the_backlog_comes_most_confident_first_and_can_be_accepted(notes):
    for number, subject in enumerate(["garden", "music", "money", "flight", "money"]):
        notes.write(f"{subject}{number}.txt", subject)
    notes.home.index()
    backlog = notes.library.suggestions.untagged()
    scores = [advice.suggestions[0].score for advice in backlog]
    assert scores == sorted(scores, reverse=True)
    assert all(os.path.basename(a.path).startswith(a.suggestions[0].value) for a in backlog)
    assert notes.library.suggestions.apply(backlog) == 4
    assert notes.home.hits("is:untagged") == {"music1.txt"}


def test_nothing_is_applied_if_one_file_is_outside_the_library(notes):
    files = notes.write("new.txt", "money"), notes.outside("money")
    found = [advice for file in files for advice in notes.library.suggestions.for_file(file)]
    with pytest.raises(NotIndexedError, match=r"money\.txt"):
        notes.library.suggestions.apply(found)
    assert notes.library.count("tag:money") == 8


def test_automatic_tags_need_a_threshold_are_no_evidence_and_can_be_undone(notes):
    for number in range(5):
        notes.write(f"{number}.txt", "money")
    notes.home.index()
    file = notes.outside("money")
    before = notes.ask(file, min_score=0)
    assert notes.library.suggestions.tag_automatically(notes.library.paths()) == 0
    assert notes.automate(1) == 0
    assert notes.automate() == 5
    assert notes.library.count("is:automatic tag:money is:untagged") == 5
    assert notes.ask(file, min_score=0) == before
    assert notes.automate() == 0
    notes.library.tags.remove("money", notes.home / "0.txt")
    notes.library.tags.undo_automatic()
    assert notes.library.count("tag:money") == 8
    assert notes.automate() == 4


def test_the_example_notes_get_sensible_tags_and_folders(home):
    shutil.copytree(EXAMPLES, home.folder, dirs_exist_ok=True)
    home.index()
    expected = {
        "garden/plum-tree.md": "tag:garden/fruit",
        "kitchen/rye-experiment.txt": "tag:cooking/baking",
        "money/papers-for-2024.txt": "tag:finance/tax",
        "house/under-the-sink.txt": "tag:repair/plumbing",
    }
    found = {os.path.relpath(a.path, home.folder): a for a in home.library.suggestions.untagged()}
    for name, attribute in expected.items():
        assert [suggestion.attribute for suggestion in found[name].suggestions] == [attribute]
    text = "Knead the flour and water into a dough, and bake the loaf in a hot oven."
    advice = home.library.suggestions.for_text(text, Wanted(("folder",)))
    assert [suggestion.attribute for suggestion in advice.suggestions] == ["in:kitchen"]


@pytest.mark.parametrize("name", ["missing.txt", ".", "a\0b"])
def test_an_unreadable_file_is_a_clear_error(home, name):
    with pytest.raises(LisdError, match="cannot read"):
        home.library.suggestions.for_file(home / name)


@pytest.mark.parametrize(
    "options", [{"kinds": ("tags",)}, {"min_score": 80}, {"min_score": float("nan")}, {"limit": -1}]
)
def test_senseless_options_are_refused(options):
    with pytest.raises(UsageError):
        Wanted(**options)


def test_examples_that_are_near_copies_still_teach(home):
    for number in range(10):
        home.write(f"grain/{number}.txt", f"wheat tonnes harvest export {number}")
        home.write(f"oil/{number}.txt", f"crude barrel opec {number}")
    home.index()
    ask = home.library.suggestions.for_text
    for text in ("wheat tonnes harvest export 77", "Farmers expect a wheat harvest of many tonnes"):
        assert [s.value for s in ask(text, Wanted(("folder",))).suggestions] == ["grain"]


def test_a_copy_of_the_only_tagged_document_gets_its_tag(home):
    file = home.write("a.txt", "Wheat harvest rose as farmers sold tonnes of grain.")
    home.index()
    home.library.tags.add("grain", file)
    advice = home.library.suggestions.for_text(file.read_text(), Wanted(("tag",)))
    assert [suggestion.value for suggestion in advice.suggestions] == ["grain"]
