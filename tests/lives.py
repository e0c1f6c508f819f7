"""What people do to their files, at random, with a model that knows which document is which.

Every tag is given only once, so the model knows whose it is.
"""

import shutil
from dataclasses import dataclass, field, replace
from itertools import count, product
from pathlib import Path

WORDS = [a + b + c for a, b, c in product("bdgkmprt", ("ar", "el", "im", "on", "ust"), "gkmnptz")]
WORDS += ["experiment", "experiments", "experience", "universe", "university", "universities"]
INVOICE = (
    "Northfield Supplies, 12 Quay Road. Invoice {} of {} for {} {}. We thank you for your order "
    "and charge {} for goods and {} for delivery. Please pay within thirty days to the account "
    "below, quoting the number above. Goods remain our property until they are paid in full."
)


@dataclass(eq=False)
class File:
    path: Path
    text: str
    family: int  # shared with its copies and backups
    sure: set[str] = field(default_factory=set)  # tags that it must have
    overwrote: set[int] = field(default_factory=set)  # families whose tags it may have
    # Since the last full scan:
    is_edited: bool = False
    is_moved: bool = False
    has_new_inode: bool = False
    is_backup: bool = False


class Life:
    def __init__(self, base, library, chance):
        self.random, self.library = chance, library
        self.root, self._outside = base / "docs", base / "outside"
        self.root.mkdir()
        self._outside.mkdir()
        self.files, self._away, self._roots = [], [], [self.root]
        self._left = {}  # paths that were left since the last full scan, with whose they were
        self._free = []  # all that were ever left
        self._copied = set()  # texts
        self._serial = count()
        self.owners = {}  # each tag's family
        self.history = []
        self.scan()

    def step(self, busy=None):
        """One thing that happens to the files, but not to the one that is `busy`."""
        others = [file for file in self.files if file is not busy]
        if len(others) < 3:
            action, file = self.create, None
        else:
            action, file = getattr(self, self.random.choice(ACTIONS)), self.random.choice(others)
        if busy and action == self.rename_root:
            return
        self._others = [other for other in others if other is not file]
        before = file and file.path
        action(file)
        self.history.append((action.__name__, before, file and file.path, self.files[-1].path))

    # What lisd is told

    def new_tag(self, file):
        tag = f"t{next(self._serial)}"
        self.owners[tag] = file.family
        return tag

    def tag(self, file):
        self.library.tags.add(tag := self.new_tag(file), file.path)
        file.sure.add(tag)

    def scan(self, _=None):
        self.library.index(self.root)
        self._verify()

    def look(self, file):
        paths = [file.path, file.path.parent, *self._free[-2:]]
        self.library.refresh([self.random.choice(paths)])

    def rebuild(self, _):
        self.library.rebuild()
        self._verify()

    def _verify(self):
        held = {file: set(self.library.show(file.path).tags) for file in self.files}
        for file, tags in held.items():
            twins = [other for other in self.files if other.text == file.text]
            # Of identical files, only the inode tells which is which.
            if file.has_new_inode and not file.is_edited and len(twins) > 1:
                file.sure &= tags
            assert file.sure <= tags, (file, tags, self.history[-20:])
            allowed = {file.family, *(f for twin in twins for f in twin.overwrote)}
            assert {self.owners[tag] for tag in tags} <= allowed, (file, tags, self.history[-20:])
            file.overwrote |= allowed
            file.is_edited = file.is_moved = file.has_new_inode = file.is_backup = False
        self._left = {p: left for p, left in self._left.items() if not p.is_relative_to(self.root)}

    # What happens on the disk

    def create(self, _):
        self._write(" ".join(self.random.sample(WORDS, 60)))

    def invoice(self, _):
        chance = self.random
        day = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        names = (word.title() for word in chance.sample(WORDS, 2))
        sums = (f"{chance.uniform(1, 999):.2f}" for _ in range(2))
        self._write(INVOICE.format(1000 + next(self._serial), day, *names, *sums))

    def edit(self, file):
        file.text += f" {self.random.choice(WORDS)}"
        if self.random.random() < 0.5:
            file.path.write_text(file.text)
        else:
            (saving := file.path.with_name(".saving")).write_text(file.text)
            saving.replace(file.path)
            file.has_new_inode = True
        file.is_edited = True
        self._doubt(file)

    def edit_with_backup(self, file):
        """As `sed -i.bak` does."""
        path = file.path.with_name(f"{file.path.name}.bak")
        if not path.exists():
            backup = replace(file, sure={*file.sure}, overwrote={*file.overwrote})
            self._arrive(backup, file.path.rename(path))
            backup.is_moved = backup.is_backup = True
            self._doubt(backup)
            file.text = file.text.replace(file.text.split()[-1], "changed") + " more"
            file.path.write_text(file.text)
            file.is_edited = file.has_new_inode = True
            self._doubt(file)

    def overwrite(self, file):
        self.delete(file)
        self._write(" ".join(self.random.sample(WORDS, 60)), file.path)

    def move(self, file):
        self._leave(file)
        self._arrive(file, file.path.rename(self._free_path()))

    def move_between_disks(self, file):
        path = shutil.copy2(file.path, self._free_path())
        self.delete(file)
        if file.text in self._copied:
            file.sure.clear()  # a twin, even a deleted one, is now as much the original as it is
        file.has_new_inode = True
        self._arrive(file, path)

    def copy(self, file):
        path = self.random.choice([shutil.copy, shutil.copy2])(file.path, self._free_path())
        self._copied.add(file.text)
        twin = File(path, file.text, file.family, overwrote={*file.overwrote})
        self._arrive(twin, path)

    def swap(self, file):
        other = self.random.choice(self._others)
        ours, theirs = file.path, other.path
        ours.rename(self._outside / "swap")
        theirs.rename(ours)
        (self._outside / "swap").rename(theirs)
        self._leave(file)
        self._leave(other)
        self._arrive(file, theirs)
        self._arrive(other, ours)

    def delete(self, file):
        self._leave(file)
        file.path.unlink()

    def take_out(self, file):
        self._leave(file)
        if file.is_edited:  # lisd may never see this content before it is elsewhere
            file.sure.clear()
        file.path = file.path.rename(self._outside / str(next(self._serial)))
        self._away.append(file)

    def bring_back(self, _):
        if self._away:
            file = self._away.pop(self.random.randrange(len(self._away)))
            self._arrive(file, file.path.rename(self._free_path()))

    def rename_root(self, _):
        old = self.root
        self._roots.append(old.with_name(f"docs{next(self._serial)}"))
        self.root = old.rename(self.random.choice([r for r in self._roots if r != old]))
        for file in list(self.files):
            self._leave(file)
            self._arrive(file, self.root / file.path.relative_to(old))
        self._free = []
        self.scan()
        if self.random.random() < 0.5:
            self.library.forget(old)

    def _write(self, text, path=None):
        path = path or self._free_path()
        path.write_text(text)
        self._arrive(File(path, text, next(self._serial)), path)

    def _free_path(self):
        """Often one that another file has had."""
        reusable = [p for p in self._free[-4:] if not p.exists() and p.suffix != ".bak"]
        if reusable and self.random.random() < 0.5:
            return self.random.choice(reusable)
        folder = self.root / self.random.choice(["", "a", "a/b", "c"])
        folder.mkdir(parents=True, exist_ok=True)
        usual = folder / "scan.txt"
        is_usual = self.random.random() < 0.3 and not usual.exists()
        return usual if is_usual else folder / f"{next(self._serial)}.txt"

    def _leave(self, file):
        self.files.remove(file)
        self._left.setdefault(file.path, set()).update({file.family, *file.overwrote})
        self._free.append(file.path)
        file.is_moved = True

    def _arrive(self, file, path):
        file.path = Path(path)
        file.overwrote |= self._left.get(file.path, set())
        self.files.append(file)
        self._doubt(file)

    def _doubt(self, file):
        """Moved, edited and saved anew, it has no sign left, and its tags may have to wait.

        A backup has them only by its content, since they have stayed with the path.
        """
        if file.is_edited and file.is_moved and (file.has_new_inode or file.is_backup):
            file.sure.clear()


ODDS = {  # of each action
    **dict.fromkeys(["create", "invoice", "edit", "move", "scan", "look"], 6),
    **dict.fromkeys(["edit_with_backup", "overwrite", "move_between_disks", "copy", "swap"], 3),
    **dict.fromkeys(["delete", "take_out", "bring_back"], 3),
    "tag": 12,
    "rebuild": 1,
    "rename_root": 1,
}
ACTIONS = [action for action, odds in ODDS.items() for _ in range(odds)]
