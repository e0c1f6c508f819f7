"""Sentence embeddings from all-MiniLM-L6-v2, through ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
BATCH = 128


class Model:
    def __init__(self) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # else importing it starts reports to its maker
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        weights = hf_hub_download(MODEL, "onnx/model.onnx", revision=REVISION)
        self._session = onnxruntime.InferenceSession(weights, options)
        tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION))
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()

    def embed(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """A unit vector for each text. Texts of one length share a batch, so none is padded."""
        by_length = defaultdict(list)
        for text in sorted(set(texts)):
            ids = self._tokenizer.encode(text).ids
            by_length[len(ids)].append((text, ids))
        vectors = {}
        for alike in by_length.values():
            for start in range(0, len(alike), BATCH):
                batch, rows = zip(*alike[start : start + BATCH], strict=True)
                ids = np.array(rows)
                inputs = {
                    "input_ids": ids,
                    "attention_mask": np.ones_like(ids),
                    "token_type_ids": np.zeros_like(ids),
                }
                means = self._session.run(None, inputs)[0].mean(axis=1)
                means /= np.linalg.norm(means, axis=1, keepdims=True)
                vectors.update(zip(batch, means, strict=True))
        return vectors
