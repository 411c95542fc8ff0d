"""The app's models as scikit-learn estimators of raw texts, pairs of texts or bracketed trees."""

from collections.abc import Sequence
from dataclasses import fields, replace
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from gpal.devices import on_device
from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.predictive import Predictive
from gpal.languages import checked
from gpal.learning.models.catalogue import DEFAULT, Features
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.naming import NamedValues
from gpal.learning.models.ratings import ClassPredictive, InferredTarget
from gpal.learning.picking.learner import Learner
from gpal.learning.regressor import RandomState, check_switches, point_predictions, seed_from
from gpal.learning.sentences import Sentences
from gpal.targets import Target
from gpal.text.tokens import count_tokens
from gpal.trees import are_trees, check_tree

TextRows = NDArray[np.object_]  # of shape (rows, 1 or 2)


def text_rows(X: Any) -> TextRows:
    """Return a list, array, Series or DataFrame of texts or pairs as rows of one or two."""
    rows = np.array(X, dtype=object)
    rows = rows[:, None] if rows.ndim == 1 else rows
    if rows.ndim != 2 or rows.shape[1] not in (1, 2):
        raise InputError("X must be a list of texts, of pairs of texts or of bracketed trees.")
    for (row, _), text in np.ndenumerate(rows):
        if not isinstance(text, str):
            raise InputError(f"Row {row} of X holds {str(text)[:40]}, where a text is needed.")
    return rows


def sentences_of(rows: TextRows, have_trees: Sequence[bool]) -> Sentences:
    """Return the rows as a model's input. `have_trees` says which columns hold trees."""
    columns = rows.T.tolist()
    trees = [
        [check_tree(cell, f"Row {row} of X") for row, cell in enumerate(cells)] if has else None
        for cells, has in zip(columns, have_trees, strict=True)
    ]
    return Sentences.of_texts(columns, trees)


def check_labelled(y: ArrayLike) -> None:
    """Refuse a row that has only None or NaN. Among class names, NumPy would read it as "nan"."""
    missing = pd.isna(np.array(y, dtype=object, ndmin=1))
    if (rows := missing.all(axis=tuple(range(1, missing.ndim)))).any():
        raise InputError(f"Row {rows.argmax()} of y is missing.")


def choice_of(name: str, keywords: dict[str, Any]) -> ModelChoice:
    """Return the named model with those keywords that are its options, read as the commands do."""
    given: dict[str, Any] = {f.name: keywords.get(f.name) for f in fields(ModelChoice)}
    given = {key: x.item() if isinstance(x, np.generic) else x for key, x in given.items()}
    if given["prior"] not in (None, "none"):
        raise InputError(f"prior is None for the built-in one, or 'none', not {given['prior']!r}.")
    for side in ("source_lang", "target_lang"):
        given[side] = checked(given[side] and str(given[side]))
    given |= {"name": name, "ard": given["ard"] or None}
    return ModelChoice(**given)


