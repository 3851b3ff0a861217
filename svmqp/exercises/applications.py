"""Lessons 9 to 12: practice, digits, proteins and the playground."""

import math
from itertools import combinations
from typing import Any

import numpy as np

import svmqp
from svmqp.exercises.grader import call, clouds, grade, in_the_plane, parts, separable
from svmqp.grading import expect, expect_close, typed
from svmqp.kernels import Polynomial
from svmqp.theory import spectrum_kernel
from svmqp.tolerances import BY_HAND, EXACT, NEGLIGIBLE, THREE_DIGITS


@grade.exercise("9.1")
def encoding(one_hot: Any) -> None:
    categories, values = ["oak", "ash", "elm"], ["elm", "oak", "yew", "elm", "ash"]
    right = np.equal.outer(values, categories)
    mistakes = {
        "Keep the columns in the order of `categories`.": right[:, [1, 2, 0]],
        "That is the transpose. Each value gets a row.": right.T,
    }
    hint = "One row for each value, one column for each category, and zeros for an unseen value."
    expect_close(call(one_hot, values, categories), right, hint, mistakes=mistakes)


@grade.exercise("9.2")
def scaling(standardise: Any) -> None:
    (train, _), (test, _) = clouds(9, 3, gap=1), clouds(6, 3, gap=3, seed=1)
    scaled = parts(call(standardise, train, test), "train", "test")
    first = typed.shaped(scaled["train"], "The first of the two sets", train.shape)
    both = np.vstack([train, test])

    def by(sample: np.ndarray, points: np.ndarray, ddof: int) -> np.ndarray:
        return (points - sample.mean(axis=0)) / sample.std(axis=0, ddof=ddof)

    # The variance may divide by m or by m − 1.
    ddof = int(np.allclose(first, by(train, train, 1), atol=BY_HAND))
    leak = "Compute the mean and the deviation without the test points."
    expect(not np.allclose(first, by(both, train, 1), atol=BY_HAND), leak)
    mistakes = {
        leak: by(both, train, 0),
        "Each column needs its own mean and deviation.": (train - train.mean()) / train.std(),
        "Divide by the deviation, and not the variance.": by(train, train, 0) / train.std(axis=0),
    }
    hint = "Give each column of the training set the mean 0 and the standard deviation 1."
    expect_close(first, by(train, train, ddof), hint, mistakes=mistakes)
    mistakes = {"The test points got a mean and deviation of their own.": by(test, test, ddof)}
    hint = "Use the same mean and deviation for both sets."
    expect_close(scaled["test"], by(train, test, ddof), hint, mistakes=mistakes)


@grade.exercise("9.3")
def folds(cv_error: Any) -> None:
    X, y = clouds(40, 12, gap=0.3)

    def errors(C: float, train: np.ndarray, test: np.ndarray) -> int:
        model = svmqp.fit(svmqp.soft_margin(X[train], y[train], C))
        return int(np.sum(model.predict(X[test]) != y[test]))

    # The second set has another number of folds, and they differ in size.
    for C, fold in [
        (0.05, np.arange(40) % 4),
        (10.0, np.repeat([2, 4, 0, 1, 3], [3, 17, 4, 9, 7])),
    ]:
        k = fold.max() + 1
        count = sum(errors(C, fold != j, fold == j) for j in range(k))
        mistakes = {
            "That is the training error.": errors(C, fold >= 0, fold >= 0) / 40,
            "That is the accuracy.": 1 - count / 40,
            "That is the count of the errors. Divide it by the number of points.": count,
            "Divide the errors by the number of points, and not of folds.": count / k,
            "That is a percentage. Return a share between 0 and 1.": 100 * count / 40,
            "That is the sum of the folds' shares. Divide all errors by all points.": k
            * count
            / 40,
        }
        hint = "Predict each fold with a model of the other folds, and use the C that is given. "
        hint += "The folds can differ in size, so count the errors of all folds together."
        expect_close(call(cv_error, X, y, C, fold), count / 40, hint, mistakes=mistakes)


@grade.exercise("10.1")
def voting(vote: Any) -> None:
    pairs = list(combinations(range(4), 2))
    # In each case the class with the most wins does not have the largest sum of f.
    cases = {0: [1, 1, 1, 9, 9, 1], 3: [9, 9, -1, 1, -1, -1], 2: [9, -1, 9, -1, 1, 1]}
    for winner, f in cases.items():
        hint = "Each pair casts one vote, whatever the size of f. A positive f votes for i."
        expect_close(call(vote, np.array(f, dtype=float), pairs), winner, hint)
    hint = "The classes are those in `pairs`. They can be any number of digits, in any order."
    expect_close(call(vote, np.array([1.0, -1, 1]), [(5, 7), (2, 5), (2, 7)]), 5, hint)


