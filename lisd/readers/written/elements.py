"""What HTML's elements mean for the words in them, in a page and in Markdown alike."""

# A word runs on through these, as in <b>W</b>ord, and ends at any other element.
_INLINE = """
    a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr rb ruby s samp
    small span strike strong sub sup time tt u var wbr
"""
INLINE = frozenset(_INLINE.split())
CODE = frozenset(("code", "kbd", "math", "pre", "samp", "tt", "var"))
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
