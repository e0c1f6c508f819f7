"""From a picture to its text: find the lines, turn them upright, read them and order them."""

from functools import lru_cache
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image
from rapidocr.utils.process_img import get_rotate_crop_image

from lisd.model.recognition import Point, PrintedLine, Recognition
from lisd.readers.ocr.layout import Boxes, in_reading_order, sizes
from lisd.readers.ocr.models import load_models

Pixels = NDArray[np.uint8]  # rows of blue, green and red

# The sizes, in pixels, at which lines are sought. They are read at the picture's own.
GLANCE = 350_000
SEARCH = 1_200_000
_PATCH = 384  # pixels a side
_ENLARGED = 2.0  # at most so many times
_KEPT = 0.5  # the least score of a line, as in RapidOCR
_LIKELY, _SURE = 0.8, 0.9
_SPACE = 0.03  # the chance from which a gap is a space; on receipts 0.01 to 0.1 did as well
_SHORTEST, _LONGEST = 320 / 48, 200  # a line's length in heights; the model learnt on the first
_LINES_FOR_TURNING, _LINES_AT_A_GLANCE = 3, 2  # each takes 15 ms, either way up
_SAMPLE_LENGTH = 8  # times a line's height


class Engine:
    def __init__(self, models: str | None) -> None:
        self._detector, self._recogniser = load_models(models)

    def recognition_of(self, picture: Image) -> Recognition:
        pixels = cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR).astype(np.uint8, copy=False)
        if not _is_like_paper(pixels) and not self._shows_text(pixels):
            return Recognition()
        boxes = self._lines(pixels, SEARCH)
        if turns := self._quarter_turns(pixels, boxes):
            pixels = np.ascontiguousarray(np.rot90(pixels, turns))
            boxes = self._lines(pixels, SEARCH)
        read = [self._read_either_way(get_rotate_crop_image(pixels, box)) for box in boxes]
        kept = [index for index, (text, score) in enumerate(read) if text and score >= _KEPT]
        boxes, texts = boxes[kept], [read[index][0] for index in kept]
        lines = map(PrintedLine, texts, _as_stored(boxes, pixels, turns))
        return Recognition(in_reading_order(boxes, texts), tuple(lines))

    def _shows_text(self, pixels: Pixels) -> bool:
        """A glance, which is all that most photos cost."""
        boxes = self._lines(pixels, GLANCE)
        if not len(boxes):
            return False
        if self._has_words(pixels, boxes):
            return True
        # Small print runs together at a glance, so take a closer look at the largest patch.
        middle = boxes[np.argmax(np.multiply(*sizes(boxes)))].mean(axis=0)
        left, top = np.maximum(middle.astype(int) - _PATCH // 2, 0)
        patch = pixels[top : top + _PATCH, left : left + _PATCH]
        return self._has_words(patch, self._lines(patch, _PATCH**2))

    def _has_words(self, pixels: Pixels, boxes: Boxes) -> bool:
        """Leaves and bricks can look like lines."""
        read = map(self._read_either_way, _sample(pixels, boxes, _LINES_AT_A_GLANCE))
        return any(score >= _LIKELY and sum(map(str.isalnum, text)) > 1 for text, score in read)

    def _quarter_turns(self, pixels: Pixels, boxes: Boxes) -> int:
        """Anticlockwise, to make the picture upright."""
        widths, heights = sizes(boxes)
        # Cutting out a standing line turns it anticlockwise.
        is_sideways = heights[heights > 2 * widths].sum() > widths[widths > 2 * heights].sum()
        lines = _sample(pixels, boxes[(heights > widths) == is_sideways], _LINES_FOR_TURNING)
        as_cut = sum(self._read(line)[1] for line in lines)
        turned = sum(self._read(line[::-1, ::-1])[1] for line in lines)
        return int(is_sideways) + 2 * (turned > as_cut)

    def _lines(self, pixels: Pixels, area: int) -> Boxes:
        height, width = pixels.shape[:2]
        scale = min((area / (width * height)) ** 0.5, _ENLARGED)
        size = np.maximum(np.round(np.array([width, height]) * scale / 32), 1).astype(int) * 32
        way = cv2.INTER_AREA if 0.4 < scale < 1 else cv2.INTER_LINEAR
        found = self._detector(cv2.resize(pixels, size.tolist(), interpolation=way)).boxes
        boxes: Boxes = np.array([] if found is None else found, np.float32).reshape(-1, 4, 2)
        boxes *= [width, height] / size
        return boxes[np.minimum(*sizes(boxes)) >= 2]

    def _read_either_way(self, line: Pixels) -> tuple[str, float]:
        """A stamp, a margin or a second receipt on the glass may lie the other way."""
        text, score = self._read(line)
        if score < _LIKELY:
            other, other_score = self._read(line[::-1, ::-1])
            if other_score >= _SURE and len(other) > 2:
                return other, other_score
        return text, score

    def _read(self, line: Pixels) -> tuple[str, float]:
        """The model rates each character at each step along the line (CTC).

        RapidOCR takes the best of each step, which joins words: "Year2003".
        """
        recogniser = self._recogniser
        alphabet: list[str] = recogniser.postprocess_op.character  # "nothing" first, a space last
        length = min(max(line.shape[1] / line.shape[0], _SHORTEST), _LONGEST)
        scaled = recogniser.resize_norm_img(np.ascontiguousarray(line), length)
        chances = recogniser.session(scaled[np.newaxis])[0]
        best = chances.argmax(axis=1)
        letters = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        score = float(chances[letters, best[letters]].mean()) if len(letters) else 0.0
        best[(best == 0) & (chances[:, -1] > _SPACE)] = len(alphabet) - 1
        text = "".join(alphabet[index] for index, _ in groupby(best) if index)
        return " ".join(text.split()), score


@lru_cache(maxsize=1)
def engine_for(models: str | None) -> Engine:
    return Engine(models)


def _as_stored(boxes: Boxes, upright: Pixels, turns: int) -> list[tuple[Point, ...]]:
    """Where the boxes lie in the picture before it was turned anticlockwise."""
    across, down = boxes[..., 0] / upright.shape[1], boxes[..., 1] / upright.shape[0]
    for _ in range(turns):
        across, down = 1 - down, across
    corners = np.stack([across, down], axis=-1).astype(float).round(4)
    return [tuple((x, y) for x, y in box) for box in corners.tolist()]


def _is_like_paper(pixels: Pixels) -> bool:
    """Mostly one light shade, as a page is, whose print may be too small to see at a glance."""
    shades = pixels[::16, ::16].min(axis=2).astype(int)
    paper = np.median(shades)
    return bool(paper > 170 and np.mean(abs(shades - paper) < 12) > 0.7)


def _sample(pixels: Pixels, boxes: Boxes, count: int) -> list[Pixels]:
    """The starts of the longest lines."""
    longest = np.argsort(-np.maximum(*sizes(boxes)))[:count]
    lines = [get_rotate_crop_image(pixels, box) for box in boxes[longest]]
    return [line[:, : _SAMPLE_LENGTH * len(line)] for line in lines]
