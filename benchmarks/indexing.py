"""Indexing Reuters beside Recoll and omindex (Debian: recollcmd, xapian-omega), and heavy tags."""

import random
from statistics import median

import harness
from harness import LISD, allocated_mib, figure, measure, seconds

from lisd import Library


def _index_with_each(folder, base, first):
    (base / "recoll").mkdir()
    (base / "recoll" / "recoll.conf").write_text(f"topdirs = {folder}\n")
    commands = {
        "lisd": [LISD, "--store", base / "lisd", "index", folder],
        "recoll": ["recollindex", "-c", base / "recoll"],
        "omindex": ["omindex", "--db", base / "omindex", "--url", "/", folder],
    }
    order = [*commands][first:] + [*commands][:first]
    return commands, {name: measure(commands[name]) for name in order}


def peers(data, scratch):
    """The median of three rounds, in each of which another tool goes first and warms the caches."""
    folder, rounds = harness.reuters(data, scratch), []
    for turn in range(3):
        with harness.new_folder(scratch) as base:
            commands, measured = _index_with_each(folder, base, turn)
            rounds.append(measured)
            size = {name: allocated_mib(base / name) for name in commands}
            again = {
                n: median(measure(commands[n])[0] for _ in range(5)) for n in ("lisd", "recoll")
            }
    first = {name: sorted(measured[name] for measured in rounds)[1] for name in commands}
    time, memory = first["lisd"][0], max(measured["lisd"][1] for measured in rounds)
    theirs = min(measured["recoll"][1] for measured in rounds)  # a fork can double one sample
    for name, factor in (("omindex", 2), ("recoll", 3)):
        ratio = first[name][0] / time
        value = f"{time:.1f} s, {name} {first[name][0]:.1f}: {ratio:.1f}x"
        figure("Indexing, lattice included", value, f"{factor}x", ratio >= factor)
    value = f"{again['lisd']:.2f} s, recoll {again['recoll']:.2f}"
    figure("Rescan with nothing changed", value, "no slower", again["lisd"] <= again["recoll"])
    share = size["lisd"] / size["recoll"]
    value = f"{size['lisd']:.0f} MiB, recoll {size['recoll']:.0f}: {share:.0%}"
    figure("Store size", value, "at most 70%", share <= 0.7)
    value = f"{memory:.0f} MiB, recoll {theirs:.0f}"
    figure("Peak memory of all processes", value, "no more", memory <= theirs)


def tags(data, scratch):
    source, names = random.Random(0), [f"tag{number}" for number in range(200)]
    texts = list(harness.reuters_texts(data).values())[:1000]
    notes = {
        f"{number}.md": f"---\ntags: [{', '.join(source.sample(names, 30))}]\n---\n{text}"
        for number, text in enumerate(texts)
    }
    with harness.new_folder(scratch) as base:
        library = Library(base / "store")
        elapsed = seconds(library.index, harness.folder_of(base, "notes", lambda: notes))
        found = sum(library.count(f"tag:{name}") for name in names)
    value = f"{elapsed:.1f} s, {found:,} tags found"
    figure("1,000 documents with 30 of 200 tags", value, "seconds; 30,000", found == 30_000)


if __name__ == "__main__":
    harness.run_parts(__doc__, [peers, tags])
