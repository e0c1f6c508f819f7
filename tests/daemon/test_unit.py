import os
import shutil
import subprocess
from pathlib import Path

import pytest

SHIPPED = Path(__file__).parents[2] / "systemd" / "lisd.service"


@pytest.fixture
def installed(home):
    home.store = home.base / 'my "100%" $HOME\nExecStartPre=x'
    environment = os.environ | {"XDG_CONFIG_HOME": str(home.base / "config")}
    home.run("service", "install", env=environment)
    unit = home.base / "config/systemd/user/lisd.service"
    yield unit
    home.run("service", "uninstall", env=environment)
    assert not unit.exists()


def test_the_stores_path_stays_one_word(installed):
    ours = set(installed.read_text().splitlines()) - set(SHIPPED.read_text().splitlines())
    (line,) = ours
    assert line.endswith(r'/my \x22100%%\x22 $$HOME\x0aExecStartPre=x" watch')


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_both_units(installed, tmp_path):
    for unit in (SHIPPED, installed):
        command = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", unit]
        environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0 and "lisd.service" not in done.stderr, done.stderr
