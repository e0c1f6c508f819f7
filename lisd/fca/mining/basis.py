"""The canonical basis of implications (Guigues and Duquenne, 1986), above a minimum support.

Its premises are the pseudo-intents: the sets that are not closed, but hold the closure of each
smaller pseudo-intent within them.
"""

from operator import itemgetter

from lisd.fca.bits import WORD
from lisd.fca.mining.covers import CELLS
from lisd.fca.mining.lincbo import BasisSearch
from lisd.fca.progress import Budget
from lisd.fca.relation import Relation

BATCH = 20_000  # tries between returns to Python, which is where Ctrl-C is noticed
TRIES = 64  # to a step: most are over in a few instructions


def pseudo_intents(
    context: Relation, min_support: int, budget: Budget
) -> list[tuple[list[int], list[int], int]]:
    """Each premise with its conclusion and support, best supported first.

    A premise that no object has implies every attribute, so its conclusion is left empty.
    """
    width = len(context.attributes)
    frequent = sum(len(column) >= min_support for column in context.columns)
    budget.spend(frequent * (len(context.objects) // WORD) // CELLS)  # for the columns' bits
    search = BasisSearch(context.rows, width, min_support)
    before, unfinished = budget.spent, True
    while unfinished:
        unfinished = search.advance(BATCH)
        cells = search.cell_count() + search.unsupported_count * width  # in the rules to be made
        steps = search.intent_count + search.tries // TRIES + cells // CELLS
        budget.spend(before + steps - budget.spent)
    return sorted(search.found(), key=itemgetter(2), reverse=True)
