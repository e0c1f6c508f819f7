"""From a picture to its text: find the lines, turn them upright, read them and order them."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image
from rapidocr.ch_ppocr_rec import TextRecInput
from rapidocr.utils.process_img import get_rotate_crop_image

from lisd.readers.ocr.layout import Boxes, in_reading_order, sizes
from lisd.readers.ocr.models import load_models

Pixels = NDArray[np.uint8]  # rows of blue, green and red

# The sizes, in pixels, at which lines are sought. They are read at the picture's own.
GLANCE = 200_000
SEARCH = 1_200_000
_ENLARGED = 2.0  # at most so many times
_KEPT = 0.5  # the least score of a line, as in RapidOCR
_SURE = 0.9
_SAMPLE = 3  # lines that are read to tell which way is up, or whether a photo has text
_SAMPLE_LENGTH = 8  # times a line's height


class Engine:
    def __init__(self, models: str | None) -> None:
        self._detector, self._recogniser = load_models(models)

    def text_of(self, picture: Image) -> str:
        pixels = cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR).astype(np.uint8, copy=False)
        if not _is_like_paper(pixels) and not self._shows_text(pixels):
            return ""
        boxes = self._lines(pixels, SEARCH)
        if turns := self._quarter_turns(pixels, boxes):
            pixels = np.ascontiguousarray(np.rot90(pixels, turns))
            boxes = self._lines(pixels, SEARCH)
        read = [self._read_either_way(get_rotate_crop_image(pixels, box)) for box in boxes]
        kept = [index for index, (text, score) in enumerate(read) if text and score >= _KEPT]
        return in_reading_order(boxes[kept], [read[index][0] for index in kept])

    def _shows_text(self, pixels: Pixels) -> bool:
        """A glance, which is all that most photos cost. Leaves and bricks can look like lines."""
        for line in _sample(pixels, self._lines(pixels, GLANCE)):
            text, score = self._read_either_way(line)
            if score >= 0.8 and sum(map(str.isalnum, text)) > 1:
                return True
        return False

    def _quarter_turns(self, pixels: Pixels, boxes: Boxes) -> int:
        """Anticlockwise, to make the picture upright."""
        widths, heights = sizes(boxes)
        # Cutting out a standing line turns it anticlockwise.
        is_sideways = heights[heights > 2 * widths].sum() > widths[widths > 2 * heights].sum()
        lines = _sample(pixels, boxes[(heights > widths) == is_sideways])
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
        if score < 0.8:
            other, other_score = self._read(line[::-1, ::-1])
            if other_score >= _SURE and len(other) > 2:
                return other, other_score
        return text, score

    def _read(self, line: Pixels) -> tuple[str, float]:
        read = self._recogniser(TextRecInput(np.ascontiguousarray(line)))
        return read.txts[0].strip(), read.scores[0]


@lru_cache(maxsize=1)
def engine_for(models: str | None) -> Engine:
    return Engine(models)


def _is_like_paper(pixels: Pixels) -> bool:
    """Mostly one light shade, as a page is, whose print may be too small to see at a glance."""
    shades = pixels[::16, ::16].min(axis=2).astype(int)
    paper = np.median(shades)
    return bool(paper > 170 and np.mean(abs(shades - paper) < 12) > 0.7)


def _sample(pixels: Pixels, boxes: Boxes) -> list[Pixels]:
    """The starts of the longest lines."""
    longest = np.argsort(-np.maximum(*sizes(boxes)))[:_SAMPLE]
    lines = [get_rotate_crop_image(pixels, box) for box in boxes[longest]]
    return [line[:, : _SAMPLE_LENGTH * len(line)] for line in lines]
