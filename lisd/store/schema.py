"""The tables of a database. ARCHITECTURE.md gives their keys and values."""

TABLES = (
    *("meta", "numbers", "columns", "quantities", "marks", "tags"),
    *("files", "parts", "skipped", "contents"),
    *("documents", "texts", "outlines", "sequences"),
    *("words", "terms", "stems", "postings"),
    *("prose", "recurrences", "key phrases", "key terms"),
    *("rows", "extents", "concepts", "subjects"),
)