@grade.exercise("10.2")
def distortion(shift_right: Any) -> None:
    image = np.random.default_rng(0).uniform(-1, 1, (5, 5))
    on_paper = np.pad(image, 1, constant_values=-1)
    mistakes = {
        "The last column has moved to the left edge. Drop it.": np.roll(image, 1, axis=1),
        "Blank paper is −1 here.": np.pad(image, 1)[1:-1, :-2],
        "That moves the image down.": on_paper[:-2, 1:-1],
        "That moves the image to the left.": on_paper[1:-1, 2:],
    }
    hint = "Column j of the result is column j − 1 of the image, and column 0 is blank."
    expect_close(call(shift_right, image), on_paper[1:-1, :-2], hint, mistakes=mistakes)


@grade.exercise("10.3")
def dimension(features: Any) -> None:
    mistakes = {
        "That counts the monomials of degree exactly 4.": math.comb(259, 4),
        "x₁x₂ and x₂x₁ are the same monomial.": 257**4,
        "The constant 1 is a feature too.": math.comb(260, 4) - 1,
        "The image has 16 × 16 pixels, and not 16.": math.comb(20, 4),
    }
    hint = "Treat the constant 1 as one more pixel, and choose with repetition."
    expect_close(features, math.comb(260, 4), hint, mistakes=mistakes, tol=EXACT)


@grade.exercise("11.1")
def spectrum_by_hand(plain: Any, normalised: Any) -> None:
    K = spectrum_kernel(["ABABA", "BABB"], k=2, normalise=False)
    mistakes = {"That counts the shared words. Multiply their counts.": 2}
    hint = "For the plain kernel, list the words of each, overlaps included."
    expect_close(plain, K[0, 1], hint, mistakes=mistakes, tol=EXACT)
    product = K[0, 0] * K[1, 1]
    mistakes = {"K(s, s) is a squared length.": K[0, 1] / product}
    hint = "To normalise, divide by the lengths of the two vectors of counts."
    expect_close(normalised, K[0, 1] / np.sqrt(product), hint, mistakes=mistakes, tol=THREE_DIGITS)


@grade.exercise("11.2")
def distances_from_gram(distances: Any) -> None:
    X, _ = clouds(6, 3, gap=1)
    right = np.linalg.norm(X[:, None] - X, axis=2)
    mistakes = {"These are the squared distances.": right**2}
    hint = "Multiply ‖φ(s) − φ(t)‖² out. K need not have ones on its diagonal."
    expect_close(call(distances, X @ X.T), right, hint, mistakes=mistakes)


@grade.exercise("11.3")
def area(auc: Any) -> None:
    X, y = clouds(30, 1, gap=0.5)
    scores = X[:, 0].round()
    lead = np.subtract.outer(scores[y > 0], scores[y < 0])
    wins, ties = np.mean(lead > 0), np.mean(lead == 0)
    right = wins + ties / 2
    mistakes = {
        "A tie counts as a half, and not as a loss.": wins,
        "A tie counts as a half, and not as a win.": wins + ties,
        "The positive point should have the higher score.": 1 - right,
        "That is a count of pairs. Divide it by the number of all pairs.": right * lead.size,
        "That is a percentage. Return a probability.": 100 * right,
    }
    hint = "Compare every positive point with every negative one."
    expect_close(call(auc, scores, y), right, hint, mistakes=mistakes)


@grade.exercise("12.1")
def needs_a_curve(X: Any, y: Any) -> None:
    svm = in_the_plane(X, y, least=1)
    X, y = svm.X, svm.y
    expect(not separable(X, y), "A line separates these points. Make the two hulls meet.")
    hint = "A conic separates these points. How often can a quadratic change sign along a line?"
    expect(not separable(X, y, Polynomial(degree=2)), hint)
    hint = "No cubic separates these points. Use fewer, with no two in the same place."
    expect(separable(X, y, Polynomial(degree=3)), hint)


@grade.exercise("12.2")
def one_point_rules(X: Any, y: Any) -> None:
    svm = in_the_plane(X, y, least=3)
    expect(separable(svm.X, svm.y), "No line separates these points. Move the classes apart.")
    model = svmqp.fit(svm)
    rest = (svm.subset(np.arange(len(svm.y)) != i) for i in model.support)
    factor = max(svmqp.fit(problem).margin for problem in rest) / model.margin
    expect(
        factor >= 5 - NEGLIGIBLE,
        f"The best removal widens the margin by a factor of {factor:.3g}. Keep the classes far "
        "apart, and bring just one point close to the other class.",
    )
