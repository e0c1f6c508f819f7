"""Query text to a tree.

    query       = conjunction ("OR" conjunction)*
    conjunction = (negation "AND"?)*
    negation    = ("NOT" | "-") negation | "(" query ")" | (field ":")? (bare | quoted)

Written out by hand: a parser generator takes longer to load than a whole query may take.
"""

import re
from typing import NamedTuple, NoReturn

from lisd.model.errors import UsageError
from lisd.query.language.syntax import (
    STATES,
    TEXT_FIELDS,
    VALUE_FIELDS,
    Group,
    Node,
    Value,
    Words,
    all_of,
)
from lisd.text.languages import is_stop_word
from lisd.text.words import words

MOST_CHARACTERS = 20_000
MOST_CONDITIONS = 500
MOST_NESTING = 50

_FIELDS = TEXT_FIELDS + VALUE_FIELDS
_TOKEN = re.compile(
    r"""[()] | -(?=[^\s)])
    | (?:(?P<field>[A-Za-z]+):)?
      (?: "(?P<quoted>(?:[^"\\]|\\.)*+)(?P<close>"?)
        | [“„](?P<curly>[^“”"()]*+)[“”] | [^\s()"]+ )""",
    re.VERBOSE | re.DOTALL,
)
_OTHER_NAMES = {"folder": "in", "dir": "in", "ext": "type", "from": "author", "subject": "title"}
_ESCAPE = r'\\(["\\])|\\u\{([0-9a-f]{1,5}|10[0-9a-f]{4})\}'


class QueryError(UsageError):
    """`column` counts from 1."""

    def __init__(self, problem: str, query: str = "", column: int = 0) -> None:
        super().__init__(f"{problem} (column {column})" if column else problem)
        self.query = query
        self.column = column


class _Token(NamedTuple):
    text: str
    start: int
    match: re.Match[str] | None = None


def parse(query: str, any_word: bool = False) -> Node:
    _check_size(len(query), MOST_CHARACTERS, "characters")
    return _free_text(query) if any_word else _Parser(query).parse()


def _free_text(text: str) -> Node:
    """Any of the words, leaving out stop words unless there are no others."""
    found = list(dict.fromkeys(words(text)))
    if text.strip() and not found:
        raise QueryError("there is no word to search for")
    found = [word for word in found if not is_stop_word(word, "en")] or found
    _check_size(len(found), MOST_CONDITIONS, "different words")
    operands: list[Node] = [Words("", (word,), "stem", word) for word in found]
    return Group("OR", tuple(operands)) if len(operands) > 1 else all_of(operands)


def _check_size(size: int, most: int, unit: str) -> None:
    if size > most:
        raise QueryError(f"the query has {size:,} {unit}; the limit is {most:,}")


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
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
        return operands[0] if len(operands) == 1 else Group("OR", tuple(operands))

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
        field, value, is_quoted = (match["field"] or "").lower(), match["curly"], True
        if match["quoted"] is not None:
            value = _unescaped(match["quoted"])
            if not match["close"]:
                self._fail(
                    'this " is never closed', token._replace(start=match.start("quoted") - 1)
                )
        elif value is None:
            value, is_quoted = token.text[len(field) + bool(field) :], False
        if token.text.endswith(":") and token.text[:-1].lower() in _FIELDS:
            self._fail(f"{token.text} needs a value or a quoted text right after it", token)
        if field in VALUE_FIELDS:
            return self._value(field, value, token)
        if field and field not in _FIELDS:
            if is_quoted or not value.startswith(("//", ":", "\\")):
                self._fail(_unknown_field(field), token)
            field, value = "", token.text  # https://…, std::vector, C:\…
        found = tuple(words(value))
        if not found:
            if field:
                self._fail("there is no word to search for here", token)
            return all_of([]) if token.text == "*" else None
        if not is_quoted and value.startswith("*") and not value.startswith("*."):
            self._fail("* can only end a word, as in aero*", token)
        if not is_quoted and value.endswith("*"):
            return Words(field, found, "prefix", token.text)
        return Words(field, found, "exact" if is_quoted or len(found) > 1 else "stem", token.text)

    def _value(self, field: str, value: str, token: _Token) -> Value:
        if field == "is" and (value := value.lower()) not in STATES:
            self._fail(f"is: takes one of {', '.join(STATES)}", token)
        if field == "date":
            from lisd.query.language.dates import date_span

            if date_span(value) is None:
                self._fail("date: takes 2024, 2024-03, 2024-03-15 or EARLIER..LATER", token)
        return Value(field, value)


def _unescaped(text: str) -> str:
    return re.sub(_ESCAPE, lambda m: m[1] or chr(int(m[2], 16)), text) if "\\" in text else text


def _unknown_field(field: str) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(_OTHER_NAMES.get(field, field), _FIELDS, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]}:?" if nearest else f"the fields are {', '.join(_FIELDS)}."
    return f"unknown field {field}:; {hint} To search for the text, put it in quotes"
