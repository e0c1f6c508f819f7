"""How alike two words are in use, by the input vectors of language models.

A model's commonest words are single tokens. Their vectors were learnt from the company that they
keep, and know nothing of spelling, whereas a sentence model finds any two words of one stem close.
No model is run: only its table of vectors is read.
"""

import json
from collections.abc import Collection
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

# Chosen on clusters of newsgroup posts and of Cranfield. Forms of one word are typically near 0.6.
FAR = 0.15  # below this, words are apart whatever the dictionary says
NEAR = 0.25  # a name needs this to be related at all, and it confirms a weak link in WordNet
SAME = 0.5  # from this, a name that is spelt as a form of another word is one
# Mu and Viswanath's "all but the top": a hundredth of the directions, which encode frequency.
DROPPED = 7


class Source(NamedTuple):
    model: str
    revision: str
    tensor: str
    cased: bool  # these also mark a token that starts a word with Ġ


SOURCES = (
    Source(
        "FacebookAI/roberta-base",
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "roberta.embeddings.word_embeddings.weight",
        cased=True,
    ),
    Source(
        "openai-community/gpt2",
        "607a30d783dfa663caf39e06633721c8d4cfcd7e",
        "wte.weight",
        cased=True,
    ),
    Source(
        "sentence-transformers/all-mpnet-base-v2",
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        "embeddings.word_embeddings.weight",
        cased=False,
    ),
)


def read_vectors(source: Source) -> dict[str, np.ndarray]:
    """A unit vector for each token of letters that starts a word, the commonest first."""
    tokenizer, weights = (
        hf_hub_download(source.model, name, revision=source.revision)
        for name in ("tokenizer.json", "model.safetensors")
    )
    vocabulary = json.loads(Path(tokenizer).read_bytes())["model"]["vocab"]
    mark = "Ġ" if source.cased else ""
    starts = {t.removeprefix(mark): row for t, row in vocabulary.items() if t.startswith(mark)}
    words = sorted((w for w in starts if w.isascii() and w.isalpha()), key=starts.__getitem__)
    vectors = safe_open(weights, "np").get_tensor(source.tensor)[[starts[w] for w in words]]
    vectors -= vectors.mean(axis=0)
    top = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DROPPED:]
    vectors -= vectors @ top @ top.T
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return dict(zip(words, vectors, strict=True))


class Usage:
    """Takes words in lower case. `listed` is the dictionary, with its capitals."""

    def __init__(self, listed: Collection[str]) -> None:
        common = {word for word in listed if word.islower()}
        capitalised = {word.lower() for word in listed if not word.islower()}
        self._names = capitalised - common
        self._models: list[dict[str, np.ndarray]] = []
        for source in SOURCES:
            vectors = read_vectors(source)
            if source.cased:
                spellings = _spellings(vectors, common)
                self._names |= {w for w in capitalised if spellings.get(w, w) != w}
                vectors = {word: vectors[spelling] for word, spelling in spellings.items()}
            self._models.append(vectors)

    def likeness(self, first: str, second: str) -> float | None:
        """The mean cosine in the models that know both words, if any does."""
        cosines = [m[first] @ m[second] for m in self._models if first in m and second in m]
        return fmean(cosines) if cosines else None

    def are_apart(self, first: str, second: str) -> bool:
        """Whether their use shows that the words differ. It never does if one is too rare."""
        likeness = self.likeness(first, second)
        has_name = first in self._names or second in self._names
        return likeness is not None and likeness < (NEAR if has_name else FAR)


def _spellings(tokens: Collection[str], common: Collection[str]) -> dict[str, str]:
    """The token that stands for each word: itself if a common word, else its commonest capitals.

    Any other token in lower case is only the start of longer words, as "harmon" is.
    """
    spellings: dict[str, str] = {}
    for token in tokens:
        if token in common:
            spellings[token] = token
        elif token.istitle() or token.isupper():
            spellings.setdefault(token.lower(), token)
    for word, spelling in list(spellings.items()):
        if spelling.isupper() and f"{spelling}s" in tokens:  # an acronym's plural
            spellings.setdefault(f"{word}s", f"{spelling}s")
    return spellings
