"""In-Close against pyfim's eclat, and every way to count concepts against the known answers.

    python benchmarks/mining.py [--data DIR] [NAME]...

Both miners get the same lists of numbers and return a list of (intent, support). Times are CPU
seconds, the best of `--repeat` turns each. It needs the `bench` extra, and fails on a wrong count.
"""

import argparse
import json
import sys
import time
from pathlib import Path

import fim

from lisd import fca
from lisd.fca.inclose import mine

TARGET = 2.0  # In-Close's time over eclat's; the goal is below 1


def seconds(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    elapsed = time.process_time() - start
    del result  # only now, so that freeing it is not timed
    return elapsed


def race(rows, repeat):
    turns = [
        (seconds(lambda: list(mine(rows))), seconds(fim.eclat, rows, target="c", supp=-1))
        for _ in range(repeat)
    ]
    return map(min, zip(*turns, strict=True))


def wrong_counts(context, known):
    """The names of the algorithms that miss the known numbers of concepts or edges."""
    lattice = fca.Lattice()
    for name, row in zip(context.objects, context.rows, strict=True):
        lattice.add(name, row)
    stats = fca.stats(context)
    counts = {
        "In-Close": {"concepts": sum(1 for _ in fca.concepts(context))},
        "Lindig": {"concepts": stats.concepts, "edges": stats.edges},
        "Ferré": {"concepts": len(lattice), "edges": lattice.edge_count},
    }
    return [
        name
        for name, found in counts.items()
        if any(known.get(key, count) != count for key, count in found.items())
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="only contexts whose name holds one of these")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--no-counts", action="store_true", help="only time the two miners")
    options = parser.parse_args()
    folder = options.data / "contexts"

    failed = False
    print(f"{'Context':32}{'Concepts':>10}{'Counts':>8}{'In-Close':>10}{'eclat':>8}  Ratio")
    for name, known in json.loads((folder / "counts.json").read_text()).items():
        if options.names and not any(part in name for part in options.names):
            continue
        context = fca.read_context(folder / name)
        timing = ""
        if name.endswith(".dat"):
            ours, theirs = race([list(row) for row in context.rows], options.repeat)
            verdict = "met" if ours <= TARGET * theirs else "MISSED"
            timing = f"{ours:10.3f}{theirs:8.3f}  {ours / theirs:5.2f}  target {TARGET}: {verdict}"
        wrong = [] if options.no_counts else wrong_counts(context, known)
        counts = "-" if options.no_counts else ", ".join(wrong) or "right"
        print(f"{name:32}{known['concepts']:10,}{counts:>8}{timing}", flush=True)
        failed |= bool(wrong)
    sys.exit("some counts are wrong" if failed else 0)


if __name__ == "__main__":
    main()
