"""The value that the reader and the loaders return."""

from dataclasses import dataclass

import numpy as np

from svmqp.arrays import ReadOnly, frozen


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(ReadOnly):
    """Labelled points, with an account of where they came from.

    Attributes:
        X: The points, one a row, as float64.
        y: Their labels, as numbers or as words, or the targets of a regression. With
            `target="none"`, each is +1.
        positive: The label that is +1, or None unless there are one or two classes.
        feature_names: A name for each column of X. A one-hot column is "column=category".
        label_name: The name of the column that held the labels.
        lines: The line of the file on which each point stands, from 1. An npz archive has no
            lines, so there it is the row of the array, from 0; in a MAT file, from 1.
        notes: Sentences that state how the file was read.
        name: The name of the file or of the data set.
        credit: Whom to credit for a public data set. Empty for your own files.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from svmqp.data import read
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "pets.csv").write_text("weight,class\\n4,cat\\n30,dog")
    ...     pets = read(f"{folder}/pets.csv")
    >>> pets.feature_names, pets.positive, pets.lines.tolist()
    (('weight',), 'dog', [2, 3])
    """

    X: np.ndarray
    y: np.ndarray
    positive: str | float | None
    feature_names: tuple[str, ...]
    label_name: str
    lines: np.ndarray
    notes: tuple[str, ...]
    name: str
    credit: str = ""

    def __post_init__(self) -> None:
        for field in ("X", "y", "lines"):
            object.__setattr__(self, field, frozen(np.asarray(getattr(self, field)).view()))

    def __repr__(self) -> str:
        credit = [f"Credit: {self.credit}"] if self.credit else []
        return "\n  ".join([f"Dataset {self.name!r}", *self.notes, *credit])
