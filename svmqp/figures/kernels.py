"""Slides on kernels, capacity and the choice of a model."""

import numpy as np
from matplotlib.figure import Figure

import svmqp
from svmqp import data, plot, theory
from svmqp.figures.panels import retitle, shared_legend
from svmqp.kernels import RBF, Linear, Polynomial, Sigmoid


def lift(figure: Figure) -> None:
    """Two circles, lifted to where a plane separates them."""
    svm = svmqp.hard_margin(*data.circles(m=60), kernel=Polynomial(degree=2, coef0=0))
    model, cells = svmqp.fit(svm), figure.add_gridspec(1, 3, width_ratios=(10, 11, 1))
    flat, space = figure.add_subplot(cells[0]), figure.add_subplot(cells[1], projection="3d")
    figure.add_subplot(cells[2]).set_axis_off()  # the layout leaves no room for a label in 3D
    retitle(plot.classifier(model, ax=flat, legend=False), "")
    retitle(plot.lift(model, ax=space, legend=False), "")
    figure.suptitle("With K(x, z) = (x·z)², an ellipse is a plane in the feature space")
    shared_legend(figure, [flat, space], 3)


def kernels(figure: Figure) -> None:
    """The kernels side by side."""
    choices = {
        "Linear": Linear(),
        "Polynomial, degree 2": Polynomial(degree=2),
        "Polynomial, degree 3": Polynomial(degree=3),
        "RBF, γ = 0.1": RBF(gamma=0.1),
        "RBF, γ = 1": RBF(gamma=1),
        "RBF, γ = 10": RBF(gamma=10),
    }
    (X, y), panels = data.moons(m=40, noise=0.3), figure.subplots(2, 3, sharex=True, sharey=True)
    for ax, (name, kernel) in zip(panels.flat, choices.items(), strict=True):
        model = svmqp.fit(svmqp.soft_margin(X, y, C=10, kernel=kernel))
        retitle(plot.classifier(model, ax=ax, legend=False), name)
        ax.set(xticks=[], yticks=[])
        ax.label_outer()
    shared_legend(figure, panels.flat)


def gram(figure: Figure) -> None:
    """The Gram matrix of an RBF kernel, with its eigenvalues."""
    X, y = data.moons(m=40)
    plot.gram(RBF(gamma=0.5)(X), y=y, ax=figure.subplots())
    figure.suptitle("The RBF kernel, γ = 0.5, on two moons")


def not_mercer(figure: Figure) -> None:
    """The Gram matrix of a sigmoid, with negative eigenvalues."""
    X, y = data.moons(m=40)
    plot.gram(Sigmoid()(X), y=y, ax=figure.subplots())
    figure.suptitle("tanh(x·z) is not a Mercer kernel")


def three_points(figure: Figure) -> None:
    """Three points shattered by lines."""
    plot.shattering(theory.shatter([(0, 0), (2, 0.2), (0.9, 1.6)]), ax=figure.subplots())


def four_points(figure: Figure) -> None:
    """Four points that lines do not shatter."""
    plot.shattering(theory.shatter([(0, 0), (3, 0), (3, 1), (0, 1)]), ax=figure.subplots())


def cross_validation(figure: Figure) -> None:
    """The cross-validation error over C and gamma."""
    from sklearn.model_selection import GridSearchCV, StratifiedKFold  # slow to import

    grid = {"C": np.logspace(-2, 3, 6), "gamma": np.logspace(-3, 2, 6)}
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    search = GridSearchCV(svmqp.SVC(), grid, cv=folds, refit=False, error_score="raise")
    scores = search.fit(*_noisy_moons()).cv_results_["mean_test_score"]
    plot.validation_map(grid["C"], grid["gamma"], 1 - scores, ax=figure.subplots())


def complexity(figure: Figure) -> None:
    """Training and validation error against gamma."""
    training, validation = _noisy_moons(), _noisy_moons(m=2000, seed=1)
    gammas = np.logspace(-3, 2, 16)
    models = [svmqp.fit(svmqp.soft_margin(*training, C=10, kernel=RBF(gamma=g))) for g in gammas]
    errors = (
        [np.mean(model.predict(X) != y) for model in models] for X, y in (training, validation)
    )
    plot.complexity(gammas, *errors, name="γ of the RBF kernel", ax=figure.subplots())


def digits(figure: Figure) -> None:
    """Test digits, 3 against 8, with the mistakes framed."""
    model, (X, y) = _three_against_eight()
    predicted = model.predict(X)
    shown = np.sort(np.argsort(predicted == y, kind="stable")[:40])  # every mistake, then the rest
    ax = plot.digits(X[shown], y[shown], predicted=predicted[shown], ax=figure.subplots())
    retitle(ax, f"3 against 8: {np.sum(predicted != y)} mistakes in {len(y)} test digits")


def many_features(figure: Figure) -> None:
    """The functional margins of that classifier, in 64 dimensions."""
    plot.classifier(_three_against_eight()[0], ax=figure.subplots())


def _noisy_moons(m: int = 120, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    return data.moons(m=m, noise=0.45, seed=seed)


def _three_against_eight() -> tuple[svmqp.Model, tuple[np.ndarray, np.ndarray]]:
    """A linear model of the training digits, and the test digits."""
    training, test = (
        (s.X[np.isin(s.y, (3, 8))], s.y[np.isin(s.y, (3, 8))]) for s in data.load_digits()
    )
    return svmqp.fit(svmqp.soft_margin(*training, C=0.02)), test
