"""Who is let in, and what is given out."""

import io
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import sample_files as make
from PIL import Image

from lisd_cli.web.routes import application

CHANGES = ["/tag", "/field", "/waiting", "/undo"]


def pages_of(site):
    """Every address that can be read, with values that suit them all."""
    paths = [route.path for route in application(site.library).routes]
    values = {"file": site.home / "orchard.pdf", "q": "medlar", "and": "type:pdf"}
    readable = [path for path in paths if path not in [*CHANGES, "/static"]]
    return [*(site.url(path, **values) for path in readable), "/static/page.js"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_listens_only_on_loopback(site):
    tables = [table.read_text() for table in Path("/proc/net").glob("tcp*")]
    rows = [line.split() for table in tables for line in table.splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{site.port:04X}")]
    assert listening == [f"0100007F:{site.port:04X}"]


def test_the_token_becomes_a_cookie_and_leaves_the_address(site):
    reply = site.ask("GET", f"/search?q=wing&token={site.token}", Cookie=None)
    assert (reply.status, reply.headers["Location"]) == (303, f"{site.origin}/search?q=wing")
    cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
    assert cookie.startswith(f"lisd-{site.port}=") and site.token not in cookie
    assert site.ask("GET", "/", Cookie=cookie).status == 200 and len(site.token) > 40
    assert {"httponly", "samesite=strict"} <= {attribute.lower() for attribute in attributes}


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="acts as a second user")
def test_a_cookie_serves_only_the_user_who_got_it(site):
    def as_nobody(target, cookie):
        os.seteuid(65534)
        try:
            return site.ask("GET", target, Cookie=cookie)
        finally:
            os.seteuid(0)

    entry = f"/?token={site.token}"
    ours = site.ask("GET", entry, Cookie=None).headers["Set-Cookie"].partition(";")[0]
    assert as_nobody("/", ours).status == 403
    assert as_nobody(f"/?token={ours.partition('=')[2]}", None).status == 403
    theirs = as_nobody(entry, None).headers["Set-Cookie"].partition(";")[0]
    assert as_nobody("/", theirs).status == 200


@pytest.mark.parametrize("wrong", ["", "guess", "%C3%A9", "\xe9"])
def test_nothing_is_given_without_the_token(site, wrong):
    cookie = wrong and f"lisd-{site.port}={wrong}"
    for target in [*pages_of(site), "/missing", site.url("/", token=wrong)]:
        reply = site.ask("GET", target, Cookie=cookie)
        assert reply.status == 403 and "lisd serve" in reply.text
        assert "Set-Cookie" not in reply.headers
    form = site.form("letter.txt", verb="add", tag="intruder")
    assert {site.ask("POST", path, form, Cookie=cookie).status for path in CHANGES} == {403}
    assert not site.home.tags("letter.txt")


@pytest.mark.parametrize(
    "host", ["other.invalid", "localhost.other.invalid", "127.0.0.1@x.invalid"]
)
def test_another_host_is_refused(site, host):
    for target in ("/", f"/?token={site.token}"):
        reply = site.ask("GET", target, Host=f"{host}:{site.port}")
        assert reply.status == 403 and "Set-Cookie" not in reply.headers


def test_a_tunnel_may_have_another_port(site):
    entry = site.ask("GET", f"/?token={site.token}", Host="localhost:9000", Cookie=None)
    assert entry.headers["Location"] == "http://localhost:9000/"
    headers = {"Host": "localhost:9000", "Cookie": entry.headers["Set-Cookie"].partition(";")[0]}
    form = site.form("inbox.mbox", verb="add", tag="tunnel")
    assert site.ask("POST", "/tag", form, Origin="http://localhost:9000", **headers).status == 200
    assert site.library.count("tag:tunnel") == 2


@pytest.mark.parametrize("origin", [None, "null", "http://other.invalid", "http://127.0.0.1:1"])
def test_only_its_own_pages_change_anything(site, origin):
    form = site.form("letter.txt", verb="add", tag="intruder")
    assert {site.ask("POST", path, form, Origin=origin).status for path in CHANGES} == {403}
    assert not site.home.tags("letter.txt")
    assert site.ask("GET", "/", Origin=origin).status == (403 if origin else 200)


@pytest.mark.parametrize("source", ["same-site", "cross-site"])
def test_other_pages_read_nothing(site, source):
    assert {site.ask("GET", page, Sec_Fetch_Site=source).status for page in pages_of(site)} == {403}


def test_reading_changes_nothing_and_every_answer_has_the_policy(site):
    site.home.write("garden/new.txt", "tomato")  # which a careless reader would index
    version, form = site.library.version, site.form("letter.txt", verb="add", tag="by-get")
    replies = [site.ask("GET", page) for page in pages_of(site)]
    assert {reply.status for reply in replies} == {200, 303}
    refused = [site.ask("GET", f"{path}?{form}") for path in CHANGES]
    assert {reply.status for reply in refused} == {405}
    failed = [site.get("/missing"), site.get("/search", q="("), site.ask("GET", "/", Cookie=None)]
    assert site.library.version == version
    for reply in replies + refused + failed:
        policy = reply.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and not re.search(r"unsafe|\*|:", policy)
        assert reply.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("path", ["/document", "/image", "/original"])
def test_only_indexed_documents_are_served(site, path):
    home = site.home
    names = ["../outside.txt", ".hidden.txt", "garden", "inbox.mbox", "inbox.mbox#none", "a\0b"]
    for file in [*(home / name for name in names), home.store / "settings.toml", "", "\udcff"]:
        reply = site.get(path, file=file)
        assert reply.status == 404 and b"classified" not in reply.body
    assert site.get("/static/../guard.py").status == 404


def test_a_link_in_a_documents_place_is_not_followed(site):
    file, secret = site.home / "swapped.pdf", site.home.base / "secret.pdf"
    file.write_bytes(make.pdf(["harmless"]))
    secret.write_bytes(make.pdf(["classified"]))
    site.library.refresh([file])
    file.unlink()
    file.symlink_to(secret)
    for path in ("/original", "/image"):
        reply = site.get(path, file=file)
        assert reply.status == 400 and "links to another file" in reply.text


@pytest.mark.parametrize("name", ["page.html", "drawing.svg", "orchard.pdf"])
def test_a_documents_own_bytes_are_only_a_download(site, name):
    reply = site.get("/original", file=site.home / name)
    assert reply.body == (site.home / name).read_bytes()
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["Content-Disposition"] == f"attachment; filename*=UTF-8''{name}"
    assert "sandbox" in reply.headers["Content-Security-Policy"]
    assert site.get("/image", file=site.home / name).status == (200 if ".pdf" in name else 400)


def test_pages_are_drawn_outside_the_server(site):
    script = (
        "import sys; from lisd import Library\n"
        "with Library(sys.argv[1]) as library:\n"
        "    sys.stdout.buffer.write(library.page_images.draw(sys.argv[2], 2, width=306))\n"
        "assert not {'pypdfium2', 'PIL'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, site.home.store, site.home / "orchard.pdf"]
    drawn = subprocess.run(command, capture_output=True, check=True).stdout
    assert Image.open(io.BytesIO(drawn)).size == (306, 396)
    assert site.get("/image", file=site.home / "orchard.pdf", page=2, width=306).body == drawn


@pytest.mark.parametrize(
    ("path", "values", "cause"),
    [
        ("/search", {"q": "date:never"}, "date"),
        ("/search", {"sort": "colour"}, "no field colour"),
        ("/search", {"offset": "-1"}, "whole number"),
        ("/image", {"page": "9"}, "no page 9"),
        ("/image", {"width": "9" * 5000}, "whole number"),
    ],
)
def test_bad_values_are_explained(site, path, values, cause):
    reply = site.get(path, file=site.home / "orchard.pdf", **values)
    assert reply.status == 400 and cause in reply.text


def test_odd_queries_break_no_screen(site):
    for query in [
        " ",
        "()",
        "-()",
        "\udcff",
        "a\0b",
        "*",
        '"',
        "tag:",
        "wing " * 400,
        "-wing OR x",
    ]:
        for path in ("/", "/map", "/zoom", "/search", "/step", "/document", "/duplicates"):
            reply = site.get(path, q=query, typing=1, file=site.home / "orchard.pdf")
            assert reply.status in (200, 303, 400), (path, query)


def test_bad_forms_are_explained(site):
    assert "cannot be a tag" in site.post("/tag", "letter.txt", verb="add", tag=" ").text
    assert "the verb is" in site.post("/tag", "letter.txt", tag="x").text
    assert "select some documents" in site.ask("POST", "/tag", "verb=add&tag=x").text
    assert "query is empty" in site.ask("POST", "/tag", "verb=add&tag=x&query=").text
    assert "undone already" in site.ask("POST", "/undo", "change=1").text
    assert site.post("/tag", "../outside.txt", verb="add", tag="x").status == 404
    assert site.ask("POST", "/tag", Content_Length=str(10**9)).status == 413
    assert not site.library.count("tag:x")


def test_any_file_name_comes_back_as_it_went(site):
    name = os.fsdecode(b"caf\xe9 #1 & 100%25\r\n\x1b.txt")
    site.library.refresh([site.home.write(name, "An okapi.")])
    document = site.ask("GET", site.get("/search", q="okapi").links("/document")[0])
    assert site.ask("GET", document.links("/original")[0]).body == b"An okapi."
    (packed,) = set(re.findall(r'name="document" value="(.*?)"', document.text))
    site.post("/tag", name, document=packed, verb="add", tag="odd")
    assert site.home.tags(name) == {"odd"} and "\x1b" not in document.text


def test_an_empty_library_says_what_to_do_and_each_run_has_its_token(home, serving, site):
    with serving(home) as empty:
        for path in ("/", "/map", "/search", "/duplicates", "/status"):
            assert "lisd index" in empty.get(path).text
        assert "Nothing is tagged yet" in empty.get("/review").text
        assert empty.token != site.token


def test_a_taken_port_is_explained(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = home.run("serve", "--port", str(taken.getsockname()[1]), status=1)
    assert b"already in use" in done.stderr and not done.stdout


def test_the_web_view_is_loaded_only_to_serve():
    script = (
        "import sys; from lisd_cli.main import build_app; build_app()\n"
        "assert not {'starlette', 'uvicorn', 'jinja2', 'lisd_cli.web'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_root_with_a_query_is_the_page_of_its_hits(site):
    assert site.get("/", q="tomato").body == site.get("/search", q="tomato").body
    assert site.get("/", q="tomato").body != site.get("/map", q="tomato").body