class TextEstimator(BaseEstimator):  # type: ignore[misc]
    """What the regressor and the classifier share. The parameters are the commands' options."""

    def __init__(
        self,
        model: str = DEFAULT,
        *,
        kernel: str | None = None,
        ard: bool = False,
        features: Features | None = None,
        encoder: str | None = None,
        vectors: str | None = None,
        parser: str | None = None,
        tree_form: str | None = None,
        source_lang: str | None = None,
        target_lang: str | None = None,
        device: str | None = None,
        random_state: RandomState = 0,
    ) -> None:
        self.model, self.kernel, self.ard, self.features = model, kernel, ard, features
        self.encoder, self.vectors, self.parser, self.tree_form = (
            encoder,
            vectors,
            parser,
            tree_form,
        )
        self.source_lang, self.target_lang = source_lang, target_lang
        self.device, self.random_state = device, random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        return self._fit(X, y)

    def predict_distribution(self, X: Any) -> Any:
        """The distribution of each row's label: a list of them, if there are several targets."""
        inputs = self._encode(self._check(X))
        with on_device(self.device):
            return self._read(self._model.predict(inputs))

    @property
    def hyperparameters_(self) -> NamedValues:
        check_is_fitted(self)
        return self._model.named_hyperparameters

    @property
    def log_marginal_likelihood_(self) -> float | None:
        """Of the training labels. None for `ridge` and `svr`."""
        check_is_fitted(self)
        with on_device(self.device):
            return self._model.log_marginal_likelihood

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "y_train_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _fit(self, X: Any, y: ArrayLike, like: Self | None = None) -> Self:
        """Fit, with the feature statistics of `like` if it is given. A failure changes nothing."""
        rows, new = text_rows(X), type(self)(**self.get_params())
        check_labelled(y)
        new.y_train_ = new._learn_targets(y)
        if len(rows) != len(new.y_train_):
            raise InputError(f"X has {len(rows):,} rows, but y has {len(new.y_train_):,}.")
        labels = new._labels(new.y_train_)
        if not like and len(rows) and (empty := np.isnan(labels).all(axis=0)).any():
            raise InputError(f"Column {empty.argmax()} of y has no label.")
        new._have_trees = like._have_trees if like else list(map(are_trees, rows.T.tolist()))
        with on_device(self.device):
            new._model = FittedModel.fit(
                self._choice,
                new._sentences(rows),
                labels,
                targets=new._targets,
                seed=self._seed,
                featuriser=like and like._model.featuriser,
            )
        self.__dict__.update(vars(new), X_train_=rows)
        return self._keep_names(X)

    def _start_on(self, X: Any) -> Self:
        """Take the feature statistics of a pool, and the hyperparameters from before any label."""
        rows = text_rows(X)
        self._have_trees: list[bool] = list(map(are_trees, rows.T.tolist()))
        self._targets: tuple[Target, ...] = self._first_targets()
        with on_device(self.device):
            sentences, timed = self._sentences(rows), not self._targets
            featuriser = Featuriser.for_model(self._choice, sentences, timed=timed)
            self._model: FittedModel = FittedModel.untrained(
                self._choice, featuriser, self._targets
            )
        self.X_train_: TextRows = rows[:0]
        self.y_train_: NDArray[Any] = np.zeros(0)
        return self._keep_names(X)

    def _keep_names(self, X: Any) -> Self:
        """Remember a DataFrame's columns, so that a pair's sides cannot be swapped unnoticed."""
        self.__dict__.pop("feature_names_in_", None)
        if isinstance(X, pd.DataFrame):
            self.feature_names_in_ = np.array(X.columns, dtype=object)
        return self

    @property
    def _choice(self) -> ModelChoice:
        check_switches(ard=self.ard)
        return choice_of(self.model, self.get_params())

    @property
    def _seed(self) -> int:
        """A whole number is the commands' `--seed`."""
        state = self.random_state
        return int(state) if isinstance(state, Integral) else seed_from(state)

    def _check(self, X: Any) -> TextRows:
        check_is_fitted(self)
        rows, width = text_rows(X), len(self._have_trees)
        if len(rows) and rows.shape[1] != width:
            wanted = "pairs of texts" if width == 2 else "single texts"
            raise InputError(f"The model was fitted to {wanted}, so X must hold {wanted} too.")
        names = list(getattr(self, "feature_names_in_", ()))
        if names and isinstance(X, pd.DataFrame) and list(X.columns) != names:
            raise InputError(f"The model was fitted to the columns {names}, not {list(X.columns)}.")
        return rows.reshape(len(rows), width)

    def _sentences(self, rows: TextRows) -> Sentences:
        sentences = sentences_of(rows, self._have_trees)
        if self._targets:
            return sentences
        if rows.shape[1] != 2:
            raise InputError("A model of editing rates needs pairs: each source with its MT.")
        texts = [mt or source for source, mt in zip(sentences.source, sentences.mt, strict=True)]
        return replace(sentences, tokens=np.array(list(map(count_tokens, texts)), dtype=np.intp))

    def _encode(self, rows: TextRows, tokens: Floats | None = None) -> Inputs:
        sentences = self._sentences(rows)
        if tokens is not None:
            sentences = replace(sentences, tokens=np.ceil(tokens).astype(np.intp))
        with on_device(self.device):
            return self._model.featuriser.transform(sentences)

    def _learner(self, pool: Inputs, strategy: str, seed: int) -> Learner:
        return Learner.of(self._model, pool, strategy, seed)

    def _read(self, raw: Predictive) -> Any:
        found = self._model.by_target(raw) if self._targets else [raw]
        return found if self.y_train_.ndim > 1 else found[0]

    def _first_targets(self) -> tuple[Target, ...]:
        """Return what to assume before any label. No targets means editing rates."""
        raise NotImplementedError

    def _learn_targets(self, y: ArrayLike) -> NDArray[Any]:
        """Set `_targets` from the labels, and return those as an array."""
        raise NotImplementedError

    def _labels(self, y: NDArray[Any]) -> Floats:
        """Return the labels as the model takes them."""
        raise NotImplementedError


