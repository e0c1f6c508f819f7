"""The experiments of section 5 of Ferré's report (INRIA RR-4569), figures 1 to 5.

    python benchmarks/ferre/run.py [--plot docs/ferre.png]

It compiles the three reference algorithms with mypyc, as lisd's kernel is, times them and lisd on
generated contexts, and fails unless all find the same concepts. It needs the `dev` and `bench`
extras and a C compiler.
"""

import argparse
import importlib
import random
import shutil
import subprocess
import sys
import tempfile
import time
from array import array
from itertools import accumulate
from pathlib import Path

from lisd.fca import Lattice

REFERENCES = {"Bordat": "bordat", "Godin": "godin", "Ferré, as published": "published"}
LISD = "lisd, with the diagram"


def uniform(n, m, k):
    rng = random.Random(0)
    return [sorted(rng.sample(range(m), k)) for _ in range(n)], m


def diagonal(n):
    return [[a for a in range(n) if a != obj] for obj in range(n)], n


def zipf(n, k=6):
    rng, attributes = random.Random(0), range(2 * n)
    weights = list(accumulate(1 / (rank + 1) for rank in attributes))
    rows = [set() for _ in range(n)]
    for row in rows:
        while len(row) < k:
            row.update(rng.choices(attributes, cum_weights=weights))
    return [sorted(row) for row in rows], len(attributes)


SIZES = [100, 200, 400, 800, 1600, 3200, 6400]
# A title, the parameter, its values, and the context for a value.
FIGURES = [
    ("1. Random, m = 100, k = 6", "n", SIZES, lambda n: uniform(n, 100, 6)),
    (
        "2. Random, n = 400, k = 6",
        "m",
        [12, 25, 50, 100, 200, 400, 800],
        lambda m: uniform(400, m, 6),
    ),
    ("3. Random, n = m = 50", "k", range(2, 27, 4), lambda k: uniform(50, 50, k)),
    ("4. Diagonal", "n", range(6, 17, 2), diagonal),
    ("5. Zipf, m = 2n, k = 6", "n", SIZES, zipf),
]


def compile_references(folder):
    sources = [f"{module}.py" for module in ["ordered_sets", *REFERENCES.values()]]
    for source in sources:
        shutil.copy(Path(__file__).with_name(source), folder)
    command = [sys.executable, "-m", "mypyc", *sources]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    sys.path.insert(0, folder)
    return {name: importlib.import_module(module).concepts for name, module in REFERENCES.items()}


def lisd(rows, width):
    lattice = Lattice()
    for name, row in enumerate(rows):
        lattice.add(name, row)
    return lattice


def best_time(algorithm, rows, width):
    """The least CPU time of as many turns as fit in a third of a second, and the result."""
    times = []
    while sum(times) < 0.3 and len(times) < 20:
        start = time.process_time()
        result = algorithm(rows, width)
        times.append(time.process_time() - start)
    return min(times), result


def measure(algorithms, rows, width):
    """Each algorithm's time, and the number of concepts that they agree on."""
    timed = {name: best_time(algorithm, rows, width) for name, algorithm in algorithms.items()}
    first, *others = (
        {frozenset(array("i", intent)): list(extent) for intent, extent in timed[name][1].items()}
        for name in REFERENCES
    )
    intents = {*first, frozenset().union(*rows)}  # lisd lists the bottom too
    if any(other != first for other in others) or set(timed[LISD][1].intents()) != intents:
        raise SystemExit("the algorithms disagree")
    return {name: seconds for name, (seconds, _) in timed.items()}, len(intents)


def plot(results, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 5.6), layout="constrained")
    *panels, legend = figure.subplots(2, 3).flat
    for panel, (title, parameter, values, _), points in zip(panels, FIGURES, results, strict=True):
        for name, marker in zip(points[0], "s^ox", strict=True):
            panel.plot(values, [times[name] for times in points], marker=marker, ms=4, label=name)
        panel.set(title=title, xlabel=parameter, ylabel="CPU seconds", yscale="log")
        if not isinstance(values, range):
            panel.set_xscale("log")
            panel.set_xticks(values, map(str, values))
            panel.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    legend.axis("off")
    legend.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.savefig(path, dpi=80)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--plot", type=Path, help="draw the five figures into this image")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        algorithms = {**compile_references(folder), LISD: lisd}
        for title, parameter, values, context in FIGURES:
            print(f"\nFigure {title}\n{parameter:>6}{'Concepts':>10}", end="")
            print(*(f"{name.split(',')[0]:>9}" for name in algorithms))
            results.append([])
            for value in values:
                times, count = measure(algorithms, *context(value))
                print(f"{value:6}{count:10}", end="")
                print(*(f"{seconds:9.4f}" for seconds in times.values()), flush=True)
                results[-1].append(times)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
