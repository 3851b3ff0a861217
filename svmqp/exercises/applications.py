"""Lessons 9 to 12: practice, digits, proteins and the playground."""

import math
from itertools import combinations

import numpy as np
from scipy.ndimage import shift
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import StandardScaler

import svmqp
from svmqp.arrays import as_points
from svmqp.kernels import Polynomial
from svmqp.theory import expect, expect_close, spectrum_kernel

from .grader import clouds, grade, parts, separable


@grade.exercise("9.1")
def encoding(one_hot):
    categories, values = ["oak", "ash", "elm"], ["elm", "oak", "yew", "elm", "ash"]
    right = np.equal.outer(values, categories)
    mistakes = {"Keep the columns in the order of `categories`.": right[:, [1, 2, 0]]}
    hint = "One row for each value, one column for each category, and zeros for an unseen value."
    expect_close(one_hot(values, categories), right, hint, mistakes=mistakes)


@grade.exercise("9.2")
def scaling(standardise):
    (train, _), (test, _) = clouds(9, 3, gap=1), clouds(6, 3, gap=3, seed=1)
    scaled = parts(standardise(train.copy(), test.copy()), "train", "test")
    own, both = StandardScaler().fit(train), StandardScaler().fit(np.vstack([train, test]))
    mistakes = {
        "The test points took part in the mean and the deviation.": both.transform(train),
        "Divide by m in the variance, as NumPy's std does.": own.transform(train) * (8 / 9) ** 0.5,
    }
    hint = "Give each column the mean 0 and the standard deviation 1."
    expect_close(scaled["train"], own.transform(train), hint, mistakes=mistakes)
    mistakes = {"The test points got a map of their own.": StandardScaler().fit_transform(test)}
    hint = "Both sets must go through the same map."
    expect_close(scaled["test"], own.transform(test), hint, mistakes=mistakes)


@grade.exercise("9.3")
def folds(cv_error):
    (X, y), fold = clouds(40, 12, gap=0.3), np.arange(40) % 4
    for C in (0.05, 10.0):
        classifier = svmqp.SVC(kernel="linear", C=C)
        right = np.mean(cross_val_predict(classifier, X, y, cv=PredefinedSplit(fold)) != y)
        mistakes = {
            "That is the training error.": np.mean(classifier.fit(X, y).predict(X) != y),
            "That is the accuracy.": 1 - right,
        }
        hint = "Predict each fold with a model of the other folds, and use the C that is given."
        expect_close(cv_error(X, y, C, fold), right, hint, mistakes=mistakes)


@grade.exercise("10.1")
def voting(vote):
    pairs = list(combinations(range(4), 2))
    # In each case the class with the most wins does not have the largest sum of f.
    cases = {0: [1, 1, 1, 9, 9, 1], 3: [9, 9, -1, 1, -1, -1], 2: [9, -1, 9, -1, 1, 1]}
    for winner, f in cases.items():
        hint = "Each pair casts one vote, whatever the size of f. A positive f votes for i."
        expect_close(vote(np.array(f, dtype=float), pairs), winner, hint)


@grade.exercise("10.2")
def distortion(shift_right):
    image = np.random.default_rng(0).uniform(-1, 1, (5, 5))
    mistakes = {
        "The last column came round to the left edge.": np.roll(image, 1, axis=1),
        "Blank paper is −1 here.": shift(image, (0, 1), order=0, cval=0),
        "That moves the image down.": shift(image, (1, 0), order=0, cval=-1),
    }
    hint = "Column j of the result is column j − 1 of the image."
    right = shift(image, (0, 1), order=0, cval=-1)
    expect_close(shift_right(image.copy()), right, hint, mistakes=mistakes)


@grade.exercise("10.3")
def dimension(features):
    mistakes = {
        "That counts the monomials of degree exactly 4.": math.comb(259, 4),
        "x₁x₂ and x₂x₁ are the same monomial.": 257**4,
    }
    hint = "Treat the constant 1 as one more pixel, and choose with repetition."
    expect_close(features, math.comb(260, 4), hint, mistakes=mistakes, tol=1e-12)


@grade.exercise("11.1")
def spectrum_by_hand(plain, normalised):
    K = spectrum_kernel(["ABABA", "BABB"], k=2, normalise=False)
    mistakes = {"That counts the shared words. Multiply their counts.": 2}
    expect_close(plain, K[0, 1], "List the words of each, overlaps included.", mistakes=mistakes)
    product = K[0, 0] * K[1, 1]
    mistakes = {"K(s, s) is a squared length.": K[0, 1] / product}
    hint = "Divide by the lengths of the two vectors of counts."
    expect_close(normalised, K[0, 1] / np.sqrt(product), hint, mistakes=mistakes, tol=1e-3)


@grade.exercise("11.2")
def distances_from_gram(distances):
    X, _ = clouds(6, 3, gap=1)
    right = cdist(X, X)
    mistakes = {"These are the squared distances.": right**2}
    hint = "Multiply ‖φ(s) − φ(t)‖² out. K need not have ones on its diagonal."
    expect_close(distances(X @ X.T), right, hint, mistakes=mistakes)


@grade.exercise("11.3")
def area(auc):
    X, y = clouds(30, 1, gap=0.5)
    scores = X[:, 0].round()
    right = roc_auc_score(y, scores)
    mistakes = {
        "A tie counts as a half.": np.greater.outer(scores[y > 0], scores[y < 0]).mean(),
        "The positive point should have the higher score.": 1 - right,
    }
    hint = "Compare every positive point with every negative one."
    expect_close(auc(scores, y), right, hint, mistakes=mistakes)


@grade.exercise("12.1")
def needs_a_curve(X, y):
    expect(as_points(X).shape[1] == 2, "Give points in the plane.")
    expect(not separable(X, y), "A line separates these points. Make the two hulls meet.")
    expect(not separable(X, y, Polynomial(degree=2)), "A conic separates these points.")
    expect(separable(X, y, Polynomial(degree=3)), "No cubic separates these. Use fewer points.")


@grade.exercise("12.2")
def one_point_rules(X, y):
    svm = svmqp.hard_margin(X, y)
    expect(min(sum(svm.y > 0), sum(svm.y < 0)) >= 3, "Give at least three points of each class.")
    model = svmqp.fit(svm)
    rest = (svm.subset(np.arange(len(svm.y)) != i) for i in model.support)
    factor = max(svmqp.fit(problem).margin for problem in rest) / model.margin
    expect(factor >= 5, f"The best removal widens the margin by a factor of {factor:.2f}.")
