"""Query text to a tree.

    query       = conjunction ("OR" conjunction)*
    conjunction = (negation "AND"?)*
    negation    = ("NOT" | "-") negation | "(" query ")" | (field ":")? (bare | quoted)

Written out by hand: a parser generator takes longer to load than a whole query may take.
"""

import re
from collections import Counter
from typing import NamedTuple, NoReturn, Protocol
from unicodedata import normalize

from lisd.model.errors import UsageError
from lisd.model.values import NAME_CHARACTER, field_name
from lisd.query.language.syntax import (
    BUILT_IN_FIELDS,
    OWN,
    STATES,
    TEXT_FIELDS,
    Group,
    Node,
    Value,
    Words,
    all_of,
    any_of,
)
from lisd.text.languages import is_stop_word
from lisd.text.words import words

MOST_CHARACTERS = 20_000
MOST_CONDITIONS = 500
MOST_NESTING = 50

_TOKEN = re.compile(
    rf"""[()] | -(?=[^\s)])
    | (?:(?P<field>[^\W\d_]{NAME_CHARACTER}{{0,60}}+):)?
      (?: "(?P<quoted>(?:[^"\\]|\\.)*+)(?P<close>"?)
        | [“„](?P<curly>[^“”"()]*+)[“”] | [^\s()"]+ )""",
    re.VERBOSE | re.DOTALL,
)
_OTHER_NAMES = {"folder": "in", "dir": "in", "ext": "type", "sender": "from", "tags": "tag"}
_ESCAPE = r'\\(["\\])|\\u\{([0-9a-f]{1,5}|10[0-9a-f]{4})\}'


class QueryError(UsageError):
    """`column` counts from 1."""

    def __init__(self, problem: str, query: str = "", column: int = 0) -> None:
        super().__init__(f"{problem} (column {column})" if column else problem)
        self.query = query
        self.column = column


class KnownFields(Protocol):
    """What the parser must know of a library's fields."""

    def names(self) -> list[str]: ...

    def knows(self, name: str) -> bool: ...

    def problem(self, name: str, formula: str) -> str:
        """Why the field cannot take this value; empty if it can."""


class BuiltInFields:
    """For a query that is read without a library."""

    def names(self) -> list[str]:
        return list(BUILT_IN_FIELDS)

    def knows(self, name: str) -> bool:
        return name in BUILT_IN_FIELDS

    def problem(self, name: str, formula: str) -> str:
        return ""


class AnyField(BuiltInFields):
    """For a query that was checked earlier, and in which all text with a colon is in quotes."""

    def knows(self, name: str) -> bool:
        return True


class _Token(NamedTuple):
    text: str
    start: int
    match: re.Match[str] | None = None


def parse(query: str, any_word: bool = False, fields: KnownFields | None = None) -> Node:
    _check_size(len(query), MOST_CHARACTERS, "characters")
    return _free_text(query) if any_word else _Parser(query, fields or BuiltInFields()).parse()


def _free_text(text: str) -> Node:
    """Any of the words, leaving out stop words unless there are no others."""
    counts = Counter(words(text))
    found = list(counts)
    if text.strip() and not found:
        raise QueryError("there is no word to search for")
    found = [word for word in found if not is_stop_word(word, "en")] or found
    _check_size(len(found), MOST_CONDITIONS, "different words")
    operands: list[Node] = [Words("", (word,), "stem", word, counts[word]) for word in found]
    return any_of(operands) if operands else all_of([])


def _check_size(size: int, most: int, unit: str) -> None:
    if size > most:
        raise QueryError(f"the query has {size:,} {unit}; the limit is {most:,}")


