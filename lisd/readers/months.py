"""The names of the months in the common languages of Europe."""

import unicodedata
from functools import cache

# A row is a language, from January to December. Where a date needs the genitive, it has a row too.
_ABBREVIATED = """
january february march april may june july august september october november december
januar februar märz april mai juni juli august september oktober november dezember
jänner feber maerz april mai juni juli august september oktober november dezember
janvier février mars avril mai juin juillet août septembre octobre novembre décembre
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
gener febrer març abril maig juny juliol agost setembre octubre novembre desembre
gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
januari februari maart april mei juni juli augustus september oktober november december
januari februari mars april maj juni juli augusti september oktober november december
januar februar marts april maj juni juli august september oktober november desember
ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie
január február március április május június július augusztus szeptember október november december
январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь
января февраля марта апреля мая июня июля августа сентября октября ноября декабря
"""
# Their first letters would be taken for other words or other months.
_IN_FULL = """
styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień
stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
leden únor březen duben květen červen červenec srpen září říjen listopad prosinec
ledna února března dubna května června července srpna září října listopadu prosince
januára februára marca apríla mája júna júla augusta septembra októbra novembra decembra
tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta
    heinäkuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta
ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου
    ιουλίου αυγούστου σεπτεμβρίου οκτωβρίου νοεμβρίου δεκεμβρίου
січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня
"""
_CONTRACTED = {"mrz": 3, "mrt": 3}
_SHORTEST = 3  # letters of an abbreviation


def month_of(word: str) -> int:
    """From 1 to 12, or 0 if the word names no month or, like the French "jui", more than one."""
    return _months().get(_folded(word), 0)


@cache
def _months() -> dict[str, int]:
    months = dict(_CONTRACTED)
    for index, name in enumerate(_folded(_ABBREVIATED).split()):
        month = index % 12 + 1
        for length in range(_SHORTEST, len(name) + 1):
            months[name[:length]] = month if months.get(name[:length], month) == month else 0
    return months | {name: index % 12 + 1 for index, name in enumerate(_folded(_IN_FULL).split())}


def _folded(word: str) -> str:
    """OCR, capitals and file names lose accents."""
    word = word.lower()
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word.replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
