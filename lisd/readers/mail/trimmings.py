"""What surrounds the prose of a message: signatures, attributions, footers and encoded files.

Quoted prose stays prose, since a short reply is about what it quotes.
"""

# mypyc: compile

import re
from collections.abc import Iterator

from lisd.model.values import Span

_QUOTE = r"[ \t>|:}#]*+(?:[A-Z]{1,4}>[ \t>]*)?+"
_WROTE = (
    "writes|wrote|says|said|asks|asked|replies|replied|responds|responded|comments|schrieb|schreibt"
    "|écrit|escribió|scritto|escreveu|schreef|skrev|kirjoitti|napisał|pisze|napsal|пишет|написал"
)
_COPIED_HEADERS = (
    "From|To|Cc|CC|Sent|Date|Reply-To|Sender|Newsgroups|Message-I[Dd]|References|Organization|Path"
    "|Lines|Distribution|Archive-name|Last-modified|X-[A-Z][\\w-]+|Von|An|Gesendet|De|À|Envoyé|Para"
)
# Each pattern starts with the line feed before its line, which `re` finds far faster than `^`.
_WHOLE_LINE = re.compile(
    rf"\n{_QUOTE}(?:"
    rf"(?:{_COPIED_HEADERS}) ?: .*"
    r"|In (?:article|message|a previous article|<).*(?:\n.{0,80}\b(?:writes|wrote)\b.{0,4}$)?"
    r"|(?:On|Am|Le|El|Il|Op) .{0,100}\d:\d\d.*(?:\n.{0,80})?:[ \t]*$"
    r"|-{2,} ?(?i:original|forwarded|ursprüngliche|weitergeleitete|message d'origine) .*"
    r"|-----BEGIN PGP SIGNED.*(?:\nHash:.*)?"
    r"|-----BEGIN [A-Z ]+-----(?:\n(?:.{0,80}: .*|\S*)$)*+(?:\n-----END.*)?"
    r"|begin [0-7]{3} .*|M[ -`]{59,61}$|\S{60,}+$"  # uuencode, base64 and BinHex
    r"|(?:Hi|Hello|Hey|Dear|Hallo|Liebe[rs]?|Bonjour|Hola)\b(?: [\w.-]+){0,3}[,!:.]?[ \t]*$"
    r"|(?:Sent from my|Get Outlook for|Von meinem|Envoyé de mon) .{0,50}$"
    r"|\[.{0,40}\b(?:deleted|snip|snipped|omitted)\b.{0,40}\][ \t]*$"
    r")",
    re.MULTILINE,
)
_COLON_AT_END = re.compile(r"[:.](?:(?<=:)|(?<=\.\.\.))[ \t]*\n")
_ATTRIBUTION = re.compile(rf"\b(?:{_WROTE})\b(?:[ (].{{0,80}})?[:.]")
_QUOTED = re.compile(r"\s*[>|:]")
_DASHES = re.compile(r"\n([ \t>]*)(?:-- ?|_{30,}(?=\n.*(?:mailing list|Mailingliste)))(?=\n)")
_FOOTER = re.compile(
    r"(?i)\bunsubscribe\b|you (?:are )?receiv\w+ this (?:e-?mail|message)|intended recipient"
    r"|intended (?:solely|only) for|^\W*disclaimer\b|opinions? (?:expressed|are (?:mine|my own))"
    r"|newsletter ab(?:bestellen|melden)|se désabonner|darse de baja",
    re.MULTILINE,
)
_FOOTER_WORDS = ("nsubscribe", "eceiv", "ntended", "isclaimer", "ISCLAIMER", "pinion", "ewsletter")
_PARAGRAPH = re.compile(r"(?:.*\S.*\n?)+")
_EARLIER_MESSAGE = re.compile(r"\n(?:-{2,} ?Original Message|(?:From|Von|De) ?: .*\n\w+ ?: )")
_RULE = re.compile(r"\s*[-=_*~+#/\\|.:<>^%$ ]{15,}$|\s*-{2,}\s*$")
_CLOSING = re.compile(
    r"(?i)\W*(?:(?:many |best |kind |warm |with )*(?:thanks?(?: you)?|thanx|regards|wishes|cheers)"
    r"(?: (?:in advance|again|a lot))?|sincerely|yours(?: \w+)?|best|cordialement|saludos"
    r"|(?:mit freundlichen|viele|beste|liebe) grü(?:ß|ss)en?|met vriendelijke groet)\W*$"
)
_CONTACT = re.compile(
    r"\w@\w|\w!\w+!\w|\d{3}\W{1,2}\d{3}\W\d{4}|\+\d\d? ?\(?\d|(?i:\b(?:tel|fax|phone)\b\.?:)|\s\|\s"
)
_COLUMNS = re.compile(r"\s{3}|\t|\s\|")
_WORD = re.compile(r"[^\W\d_]+")
_DOMAIN = re.compile(r"@[\w.-]+")
_SIGNATURE_LINES = 12  # netiquette allows 4; companies and ASCII art take more
_DELIMITED_LINES = 25  # after "-- ", unless the dashes were only a rule
_LONGEST_LINE = 300  # characters that are looked at
_MOTTO_LINES = 4
_SENTENCE = re.compile(r"(?: [a-z']+,?){4}")
_FOOTER_CHARACTERS = 1500


