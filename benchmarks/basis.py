"""The canonical basis against Ganter's NextClosure in C, and a check that their counts agree.

    python benchmarks/basis.py [--shared DIR]

Times are CPU seconds, the best of `--repeat` turns. Both sides read the same FIMI file, and lisd
also makes every rule with its names. It needs a C compiler.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lisd import fca

GOAL = 2.0  # NextClosure's time over lisd's; the target is 1
RANDOM = [(100, 30, 0.5), (50, 40, 0.5), (200, 20, 0.7), (1000, 20, 0.5)]  # size and density


def random_file(folder, objects, attributes, density):
    rng = random.Random(objects)
    rows = [[m for m in range(attributes) if rng.random() < density] for _ in range(objects)]
    path = folder / f"random_{objects}x{attributes}_{density}.dat"
    fca.write_context(fca.Context(dict(enumerate(rows))), path)
    return path


def ours(path):
    start = time.process_time()
    basis = list(fca.implication_basis(fca.read_context(path)))
    return time.process_time() - start, len(basis)


def theirs(program, path):
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    count = int(subprocess.check_output([program], input=path.read_bytes()))
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start, count


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "next_closure")
        subprocess.check_call(["cc", "-O2", "-o", program, options.shared / "tools/next_closure.c"])
        paths = [options.shared / "data/contexts" / name for name in ("wine.dat", "mushroom.dat")]
        paths += [random_file(Path(scratch), *shape) for shape in RANDOM]
        print(f"{'Context':26}{'Implications':>13}{'lisd':>8}{'C':>8}  Times as fast")
        for path in paths:
            turns = [(ours(path), theirs(program, path)) for _ in range(options.repeat)]
            (seconds, count), (their_seconds, their_count) = map(min, zip(*turns, strict=True))
            if count != their_count:
                sys.exit(f"{path.name}: {count} implications, but NextClosure has {their_count}")
            ratio = their_seconds / seconds
            verdict = "goal met" if ratio >= GOAL else "target met" if ratio >= 1 else "MISSED"
            figures = f"{count:13,}{seconds:8.3f}{their_seconds:8.3f}  {ratio:5.1f}"
            print(f"{path.stem:26}{figures}  {verdict}", flush=True)


if __name__ == "__main__":
    main()
