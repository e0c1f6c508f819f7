import os
import random
import subprocess
import sys
import threading

from homes import prose

from lisd import Library

FOLDERS = {"aa": 4, "bb": 3, "cc": 2}


def underlined(user):
    return [s.text for row in user.rows() for s in row if s.style and s.style.underline]


def is_under_cursor(user, text):
    return any(text in s.text and s.style.reverse for row in user.rows() for s in row)


def test_typing_shows_hits_ways_and_highlighted_words(add, browse):
    async def scenario(user):
        await user.sees("5 documents", "Open", "Tag", "Keys", "Quit")
        user.press("'flut'")
        await user.sees("Showing flut*", "2 documents")
        user.press("'ter wing'")
        await user.sees("1 document", "The wing fluttered in the tunnel", "Broader")
        words = ["Wing", "flutter", "wing", "fluttered", "Flutter", "wings"]
        await user.until(lambda: underlined(user) == words)
        user.press("f1")
        await user.sees("Next match in the preview")

    add()
    browse(scenario)


def test_stepping_in_up_and_back_by_key(add, browse):
    async def scenario(user):
        await user.sees("3 documents")
        first = user.app.answer.refinements[0]
        user.press("enter", "down", "left", "enter")
        await user.is_at(f"wing {first.add}")
        assert user.app.answer.count == first.count
        above = user.app.answer.broader[0].query
        user.press("u")
        await user.is_at(above)
        user.press("b")
        await user.is_at(f"wing {first.add}")
        user.press("b")
        await user.is_at("wing")
        titles = [hit.title for hit in user.app.answer.documents]
        assert [is_under_cursor(user, title) for title in titles] == [False, True, False]
        assert is_under_cursor(user, first.add)
        user.press("/", "ctrl+u", "'quota'")  # in a list, q would quit and o would open
        await user.is_at("quota")
        user.press("escape")
        await user.is_at("wing")

    add()
    browse(scenario, "wing")


def test_stepping_in_up_and_back_by_mouse(add, browse):
    async def scenario(user):
        await user.click("in:farm")
        await user.is_at("(wing OR wheat) in:farm")
        await user.sees("2 documents")
        above = user.app.answer.broader[0].query
        await user.click("u Up")
        await user.is_at(above)
        await user.click("Back")
        await user.is_at("(wing OR wheat) in:farm")
        await user.click("Hen care")
        await user.sees("Clip one wing")

    add()
    browse(scenario, "wing OR wheat")


def test_no_hits_is_no_dead_end(add, browse):
    async def scenario(user):
        await user.sees("Fails on fluter", "Respelt", "1 flutter wing", "Parts that", "3 wing")
        user.press("enter", "enter")
        await user.is_at("flutter wing")

    add()
    browse(scenario, "fluter wing")


def test_a_half_typed_query_keeps_the_last_result(add, browse):
    async def scenario(user):
        await user.sees("3 documents")
        user.press("' (lift'")
        await user.sees("this ( is never closed (column 6)", "3 documents", "Hen care")
        user.press("')'")
        await user.sees("1 document")
        assert "never closed" not in user.screen()

    add()
    browse(scenario, "wing")


def test_an_empty_store_says_what_to_run_and_documents_arrive(add, browse, library, folder):
    async def scenario(user):
        await user.sees("Run `lisd index FOLDER`")
        user.press("enter", "enter", "u", "b", "o", "t", "n", "/", "'()'")
        await user.is_at("()")
        add()
        await user.sees("5 documents", "Wheat harvest")
        assert "lisd index" not in user.screen()
        await user.click("Wheat harvest  wheat.txt")
        await user.sees("was late")
        (folder / "new.txt").write_text("Fresh news\n\nJust in.")
        program = f"import lisd; lisd.Library({str(library.path)!r}).index()"
        subprocess.run([sys.executable, "-c", program], check=True)
        await user.sees("+6 6 documents", "Fresh news")
        assert is_under_cursor(user, "Wheat harvest")

    browse(scenario)


def test_every_hit_can_be_reached(add, browse):
    async def scenario(user):
        await user.sees("60 documents")
        user.press("down", *["down"] * 70)
        await user.until(lambda: user.app.query_one("#hits").option_count == 60)
        user.press("end")
        await user.sees(f"Text of {user.app.answer.documents[-1].title.lower()}.")

    add({f"{n}.txt": f"Note {n}\n\nText of note {n}." for n in range(60)})
    browse(scenario)


