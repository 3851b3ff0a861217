"""Transformations of square images that leave their label as it is.

Each row of X is one image, row by row. Larger values are ink, and an image's least value is its
paper, so grey values from 0 to 255, from 0 to 1 and from −1 to 1 all serve.
"""

import math
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from svmqp.arrays import ArrayLike, as_finite
from svmqp.errors import InputError

ONE_PIXEL = ((-1, 0), (1, 0), (0, -1), (0, 1))

MAX_VIRTUAL_BYTES = 2**32


def deskew(X: ArrayLike) -> np.ndarray:
    """Each image upright, with its centre of mass in the middle. The result has the shape of X.

    With the ink as a distribution over rows r and columns c, the slant is s = Cov(r, c) / Var(r).
    The shear c ↦ c − s(r − mean r) makes it 0. Grey values are interpolated linearly.

    Args:
        X: Square images, one in each row.

    >>> deskew([0, 0, 1,
    ...         0, 1, 0,
    ...         1, 0, 0]).reshape(3, 3).round(9)
    array([[0., 1., 0.],
           [0., 1., 0.],
           [0., 1., 0.]])
    """
    images = _as_images(X)
    upright, count = np.empty_like(images), 2**16 // images.shape[1] ** 2 + 1
    for start in range(0, len(images), count):  # few enough to stay in the processor's cache
        upright[start : start + count] = _upright(images[start : start + count])
    return upright.reshape(np.asarray(X).shape)


def shift(X: ArrayLike, down: int = 0, right: int = 0) -> np.ndarray:
    """Each image moved by whole pixels, with paper where it left. The result has the shape of X.

    Args:
        X: Square images, one in each row.
        down: How many pixels down; a negative number moves up.
        right: How many pixels to the right; a negative number moves left.

    >>> shift([[1, 2,
    ...         0, 3]], right=1)
    array([[0., 1., 0., 0.]])
    """
    return _shifted(_as_images(X), (down, right)).reshape(np.asarray(X).shape)


def virtual_support_vectors(
    X: ArrayLike, y: ArrayLike, support: ArrayLike, shifts: Iterable[tuple[int, int]] = ONE_PIXEL
) -> tuple[np.ndarray, np.ndarray]:
    """A new training set (X, y): the support vectors, and then a copy of them for each shift.

    A moved digit is the same digit, and an SVM learns that from moved copies. Only the support
    vectors shape its answer, so only they are copied (Schölkopf, Burges and Vapnik, 1996).

    Args:
        X: Square images, one in each row.
        y: Their labels.
        support: Rows of X, as `SVC.support_` and `model.support` hold them, or a mask.
        shifts: Pairs (down, right). The default is one pixel in each of the four directions.

    >>> X, y = virtual_support_vectors([[1, 0, 0, 0], [0, 0, 0, 1]], [3, 7], [0], [(1, 0)])
    >>> X.tolist(), y.tolist()
    ([[1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]], [3, 3])
    """
    images, labels, moves = _as_images(X), np.asarray(y).ravel(), [(0, 0), *shifts]
    if len(labels) != len(images):
        raise InputError(f"X has {len(images)} images and y has {len(labels)} labels. Match them.")
    try:
        rows = np.asarray(support).ravel()
        images, labels = images[rows], labels[rows]
    except IndexError:
        raise InputError(
            f"support does not name rows of X, which has {len(images):,}. Give the support_ of an "
            "SVC, or the support of a model, that was fitted on these images."
        ) from None
    if images.nbytes * len(moves) > MAX_VIRTUAL_BYTES:
        raise InputError(
            f"{len(images) * len(moves):,} such images are past the limit of 4 GiB. "
            "Give fewer shifts."
        )
    copies = np.empty((len(moves), *images.shape))
    for copy, move in zip(copies, moves, strict=True):
        copy[:] = _shifted(images, move)
    return copies.reshape(-1, images.shape[1] ** 2), np.tile(labels, len(moves))


def _upright(images: np.ndarray) -> np.ndarray:
    paper, places = images.min(axis=(1, 2), keepdims=True), np.arange(images.shape[1])
    ink = images - paper
    total = ink.sum(axis=(1, 2), keepdims=True)
    share = ink / np.where(total > 0, total, 1)
    in_row, in_column = share.sum(axis=2), share.sum(axis=1)
    mean_r, mean_c = (in_row @ places)[:, None], (in_column @ places)[:, None]
    r, c = places - mean_r, places - mean_c
    covariance = np.sum(r * (share @ c[:, :, None])[:, :, 0], axis=1, keepdims=True)
    variance = np.sum(in_row * r**2, axis=1, keepdims=True)
    several_rows = np.count_nonzero(in_row, axis=1, keepdims=True) > 1
    slant = np.divide(covariance, variance, out=np.zeros_like(variance), where=several_rows)
    middle = places.mean()
    centred = _slid(ink.transpose(0, 2, 1), mean_r - middle).transpose(0, 2, 1)
    return paper + _slid(centred, mean_c - middle + slant * (places - middle))


def _slid(ink: np.ndarray, by: np.ndarray) -> np.ndarray:
    """Each row of each image read from `by` pixels further on, with no ink outside it."""
    m, side, _ = ink.shape
    padded = np.zeros((m, side, 3 * side + 1))
    padded[:, :, side : 2 * side] = ink
    whole, fraction = np.divmod(by.clip(-side, side), 1)
    windows = sliding_window_view(padded, side + 1, axis=2)
    rows = windows[np.arange(m)[:, None], np.arange(side), side + whole.astype(int)]
    return rows[:, :, :-1] + fraction[:, :, None] * np.diff(rows)


def _shifted(images: np.ndarray, move: Any) -> np.ndarray:
    try:
        down, right = map(operator.index, move)
    except (TypeError, ValueError):
        raise InputError(
            f"{move!r} is not a shift. Give two whole numbers of pixels, (down, right)."
        ) from None

    def span(by: int) -> slice:
        return slice(max(by, 0), max(images.shape[1] + by, 0))

    moved = np.empty_like(images)
    moved[:] = images.min(axis=(1, 2), keepdims=True)
    moved[:, span(down), span(right)] = images[:, span(-down), span(-right)]
    return moved


def _as_images(X: Any) -> np.ndarray:
    """An array of shape (m, side, side). A flat list is one image."""
    values = as_finite(X, "X")
    rows = np.atleast_2d(values)
    side = math.isqrt(pixels := math.prod(rows.shape[1:]))
    if side == 0 or rows.shape[1:] not in ((side**2,), (side, side)):
        raise InputError(
            f"X has the shape {values.shape}, and rows of {pixels} values are not square images. "
            "Give one image in each row, without its label."
        )
    return rows.reshape(len(rows), side, side)
