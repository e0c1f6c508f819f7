"""The main jobs, and the guards that depend on a browser, in Chromium."""

import io
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from homes import eventually
from PIL import Image, ImageChops
from playwright.sync_api import expect


def role(page, kind, name):
    return page.get_by_role(kind, name=name, exact=True)


def shows(page, site, query):
    """The box has that query, and the heading its count."""
    expect(page.locator("#query")).to_have_value(query)
    expect(page.locator("main h1")).to_contain_text(f"{site.library.count(query)} document")
    page.wait_for_load_state()


def visit(page, site, name, **values):
    page.goto(site.url("/document", file=site.home / name, **values))


def test_a_subject_is_opened_and_tagged_at_once_and_that_is_undone(page, site):
    assert "token" not in page.url and not page.evaluate("document.cookie")
    subject = site.library.map().subjects[0]
    early = site.library.paths(subject.query)[0]
    site.library.tags.add("whole", early)
    page.locator(".treemap.wide [data-item] strong").first.click()
    shows(page, site, subject.query)
    page.locator("#tag").fill("whole")
    role(page, "button", f"Tag all {subject.count}").click()
    expect(page.locator("#notices")).to_contain_text(f"Tagged {subject.count - 1} documents")
    assert site.library.count("tag:whole") == subject.count
    role(page, "button", "Undo").click()
    expect(page.locator("#notices")).to_contain_text("Undone")
    assert site.library.paths("tag:whole") == [early]
    site.library.tags.remove("whole", early)
    page.goto(site.url("/map", q=subject.query))
    role(page, "link", "Zoom out").click()
    shows(page, site, "")


def test_search_follows_the_typing_and_back_works(page, site):
    page.keyboard.type("lighth")
    expect(page.locator("main h1")).to_have_text("6 documents")
    expect(page.locator(".hits mark").first).to_have_text("lighthouse")
    page.keyboard.type("ouse date:x")
    expect(page.locator("#notices")).to_contain_text("date")
    page.locator("#query").fill("medlar")
    expect(page.locator(".hits .place")).to_have_text(["page 2"])
    page.wait_for_function("() => document.querySelector('.thumbnail img').naturalWidth")
    page.go_back()
    expect(page.locator(".treemap.wide")).to_be_visible()
    page.go_forward()
    shows(page, site, "medlar")
    page.reload()
    shows(page, site, "medlar")


def test_steps_are_taken_excluded_and_removed(page, site):
    page.goto("/search")
    page.locator("#ways a[title='in:garden']").click()
    shows(page, site, "in:garden")
    role(page, "link", "Exclude garden").last.click()
    shows(page, site, "in:garden -tag:garden")
    role(page, "link", "Turn -tag:garden into its opposite").click()
    shows(page, site, "in:garden tag:garden")
    role(page, "link", "Remove in:garden").click()
    shows(page, site, "tag:garden")
    page.go_back()
    shows(page, site, "in:garden tag:garden")
    page.goto("/search?q=lighthouse")
    role(page, "group", "Dates: histogram").locator("a").first.click()
    shows(page, site, "lighthouse date:2020-05")


def test_hits_are_sorted_and_paged(page, site):
    page.goto("/search?q=type:txt")
    titles = [
        h.title for h in site.library.query("type:txt", sort="title", limit=40, fold=True).documents
    ]
    page.get_by_label("Order").select_option("title")
    expect(page.locator(".hits h2")).to_have_text(titles[:20])
    role(page, "link", "Next").click()
    expect(page.locator(".hits h2")).to_have_text(titles[20:])


def test_a_click_moves_in_the_lattice(page, site):
    below = site.library.surroundings("tomato").below[0]
    page.goto("/search?q=tomato")
    expect(page.locator(".lattice [aria-current]")).to_contain_text("tomato")
    page.locator(f".lattice a[title='{below.query}']").click()
    shows(page, site, below.query)
    expect(page.locator(".lattice [aria-current] small")).to_have_text(str(below.count))


