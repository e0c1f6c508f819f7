# mypyc: compile
"""Round numbers, for the ends of ranges that people will read."""

import math
from typing import Final

_LARGEST_EXPONENT: Final = 300  # of the powers of ten that a float holds with room to spare


def roundest(low: float, high: float) -> float:
    """The number from `low` to `high` with the fewest digits, at best ending in a five."""
    if low <= 0 <= high:
        return 0.0
    if high < 0:
        return -roundest(-high, -low)
    if math.isinf(high):
        return low
    highest = int(math.log10(high)) + 1
    for exponent in range(highest, highest - 16, -1):
        if abs(exponent) < _LARGEST_EXPONENT:
            for digit in (10.0, 5.0):
                unit = power_of_ten(abs(exponent - 1))
                if exponent > 0:
                    found = math.floor(high / unit / digit) * digit * unit
                else:  # dividing gives the very float that 0.3 is read as
                    found = math.floor(high * unit / digit) * digit / unit
                if low <= found <= high:
                    return found
    return low


def power_of_ten(exponent: int) -> float:
    return math.pow(10.0, float(exponent))
