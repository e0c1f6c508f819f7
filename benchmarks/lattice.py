"""The incremental lattice against fca-algorithms-cpp's AddIntent and pyfim's eclat.

    python benchmarks/lattice.py [--data DIR] [--repeat N]

lisd and AddIntent take one object at a time and keep the covers. eclat is a batch miner in C that
finds the concepts only. Times are CPU seconds, the best of `--repeat` turns, except that AddIntent
runs once. It needs the `bench` extra, and fails on a wrong count.
"""

import argparse
import json
import random
import time
from pathlib import Path

import fim
from fca_algorithms_cpp import ContextCpp, LatticeCpp

from lisd.fca import Lattice


class Clock:
    """Times its `with` block, and so not the freeing of what the block built."""

    def __enter__(self):
        self.seconds = -time.process_time()
        return self

    def __exit__(self, *_):
        self.seconds += time.process_time()


def insertion(rows, known):
    lattice = Lattice()
    with Clock() as clock:
        for name, row in enumerate(rows):
            lattice.add(name, row)
    if (len(lattice), lattice.edge_count) != (known["concepts"], known["edges"]):
        raise SystemExit(f"{len(lattice)} concepts and {lattice.edge_count} edges, not {known}")
    return clock.seconds, lattice


def removal(lattice):
    names = list(lattice.objects)
    random.Random(0).shuffle(names)
    with Clock() as clock:
        for name in names:
            lattice.remove(name)
    if (len(lattice), lattice.edge_count) != (1, 0):
        raise SystemExit("removing every object left concepts behind")
    return clock.seconds


def add_intent(rows):
    # The library crashes unless the context outlives the lattice.
    context = ContextCpp([], [str(a) for a in range(max(map(max, rows)) + 1)], [])
    lattice = LatticeCpp(context)
    with Clock() as clock:
        for name, row in enumerate(rows):
            lattice.add_intent(str(name), row)
    del lattice
    return clock.seconds


def eclat(rows):
    with Clock() as clock:
        concepts = fim.eclat(rows, target="c", supp=-1)
    del concepts
    return clock.seconds


def race(path, known, repeat):
    """The rows, and the best times of inserting them, of eclat, and of removing them."""
    rows = [sorted(map(int, line.split())) for line in path.read_text().splitlines()]
    turns = []
    for _ in range(repeat):
        inserting, lattice = insertion(rows, known)
        removing = removal(lattice)
        turns.append((inserting, eclat(rows), removing))
    return rows, *map(min, zip(*turns, strict=True))


def report(work, first, second, *, least=None, most=None):
    ratio = first / second
    target = f"at least {least}" if least else f"at most {most}"
    met = ratio >= least if least else ratio <= most
    verdict = "met" if met else "MISSED"
    print(f"{work:48}{first:8.3f} /{second:7.3f} ={ratio:7.2f}   {target:14}{verdict}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--repeat", type=int, default=2)
    options = parser.parse_args()
    folder = options.data / "contexts"
    counts = json.loads((folder / "counts.json").read_text())

    speed_ups = {"cranfield_k12": 40, "cranfield_k16": 40, "diag16": 1}
    slow_downs = {"reuters_k12": 3, "zipf_k12_n100000": 1}
    times = {}
    for name in [*speed_ups, "zipf_k12_n10000", *slow_downs]:
        file = f"{name}.dat"
        rows, times[name], mining, removing = race(folder / file, counts[file], options.repeat)
        if name in speed_ups:
            report(
                f"{name}: AddIntent / lisd", add_intent(rows), times[name], least=speed_ups[name]
            )
        if name in slow_downs:
            report(f"{name}: lisd / eclat", times[name], mining, most=slow_downs[name])
        report(f"{name}: removing / inserting", removing, times[name], most=2)
    large, small = times["zipf_k12_n100000"], times["zipf_k12_n10000"]
    report("zipf_k12: 100,000 / 10,000 objects", large, small, most=20)


if __name__ == "__main__":
    main()
