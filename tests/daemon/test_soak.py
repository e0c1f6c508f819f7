import subprocess
import sys
from pathlib import Path

SOAK = Path(__file__).parents[2] / "benchmarks" / "soak.py"


def test_random_kills_lose_nothing():
    done = subprocess.run([sys.executable, SOAK, "--kills", "10"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "none lost" in done.stdout