class _Parser:
    def __init__(self, query: str, fields: KnownFields) -> None:
        self._query = query
        self._fields = fields
        tokens = [_Token(match[0], match.start(), match) for match in _TOKEN.finditer(query)]
        self._tokens = [_Token("", len(query)), *reversed(tokens)]
        self._conditions = 0

    def parse(self) -> Node:
        node = self._disjunction(0)
        if self._peek():
            self._fail("this ) closes nothing", self._tokens[-1])
        _check_size(self._conditions, MOST_CONDITIONS, "conditions")
        return node

    def _peek(self) -> str:
        return self._tokens[-1].text

    def _fail(self, problem: str, token: _Token) -> NoReturn:
        raise QueryError(problem, self._query, token.start + 1)

    def _disjunction(self, depth: int) -> Node:
        if self._peek() in ("", ")"):
            return all_of([])
        operands = [self._conjunction(depth)]
        while self._peek() == "OR":
            self._tokens.pop()
            operands.append(self._conjunction(depth))
        return any_of(operands)

    def _conjunction(self, depth: int) -> Node:
        first = self._tokens[-1]
        operands = [self._negation(depth)]
        while self._peek() not in ("", ")", "OR"):
            if self._peek() == "AND":
                self._tokens.pop()
            operands.append(self._negation(depth))
        searchable = [operand for operand in operands if operand]  # `R & D` has two conditions
        if not searchable:
            self._fail("there is no word to search for here", first)
        return all_of(searchable)

    def _negation(self, depth: int) -> Node | None:
        token = self._tokens.pop()
        if depth > MOST_NESTING:
            self._fail(f"the query is nested more than {MOST_NESTING} deep", token)
        if token.text in ("", ")", "AND", "OR"):
            self._fail(f"a condition is missing before {token.text or 'the end'}", token)
        if token.text == "NOT" or (token.text == "-" and self._tokens[-1].start == token.start + 1):
            operand = self._negation(depth + 1)
            return operand and Group("NOT", (operand,))
        if token.text != "(":
            return self._condition(token)
        node = self._disjunction(depth + 1)
        if self._tokens.pop().text != ")":
            self._fail("this ( is never closed", token)
        return node

    def _condition(self, token: _Token) -> Node | None:
        match = token.match
        assert match
        self._conditions += 1
        prefix, value, is_quoted = match["field"] or "", match["curly"], True
        field = prefix and normalize("NFC", prefix).lower()
        if match["quoted"] is not None:
            value = _unescaped(match["quoted"])
            if not match["close"]:
                self._fail(
                    'this " is never closed', token._replace(start=match.start("quoted") - 1)
                )
        elif value is None:
            value, is_quoted = token.text[len(prefix) + bool(prefix) :], False
        if token.text.endswith(":") and self._fields.knows(token.text[:-1].lower()):
            self._fail(f"{token.text} needs a value or a quoted text right after it", token)
        if field and not self._fields.knows(field):
            if problem := _unknown_field(field, value, is_quoted, self._fields):
                self._fail(problem, token)
            field, value = "", token.text
        if field and field not in TEXT_FIELDS:
            return self._value(field, value, token)
        return self._words(field, value, is_quoted, token)

    def _words(self, field: str, value: str, is_quoted: bool, token: _Token) -> Node | None:
        found = tuple(words(value))
        if not found:
            if field:
                self._fail("there is no word to search for here", token)
            return all_of([]) if token.text == "*" else None
        if is_quoted:
            return Words(field, found, "exact", token.text)
        if value.startswith("*") and not value.startswith("*."):
            if len(found) > 1:
                self._fail("* can only start a single word, as in *kosten or *kosten*", token)
            return Words(field, found, "infix" if value.endswith("*") else "suffix", token.text)
        if value.endswith("*"):
            return Words(field, found, "prefix", token.text)
        return Words(field, found, "exact" if len(found) > 1 else "stem", token.text)

    def _value(self, field: str, value: str, token: _Token) -> Value:
        if field == "is" and (value := value.lower()) not in STATES:
            self._fail(f"is: takes one of {', '.join(STATES)}", token)
        if field == "has":
            value = field_name(value.lower().removeprefix(OWN))
        if problem := self._fields.problem(field, value):
            self._fail(f"{field}: {problem}", token)
        return Value(field, value)


def _unescaped(text: str) -> str:
    return re.sub(_ESCAPE, lambda m: m[1] or chr(int(m[2], 16)), text) if "\\" in text else text


def _unknown_field(field: str, value: str, is_quoted: bool, fields: KnownFields) -> str:
    """What to say of it, or nothing if it is more likely some text with a colon."""
    if not is_quoted and value.startswith(("//", ":", "\\")):  # https://…, std::vector, C:\…
        return ""
    from difflib import get_close_matches

    names = fields.names()
    is_word = (field.isascii() and field.isalpha()) or field.startswith(OWN)  # not main.py:12
    likeness = 0.6 if is_word else 0.8
    nearest = get_close_matches(_OTHER_NAMES.get(field, field), names, n=1, cutoff=likeness)
    if not (nearest or is_word):
        return ""
    hint = f"did you mean {nearest[0]}:?" if nearest else "`lisd fields` lists the fields."
    return f"unknown field {field}:; {hint} To search for the text, put it in quotes"
