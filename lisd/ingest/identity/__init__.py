"""Which document is which: how marks follow edits, moves, copies and absences.

`decision` is the pure function that says who gets which marks, `likeness` compares texts for it,
and `settling` feeds it from the store and records its verdict.
"""
