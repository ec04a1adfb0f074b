"""Soften labels that people gave inconsistently.

ToxiCR calls about half of the comments with "ugly" or "silly" toxic. A network learns those labels
by heart, and then answers at random on new ones. A linear model that has not seen a passage says
how such wording is labelled on the whole, and that becomes most of the passage's target.
"""

from collections.abc import Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from tactful.detect.preparation import passages
from tactful_train.data.rows import Row

LEAST_CHANCE = 0.15
"""Below this the linear model knows none of the words, and the label stands."""
LABEL_WEIGHT = 0.3


def soft_targets(rows: Sequence[Row]) -> dict[str, float]:
    """By the text of each passage."""
    labels = {
        passage.text: int(bool(passage.from_fragment(row.spans or [])))
        for row in rows
        if row.spans or not row.toxic
        for passage in passages(row.text, row.kind)
    }
    grams = CountVectorizer(binary=True, analyzer="char_wb", ngram_range=(3, 5), min_df=3)
    model = LogisticRegression(C=0.5, l1_ratio=1, solver="liblinear", random_state=0)
    features = grams.fit_transform(list(labels))
    chances = cross_val_predict(
        model, features, list(labels.values()), cv=8, method="predict_proba"
    )
    return {
        text: LABEL_WEIGHT * label + (1 - LABEL_WEIGHT) * float(chance)
        for (text, label), chance in zip(labels.items(), chances[:, 1], strict=True)
        if chance >= LEAST_CHANCE
    }
