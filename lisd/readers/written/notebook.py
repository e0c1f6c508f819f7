"""Jupyter notebooks, by their cells. Each cell is a section."""

import json
from typing import Any

from lisd.model.values import FieldValue
from lisd.readers.content import Content
from lisd.readers.outlining import TextBuilder
from lisd.readers.written.markdown import read_markdown
from lisd.readers.written.plain import without_codes
from lisd.readers.written.properties import with_properties
from lisd.readers.written.source import read_source


def read_notebook(source: str) -> Content | None:
    """None if the text is no notebook, as after a merge conflict."""
    try:
        notebook = json.loads(source)
        sheets = notebook.get("worksheets") or [notebook]  # format 3 has worksheets
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        return _read_cells(cells, notebook.get("metadata", {}))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _read_cells(cells: list[Any], metadata: Any) -> Content:
    extension = metadata.get("language_info", {}).get("file_extension", ".py").lstrip(".").lower()
    builder = TextBuilder()
    notes: list[Content] = []
    for number, cell in enumerate(cells, 1):
        builder.start_section(f"cell {number}")
        written = _text(cell.get("source", cell.get("input", "")))
        if cell["cell_type"] == "code":
            # What a notebook defines is scratch work, such as `df` and `f`.
            content = read_source(written, extension, own_names=False)
        else:
            content = read_markdown("# " + written if cell["cell_type"] == "heading" else written)
            notes.append(content)
        builder.add_outlined(content.text, content.outline)
        for output in cell.get("outputs", ()):
            shown = output.get("data", output)
            printed = shown.get("text/plain") or shown.get("text") or shown.get("evalue", "")
            builder.add_not_prose("\n" + _text(printed))
        builder.add("\n\n")
    text, outline = builder.finish()
    fields: dict[FieldValue, None] = {field: None for note in notes for field in note.fields}
    content = Content(
        text,
        "ipynb",
        notes[0].title if notes else "",
        tags=tuple(tag for note in notes for tag in note.tags),
        aside="\n".join(note.aside for note in notes if note.aside),
        outline=outline,
        fields=tuple(fields),
    )
    stated = [(key, metadata[key]) for key in ("title", "authors") if key in metadata]
    return with_properties(content, stated, "header")


def _text(lines: str | list[str]) -> str:
    return without_codes("".join(lines).encode(errors="replace").decode())