def trimmings(body: str, sender: str) -> Iterator[Span]:
    """Spans in no order, which may overlap. `sender` is the value of the From header."""
    text = f"\n{body}\n"
    for start, end in _spans(text, sender):
        yield max(start - 1, 0), min(end - 1, len(body))


def _spans(text: str, sender: str) -> Iterator[Span]:
    for found in _WHOLE_LINE.finditer(text):
        yield found.span()
    attributions = list(_attributions(text))
    yield from attributions
    yield from _delimited_signatures(text)
    end = _end_of_own_words(text, attributions)
    yield from _footers(text, end)
    if (start := _start_of_signature(text, end, sender)) < end:
        yield start, end


def _attributions(text: str) -> Iterator[Span]:
    """Lines such as "Ann wrote:". Prose has those too, so an address or a quotation must follow."""
    for colon in _COLON_AT_END.finditer(text):
        start = text.rfind("\n", 0, colon.start())
        line = text[start : colon.end()]
        if _ATTRIBUTION.search(line) and ("@" in line or _QUOTED.match(text, colon.end())):
            yield start, colon.end() - 1


def _delimited_signatures(text: str) -> Iterator[Span]:
    """From "-- " to where the depth of quotation changes."""
    for dashes in _DASHES.finditer(text):
        depth = dashes[1].count(">")
        lines = text[dashes.end() + 1 : dashes.end() + 4000].split("\n", 2 * _DELIMITED_LINES)
        end = dashes.end()
        for count, line in enumerate(lines):
            if count > _DELIMITED_LINES and line:
                end = dashes.end()
                break
            if _depth(line) != depth or _EARLIER_MESSAGE.match(text, end):
                break
            end += len(line) + 1
        yield dashes.start(), end


def _depth(line: str) -> int:
    return line.count(">", 0, len(line) - len(line.lstrip("> \t")))


def _end_of_own_words(text: str, attributions: list[Span]) -> int:
    """Where the message that is being answered follows, or else the end."""
    end = len(text.rstrip())
    earlier = _EARLIER_MESSAGE.search(text)
    if earlier and earlier.start() and not attributions:
        return earlier.start()
    if attributions and attributions[0][0] and text.startswith(">", text.rfind("\n", 0, end) + 1):
        start, after = attributions[0]
        if not re.search(r"\n[^>\s]", text[after:]):
            return start
    return end


def _footers(text: str, end: int) -> Iterator[Span]:
    start = max(end - _FOOTER_CHARACTERS, text.find("\n\n", 2))
    tail = text[start:end]
    if start >= 0 and any(word in tail for word in _FOOTER_WORDS):
        for paragraph in _PARAGRAPH.finditer(text, start, end):
            if _FOOTER.search(paragraph[0]):
                yield paragraph.span()


def _start_of_signature(text: str, end: int, sender: str) -> int:
    """The first of the last few lines that signs off. The first line of a message never does."""
    words = _WORD.findall(_DOMAIN.sub("", sender).lower())
    names = {word for word in words if len(word) > 2 and word != "the"}
    lines = text[:end].rsplit("\n", 2 * _SIGNATURE_LINES)[1:]
    start = position = block_end = end
    seen = sentences = 0
    opening = len(text) - len(text.lstrip())
    for line in reversed(lines):
        position -= len(line) + 1
        if not line.strip():
            block_end = position
            continue
        seen += 1
        if seen > _SIGNATURE_LINES or line[0] == ">" or position < opening:
            break
        line = line[:_LONGEST_LINE]
        if _RULE.match(line) or _CLOSING.match(line):
            if start == end and sentences > 1:  # it underlines a heading, or a postscript follows
                break
            start = position
        elif _is_signed(line, names):
            # A name or an address may stand anywhere in a block, beside a motto.
            block = text.rfind("\n\n", 0, position + 1)
            is_short = block > 0 and text.count("\n", block + 2, block_end) < _SIGNATURE_LINES // 2
            above = text[block:position]
            start = min(start, block if is_short and not _SENTENCE.search(above) else position)
        elif _is_prose(line):
            sentences += 1
            if sentences > _MOTTO_LINES or start < end:
                break
    return start


def _is_signed(line: str, names: set[str]) -> bool:
    first_column = _COLUMNS.split(line.strip(" \t|*"), 1)[0]
    if _SENTENCE.search(first_column):
        return False
    is_named = first_column.count(" ") < 5 and not names.isdisjoint(_WORD.findall(line.lower()))
    return is_named or bool(_CONTACT.search(line))


def _is_prose(line: str) -> bool:
    return line[0].isalpha() and "   " not in line and bool(_SENTENCE.search(line))
