"""Run every benchmark in turn, each beside its peers. Allow an hour, on an idle machine."""

import argparse
import subprocess
import sys
from pathlib import Path

from harness import DATA

HERE = Path(__file__).parent
ALL = [  # basis.py, ocr.py and passages.py need more than the corpora
    *("lattice", "mining", "indexing", "search", "navigation", "descriptions", "subjects"),
    *("suggestions", "stems", "readers", "watching", "strain", "web", "scale", "features"),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(ALL))
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of public corpora")
    options = parser.parse_args()
    failed = []
    for name in options.names or ALL:
        print(f"\n######## {name}", flush=True)
        if subprocess.call([sys.executable, HERE / f"{name}.py", "--data", options.data]):
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
