"""Subjects: a few large groups of documents, with smaller ones inside, as if filed by hand.

`outline` finds them in a sample, `naming` names them, `filing` puts each other document into one,
and `lisd.ingest.regrouping` decides when each of these is done.
"""
