"""Files and folders that the user may not read."""

import json
import os
import shutil
import subprocess

import pytest
from homes import LISD

IS_ROOT = os.geteuid() == 0
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if IS_ROOT else []

pytestmark = pytest.mark.skipif(
    IS_ROOT and not shutil.which("setpriv"), reason="root reads everything"
)


def run(home, *arguments):
    command = [*UNPRIVILEGED, *LISD, "--store", home.store, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=100).stdout


def test_the_reason_is_the_permission(home):
    paths = [home.write("a.txt", "violin"), home.write("sub/b.txt", "trumpet")]
    home.index()
    for locked in (home / "a.txt", home / "sub"):
        locked.chmod(0)
    run(home, "index")
    reasons = [json.loads(run(home, "show", path, "--json"))["reason"] for path in paths]
    (home / "sub").chmod(0o700)
    assert reasons == [
        "permission denied",
        f"{home / 'sub'}: cannot list this folder: permission denied",
    ]


@pytest.mark.skipif(not IS_ROOT, reason="only root can gain rights")
def test_a_file_is_read_once_the_user_has_gained_the_right(home):
    home.write("a.txt", "violin").chmod(0)
    run(home, "index", home.folder)
    assert (home.hits(), home.hits("violin")) == ({"a.txt"}, set())
    home.index()
    assert home.hits("violin") == {"a.txt"}


def test_an_unreadable_folder_can_be_forgotten(home):
    home.write("a.txt", "violin")
    home.index()
    home.folder.chmod(0)
    run(home, "forget", home.folder)
    home.folder.chmod(0o700)
    assert home.hits() == set()


def test_unreadable_ignore_rules_are_reported(home):
    home.write("sub/a.txt", "violin")
    rules = home.write("sub/.lisdignore", "")
    rules.chmod(0)
    run(home, "index", home.folder)
    assert [problem.path for problem in home.library.status().skipped] == [str(rules)]
    rules.chmod(0o600)
    home.index()
    assert (home.hits(), home.library.status().skipped) == ({"sub/a.txt"}, ())