def test_a_pdf_opens_at_its_marked_match(page, site):
    page.keyboard.type("medlar\n")
    expect(role(page, "link", "The orchard")).to_be_focused()
    page.keyboard.press("Enter")
    sheet = role(page, "img", "Page 2 of The orchard")
    expect(sheet).to_be_visible()
    page.wait_for_load_state()
    red, _, blue = Image.open(io.BytesIO(sheet.screenshot())).convert("RGB").split()
    assert ImageChops.subtract(red, blue).getextrema()[1] > 100  # yellow
    page.keyboard.press("n")
    expect(role(page, "img", "Page 3 of The orchard")).to_be_visible()
    page.wait_for_load_state()
    page.locator("#page").fill("1")
    page.keyboard.press("Enter")
    expect(role(page, "img", "Page 1 of The orchard")).to_be_visible()


def test_a_mail_stands_in_its_thread(page, site):
    visit(page, site, "inbox.mbox#1@example.org", q="slate")
    expect(page.locator(".thread [aria-current] mark")).to_have_text("Slate")
    page.locator(".thread a").click()
    expect(page.locator(".thread li").last).to_have_attribute("aria-current", "true")
    page.get_by_role("link", name="bo@example.org").last.click()
    expect(page.locator("main h1")).to_have_text("2 documents")


def test_tags_and_fields_are_edited(page, site):
    visit(page, site, "books/1.md")
    page.keyboard.type("tto read\n")
    expect(role(page, "link", "to read")).to_be_visible()
    assert site.home.tags("books/1.md") == {"to read"}
    role(page, "button", "Remove the tag to read").click()
    expect(role(page, "link", "to read")).to_have_count(0)
    role(page, "button", "Edit rating").click()
    page.locator("#value").fill("9")
    page.keyboard.press("Enter")
    expect(role(page, "link", "9")).to_be_visible()
    assert site.home.hits("rating:9") == {"books/1.md"}
    role(page, "button", "Take your rating back").click()
    expect(role(page, "link", "9")).to_have_count(0)
    assert not site.library.count("rating:9") and not site.home.tags("books/1.md")


def test_a_suggestions_evidence_leads_to_its_query(page, site):
    visit(page, site, site.library.paths("in:garden is:untagged")[0])
    evidence = page.locator(".suggestions .evidence").first
    documents = re.search(r"of the (\d+)", evidence.inner_text())[1]
    evidence.click()
    expect(page.locator("main h1")).to_have_text(f"{documents} documents")


def test_review_by_keyboard_and_in_bulk(page, site):
    library = site.library
    proposed = [proposal.address for proposal in library.review.backlog().tags["garden"]]
    rows = page.locator(".proposals li")
    role(page, "link", "Review").click()
    page.locator(".review nav a", has_text="garden").click()
    expect(rows).to_have_count(len(proposed))
    page.wait_for_load_state()
    page.keyboard.type("jara")  # in a burst, each on the row that has moved up
    expect(rows).to_have_count(len(proposed) - 3)
    assert [library.show(file).tags for file in proposed[:3]] == [("garden",), (), ("garden",)]
    page.keyboard.type("uuu")
    expect(rows).to_have_count(len(proposed))
    assert library.count("tag:garden") == 5
    page.keyboard.type("XxA")
    expect(rows).to_have_count(1)
    assert library.count("tag:garden") == 5 + len(proposed) - 1


def test_copies_are_folded_and_listed(page, site):
    page.goto("/search?q=quince")
    role(page, "link", "+1 copy").click()
    expect(page.locator("main h2")).to_have_text(["2 identical copies"])
    page.get_by_role("link", name="letter.txt").last.click()
    expect(page.locator("#about .versions")).to_contain_text("letter copy.txt")