def test_the_preview_of_a_book_opens_at_the_match(add, browse):
    async def scenario(user):
        await user.sees("first needle")
        user.press("ctrl+n")
        await user.sees("second needle")
        assert "first needle" not in user.screen()

    hay = "Some hay lies in a very large barn.\n"
    add({"book.txt": f"{hay * 6000}first needle\n{hay * 50}second needle\n{hay * 6000}"})
    browse(scenario, "needle")


def test_a_slow_query_holds_nothing_up(add, browse, monkeypatch):
    release, finished, query = threading.Event(), threading.Event(), Library.query

    def slow(library, text, **options):
        if text == "wing":
            release.wait(60)
            finished.set()
        return query(library, text, **options)

    async def scenario(user):
        await user.sees("Searching…")
        user.press("' lift'")
        await user.is_at("wing lift")
        assert not finished.is_set()
        release.set()
        await user.until(finished.is_set)
        await user.pilot.pause()
        assert user.app.answer.query == "wing lift"

    add()
    monkeypatch.setattr(Library, "query", slow)
    browse(scenario, "wing")


def test_a_step_down_a_taxonomy_replaces_the_step_before(add, library, folder):
    add()
    library.tags.add("bird/hen", folder / "farm/hen.txt")
    assert library.narrowed("tag:bird wing", "tag:bird/hen") == "wing tag:bird/hen"
    library.tags.add("bird-like", folder / "aero/wing.txt")
    assert library.narrowed("tag:bird", "tag:bird-like") == "tag:bird tag:bird-like"
    assert library.narrowed("", "in:farm") == "in:farm"


def test_no_color_leaves_the_terminals_own_colours(add, browse, monkeypatch):
    async def scenario(user):
        await user.sees("The wheat harvest")
        styles = [segment.style for row in user.rows() for segment in row if segment.style]
        assert all(c.is_default for s in styles for c in (s.color, s.bgcolor) if c)
        assert underlined(user) == ["Wheat", "wheat"]

    add()
    monkeypatch.setenv("NO_COLOR", "1")
    browse(scenario, "wheat")


def test_without_a_terminal_it_refuses_and_loads_no_textual(library):
    program = "import sys, atexit; atexit.register(lambda: print('textual' in sys.modules));"
    program += "from lisd_cli.main import main; main()"
    command = [sys.executable, "-c", program, "--store", library.path, "browse", "wing", "-lift"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "False\n")
    assert "needs a terminal" in done.stderr


def test_steps_can_be_negated_and_joined(add, browse):
    add({f"{folder}/{n}.txt": "wing" for folder, count in FOLDERS.items() for n in range(count)})

    async def scenario(user):
        await user.sees("in:aa", "in:bb")
        user.press("tab", "minus")
        await user.is_at("-in:aa")
        user.press("b")
        await user.sees("9 documents")
        user.press("space", "down")
        await user.sees("OR in:aa")
        user.press("enter")
        await user.is_at("in:aa OR in:bb")
        await user.sees("7 documents")

    browse(scenario)


def test_more_steps_and_another_order(add, browse):
    add({f"f{n}/{n}.md": f"---\nrank: {20 - n}\n---\nwing {n}" for n in range(12)})

    def order(user):
        return [int(os.path.basename(hit.path)[:-3]) for hit in user.app.answer.documents]

    def folders(user):
        return sum(step.kind == "folder" for step in user.app.answer.refinements)

    async def scenario(user):
        await user.until(lambda: folders(user) == 10)
        user.press("tab", "plus")
        await user.until(lambda: folders(user) == 12)
        user.press("s")
        await user.click("rank  ", times=2)
        await user.until(lambda: order(user) == list(range(11, -1, -1)))
        user.press("r")
        await user.sees("By rank", "Reversed")
        assert order(user) == list(range(12))

    browse(scenario)


def test_a_whole_subject_is_tagged_with_one_key(add, browse, library):
    source = random.Random(0)
    add({f"{number}.txt": prose(source) for number in range(60)})
    first = library.query().refinements[0]

    async def scenario(user):
        await user.sees("Subjects")
        user.press("tab", "t")
        await user.sees(f"Tag the {first.count} documents of {first.add}")
        user.press("'mine'", "enter")
        await user.sees(f"Tagged {first.count} documents mine")

    browse(scenario)
    assert set(library.paths("tag:mine")) == set(library.paths(first.add))
