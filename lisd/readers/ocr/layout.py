"""The order in which a person reads the lines that were found in a picture."""

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.float32]  # each has four corners, clockwise from the top left, as x and y

_RUNS_ON = 14  # a line this many times as long as high is running text, not a cell of a table


def sizes(boxes: Boxes) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Widths and heights."""
    return (
        np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1),
        np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1),
    )


def in_reading_order(boxes: Boxes, texts: list[str]) -> str:
    """Row by row, as on a receipt; but running text is followed down its column."""
    if not texts:
        return ""
    widths, heights = sizes(boxes)
    level = _levelled(boxes, widths)
    lefts, middles = level[:, 0, 0], level[:, :, 1].mean(axis=1)
    waiting = np.ones(len(texts), bool)
    lines = []
    for first in np.argsort(middles):
        if not waiting[first]:
            continue
        row = np.flatnonzero(waiting & (middles - middles[first] < heights[first] / 2))
        row = row[np.argsort(lefts[row])]
        waiting[row] = False
        cells: list[str] = []
        for line in row:
            cells.append(texts[line])
            while widths[line] > _RUNS_ON * heights[line]:
                drop = (middles - middles[line]) / heights[line]
                is_aligned = abs(lefts - lefts[line]) < 2.5 * heights[line]
                below = np.flatnonzero(waiting & is_aligned & (drop > 0.4) & (drop < 1.5))
                if not len(below):
                    break
                line = below[np.argmin(drop[below])]
                waiting[line] = False
                cells[-1] += f"\n{texts[line]}"
        lines.append(("\n" if any("\n" in cell for cell in cells) else " ").join(cells))
    return "\n".join(lines)


def _levelled(boxes: Boxes, widths: NDArray[np.float32]) -> Boxes:
    """As if the page had lain straight."""
    tops = (boxes[:, 1] - boxes[:, 0])[widths >= np.median(widths)]
    slant = np.median(np.arctan2(tops[:, 1], tops[:, 0]))
    level: Boxes = boxes @ np.array(
        [[np.cos(slant), -np.sin(slant)], [np.sin(slant), np.cos(slant)]]
    )
    return level