def test_status_notices_a_change_and_attaches_waiting_tags(page, site):
    page.goto("/status")
    expect(page.locator(".lines")).to_contain_text("broken.pdf: damaged")
    file = site.home.write("gone.txt", "A walrus.")
    site.library.tags.add("orphan", file)
    file.unlink()
    site.library.refresh([file])
    expect(page.locator(".waiting")).to_contain_text("orphan")
    page.get_by_text("Attach elsewhere").click()
    page.get_by_label("full path").fill(str(site.home / "books/5.md"))
    page.keyboard.press("Enter")
    expect(page.locator(".waiting")).to_have_count(0)
    assert site.home.tags("books/5.md") == {"orphan"}


def test_a_change_takes_nothing_from_under_the_users_hands(page, site):
    visit(page, site, "books/2.md")
    page.keyboard.type("thalf")
    site.library.tags.add("elsewhere", site.home / "books/2.md")
    expect(page.locator("#changed")).to_be_visible()
    expect(page.locator("#tag")).to_have_value("half")
    page.locator("#changed").click()
    expect(role(page, "link", "elsewhere")).to_be_visible()


def test_users_text_stays_text_and_every_screen_fits_a_phone(page, site):
    hostile = site.home / "<i onclick=x>.txt"
    markup = site.library.show(hostile).fields["note"][0]
    documents = [hostile, site.home / "page.html", site.home / "drawing.svg"]
    screens = ["/", "/search", "/review", "/duplicates", "/status", "/search?q=zebra"]
    screens += [site.url(path, q=markup) for path in ("/", "/map")]
    screens += [site.url("/document", file=file, q="zebra") for file in documents]
    page.set_viewport_size({"width": 360, "height": 700})
    for screen in screens:
        page.goto(screen)
        assert not page.locator("body script, [onerror], [onclick], [onload], [style]").count()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), screen
        unlabelled = "main :is(input, select):not([type=hidden], [aria-label], label *)"
        assert not page.locator(unlabelled).count(), screen
    visit(page, site, hostile)
    for place in ("main h1", ".text", ".fields"):
        expect(page.locator(place)).to_contain_text(markup)
    with page.expect_download() as download:
        role(page, "link", "Download").click()
    assert download.value.path().read_bytes() == hostile.read_bytes()


def test_the_policy_stops_a_script_that_got_in(page, site):
    other = page.context.new_page()
    other.goto("/")
    other.evaluate("""() => {
        document.addEventListener("securitypolicyviolation", () => document.title = "stopped");
        document.body.insertAdjacentHTML("beforeend", "<img src=x onerror='window.ran=1'>");
    }""")
    expect(other).to_have_title("stopped")
    assert not other.evaluate("window.ran")


def test_it_works_without_javascript_but_not_without_the_token(browser, site):
    with browser.new_context(base_url=site.origin, java_script_enabled=False) as context:
        page = context.new_page()
        assert page.goto("/search?q=quince").status == 403
        page.goto(site.address)
        page.locator("#query").fill("mousetrap")
        page.keyboard.press("Enter")
        page.locator("#tag").fill("plain")
        page.keyboard.press("Enter")
        role(page, "link", "Go back").click()
        expect(page.locator(".hits .tag")).to_have_text("plain")


@pytest.fixture
def neighbour(site):
    """A page on another port, to which the browser's SameSite rule makes no difference."""
    image = site.origin + site.url("/image", file=site.home / "orchard.pdf")
    markup = f"""<img src="{image}"><iframe src="{site.origin}/search"></iframe>
        <a href="{site.origin}/search">link</a>
        <form method="post" action="{site.origin}/tag"><input name="verb" value="add">
        <input name="query" value="()"><input name="tag" value="forged"><button>send</button>"""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(markup.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_another_page_can_neither_read_nor_tag(page, site, neighbour):
    other = page.context.new_page()
    other.goto(neighbour)
    assert not other.evaluate("document.images[0].naturalWidth")
    assert not eventually(lambda: other.frames[1:])[0].locator(".hits").count()
    other.get_by_role("button").click()
    expect(other.locator("body")).to_contain_text("only from its own pages")
    assert not site.library.count("tag:forged")
    other.goto(neighbour)
    other.get_by_role("link").click()
    role(other, "link", "go on to your library").click()
    expect(other.locator(".treemap.wide")).to_be_visible()