class TextRegressor(RegressorMixin, TextEstimator):  # type: ignore[misc]
    """A GP from texts to one or several numbers, as `gpal evaluate --text --target` fits it.

    With `timed`, X is sources with their MT, y is seconds per token, and the model is that of a
    post-editing project, with its prior unless `prior="none"`. `ridge` and `svr` learn only rates.
    """

    def __init__(
        self,
        model: str = DEFAULT,
        *,
        timed: bool = False,
        prior: Literal["none"] | None = None,
        warp: str | None = None,
        rank: int | None = None,
        kernel: str | None = None,
        ard: bool = False,
        features: Features | None = None,
        encoder: str | None = None,
        vectors: str | None = None,
        parser: str | None = None,
        tree_form: str | None = None,
        source_lang: str | None = None,
        target_lang: str | None = None,
        device: str | None = None,
        random_state: RandomState = 0,
    ) -> None:
        self.timed, self.prior, self.warp, self.rank = timed, prior, warp, rank
        super().__init__(
            model,
            kernel=kernel,
            ard=ard,
            features=features,
            encoder=encoder,
            vectors=vectors,
            parser=parser,
            tree_form=tree_form,
            source_lang=source_lang,
            target_lang=target_lang,
            device=device,
            random_state=random_state,
        )

    def predict(self, X: Any, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The medians and, if asked, the standard deviations of new labels, in the shape of y."""
        return self._points(self.predict_distribution(X), return_std)

    @property
    def correlations_(self) -> Floats:
        """The learned correlations between the targets."""
        check_is_fitted(self)
        return self._model.correlations()[1] if self._targets else np.ones((1, 1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    _points = staticmethod(point_predictions)

    def _first_targets(self) -> tuple[Target, ...]:
        check_switches(timed=self.timed)
        return () if self.timed or not self._choice.recipe.is_gp else (InferredTarget("y"),)

    def _learn_targets(self, y: ArrayLike) -> Floats:
        self._targets = self._first_targets()
        labels: Floats = check_array(
            y, dtype=float, ensure_2d=False, ensure_all_finite=False, copy=True, input_name="y"
        )
        if not self._targets:
            return np.asarray(column_or_1d(labels))
        if labels.ndim > 1:
            self._targets = tuple(InferredTarget(f"y[{n}]") for n in range(labels.shape[1]))
        return labels

    def _labels(self, y: NDArray[Any]) -> Floats:
        """Return the labels as the model takes them. With several targets, NaN is a missing one."""
        labels = np.array(y, dtype=float)
        rows = labels if labels.ndim > 1 else labels[:, None]
        if (wrong := np.isinf(rows).any(axis=1) | np.isnan(rows).all(axis=1)).any():
            raise InputError(f"Row {wrong.argmax()} of y is missing or infinite.")
        return rows if self._targets else labels


class TextClassifier(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    """A GP for each class against the rest, as `gpal evaluate --text --target` fits them."""

    def predict(self, X: Any) -> NDArray[Any]:
        return self._points(self.predict_distribution(X))

    def predict_proba(self, X: Any) -> Floats:
        """Return the probabilities, of shape (rows, classes) and in the order of `classes_`."""
        found: ClassPredictive = self.predict_distribution(X)
        return found.probabilities.T

    def decision_function(self, X: Any) -> Floats:
        """Each class's score, where −1 means no and 1 yes. Of two classes, the second's lead."""
        scores: Floats = self.predict_distribution(X).scores.T
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def _points(self, found: ClassPredictive, return_std: bool = False) -> NDArray[Any]:
        if return_std or not len(self.y_train_):
            raise InputError("A classifier predicts only classes, and only once it has labels.")
        return self.classes_[found.best]

    def _first_targets(self) -> tuple[Target, ...]:
        return (InferredTarget("y", classes=("0", "1")),)

    def _learn_targets(self, y: ArrayLike) -> NDArray[Any]:
        labels = np.array(column_or_1d(y, warn=True))
        check_classification_targets(labels)
        self.classes_: NDArray[Any] = np.unique(labels)
        self._targets = (InferredTarget("y", classes=tuple(map(repr, self.classes_.tolist()))),)
        return labels

    def _labels(self, y: NDArray[Any]) -> Floats:
        return np.where(
            np.array(y, dtype=object)[:, None] == self.classes_.astype(object), 1.0, -1.0
        )
