"""RapidOCR's two stages, loaded from files on this machine.

RapidOCR downloads whatever it is not given a path for, so it is given one for everything.
"""

import os
from pathlib import Path
from typing import Any

import cv2
import rapidocr
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.ch_ppocr_rec import TextRecognizer

from lisd.model.errors import SettingsError

_BUNDLED = Path(rapidocr.__file__).parent / "models"


def load_models(folder: str | None) -> tuple[Any, Any]:
    """The detector and the recogniser. A folder may hold either; the other is RapidOCR's own."""
    chosen = Path(folder).expanduser() if folder else _BUNDLED
    if not (_first(chosen, "*det*.onnx") or _first(chosen, "*rec*.onnx")):
        raise SettingsError(f"no OCR model (*det*.onnx or *rec*.onnx) is in {chosen}")
    settings = rapidocr.RapidOCR(params={"Global.log_level": "critical"}).cfg  # loads no model
    runtime = settings.EngineConfig.onnxruntime
    runtime.intra_op_num_threads = runtime.inter_op_num_threads = 1  # lisd runs several workers
    cv2.setNumThreads(0)
    for stage, pattern in ((settings.Det, "*det*.onnx"), (settings.Rec, "*rec*.onnx")):
        stage.model_path = _first(chosen, pattern) or _first(_BUNDLED, pattern) or os.devnull
        stage.engine_cfg = runtime
    settings.Det.limit_type, settings.Det.limit_side_len = "min", 32  # the caller chooses the size
    settings.Rec.font_path = os.devnull  # only for drawing results
    settings.Rec.rec_keys_path = _first(chosen, "*dict*.txt") or os.devnull
    try:
        detector, recogniser = TextDetector(settings.Det), TextRecognizer(settings.Rec)
    except MemoryError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no other base
        raise SettingsError(f"the OCR models in {chosen} cannot be loaded: {error}") from error
    if settings.Rec.rec_keys_path == os.devnull and not recogniser.session.have_key():
        raise SettingsError(f"the OCR model in {chosen} needs its alphabet (*dict*.txt) beside it")
    return detector, recogniser


def _first(folder: Path, pattern: str) -> str:
    return min(map(str, folder.glob(pattern)), default="")
