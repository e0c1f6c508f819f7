"""The classifiers that suggestions are compared with, and the measures of them all."""

import warnings
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from lisd.text.languages import stem
from lisd.text.words import words

warnings.simplefilter("ignore", ConvergenceWarning)


class Verdict(NamedTuple):
    """A row for each document, and a column for each tag."""

    scores: np.ndarray  # NaN where a tag is not ranked at all
    accepted: np.ndarray


def first_right(verdict: Verdict, truth: np.ndarray) -> float:
    """Whatever its score, among the documents that deserve some tag."""
    first = np.nan_to_num(verdict.scores, nan=-np.inf).argmax(1)
    rows = np.arange(len(truth))
    return (truth[rows, first] & ~np.isnan(verdict.scores[rows, first])).sum() / truth.any(1).sum()


def micro_f1(verdict: Verdict, truth: np.ndarray) -> float:
    return 2 * (verdict.accepted & truth).sum() / (verdict.accepted.sum() + truth.sum())


def _stemmed(texts: list[str]) -> list[str]:
    return [" ".join(stem(word, "en") for word in words(text)) for text in texts]


def svm(known: list[str], tags: np.ndarray, asked: list[str]) -> Verdict:
    """A linear SVM on tf-idf, tuned by cross-validation on the tagged documents.

    That chooses words or stems, C, class weights and the threshold. The ranking and the accepted
    tags each come from the settings that do best on their own measure.
    """
    trials = []
    folds = list(KFold(3 if len(known) > 1000 else 5, shuffle=True, random_state=0).split(known))
    for prepare in (list, _stemmed):
        vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
        rows = vectorizer.fit_transform(prepare(known))
        questions = vectorizer.transform(prepare(asked))
        for cost, weights in product((0.3, 1, 10), (None, "balanced")):
            model = LinearSVC(C=cost, class_weight=weights, tol=0.01, random_state=0)
            held_out = np.zeros(tags.shape)
            for train, test in folds:
                held_out[test] = _margins(model, rows[train], tags[train], rows[test])
            trials += [
                (Verdict(held_out, held_out >= threshold), threshold, model, rows, questions)
                for threshold in np.arange(-1, 0.3, 0.05)
            ]

    def best_by(measure):
        _, threshold, model, rows, questions = max(trials, key=lambda t: measure(t[0], tags))
        return _margins(model, rows, tags, questions), threshold

    margins, threshold = best_by(micro_f1)
    return Verdict(best_by(first_right)[0], margins >= threshold)


def _margins(model: LinearSVC, rows, tags: np.ndarray, questions) -> np.ndarray:
    return np.column_stack(
        [
            model.fit(rows, column).decision_function(questions)
            if column.any()
            else np.full(questions.shape[0], -9.0)
            for column in tags.T
        ]
    )


def paperless(known: list[str], tags: np.ndarray, asked: list[str]) -> Verdict:
    """Counts of stems and pairs of stems that 1% of documents have, into a default MLP."""
    vectorizer = CountVectorizer(ngram_range=(1, 2), min_df=0.01, stop_words="english")
    model = MLPClassifier(tol=0.01, random_state=0)
    model.fit(vectorizer.fit_transform(_stemmed(known)), tags)
    scores = model.predict_proba(vectorizer.transform(_stemmed(asked)))
    return Verdict(scores, scores >= 0.5)
