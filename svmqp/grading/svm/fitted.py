"""The answer inside a fitted object: an SVC, a Model or an exact solution."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.arrays import as_floats
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.grading.hints import HINTS, diagnosed
from svmqp.grading.rounding import passing_tolerance
from svmqp.grading.svm.answer import SVMAnswer
from svmqp.grading.svm.number_mistakes import misplacement
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Precomputed, Sigmoid
from svmqp.kernels.given import Function
from svmqp.qp.report import Report, short
from svmqp.svm.conditions import SVMReport
from svmqp.svm.problem import SVM
from svmqp.tolerances import DEFAULT_TOL, LIBSVM_FINEST_TOL, NEGLIGIBLE, STEP_ROUNDING


@dataclass(frozen=True, kw_only=True, eq=False)
class Fitted:
    """An answer, with the kernel and the C that it was fitted for. None is an unknown kernel."""

    noun: str
    answer: SVMAnswer
    alpha: np.ndarray
    kernel: Kernel | None
    C: np.ndarray
    swapped: bool  # whether its +1 class is the problem's −1
    tol: float = 0.0  # at which its solver stops
    stopped_early: bool = False  # by max_iter

    def differences(self, svm: SVM) -> Iterator[tuple[str, str, bool]]:
        """A name, a sentence, and whether it can matter, for each way that the problems differ."""
        # A function may be any kernel under another name.
        if (
            self.kernel
            and not isinstance(svm.kernel, Function)
            and not _same_kernel(self.kernel, svm.kernel)
        ):
            sentence = f"has the kernel {self.kernel}, and the problem has {svm.kernel}"
            yield "other_kernel", f"The {self.noun} {sentence}.", True
        if not self.C.all():  # NuSVC keeps no C
            yield "other_problem", HINTS["other_problem"], True
            return
        differs = ~np.isclose(self.C, svm.C, rtol=NEGLIGIBLE, atol=0)
        differs &= self.alpha <= self.C * 1.000001  # a larger α shows a sample weight
        binds = np.isclose(self.alpha, self.C, rtol=NEGLIGIBLE, atol=0) | (
            self.alpha > svm.C * 1.000001
        )
        matters = bool(np.any(differs & binds))
        # An SVC does not keep its sample weights, so unequal C alone shows no difference.
        if matters or (differs.any() and svm.C.min() == svm.C.max()):
            i = (differs & binds if matters else differs).argmax()
            uniform = self.C.min() == self.C.max() and svm.C.min() == svm.C.max()
            where = "" if uniform else f" at point {i + 1}"
            sentence = f"has {_price(self.C[i])}{where}, and the problem has {_price(svm.C[i])}"
            yield "other_C", f"The {self.noun} {sentence}.", matters


def read_fitted(svm: SVM, fitted: Any) -> Fitted:
    """Recognise the object by its attributes, since this layer imports none of their classes."""
    if isinstance(getattr(fitted, "svm", None), SVM) and hasattr(fitted, "alpha"):
        return _from_solution(svm, fitted)
    if all(hasattr(fitted, name) for name in ("dual_coef_", "support_", "classes_")):
        return _from_svc(svm, fitted)
    if hasattr(fitted, "kernel") and hasattr(fitted, "fit") and not hasattr(fitted, "support_"):
        raise InputError(f"This {type(fitted).__name__} is not fitted. Call its fit(X, y) first.")
    raise InputError(
        f"Cannot check this {type(fitted).__name__}. Give a fitted SVC (of a pipeline, its last "
        "step), a Model, an exact solution or a mapping, or give w=, b= and alpha= by name."
    )


def with_differences(fitted: Fitted, report: Report) -> Report:
    """The report, with how the fitted problem differs, or how early its solver stopped."""
    if not isinstance(report, SVMReport):
        return report
    mistakes, remarks = {}, []
    if fitted.swapped:
        remarks.append(f"The {fitted.noun} has the other class as +1, so its f was negated.")
    for name, sentence, matters in fitted.differences(report.candidate.svm):
        if matters and not report:
            mistakes[name] = sentence
        elif name != "other_problem":
            remarks.append(sentence)
    low, high = report.bracket
    if fitted.noun == "SVC" and 0 < high < np.inf:
        remarks.append(
            f"The optimum lies between {number(low, 9)} and {number(high, 9)}, so the SVC stopped "
            f"within {short(max(high - low, 0) / high)} of it, in relative terms."
        )
        if not report and not mistakes and report.worst < 1:
            passes = f"It passes at tol={passing_tolerance(report.worst)}."
            remarks.append(passes + _remedy(report, fitted))
    return diagnosed(report.with_remarks(*remarks), mistakes)


def _remedy(report: SVMReport, fitted: Fitted) -> str:
    """Advice, only where the SVC's own rule for stopping explains what is left."""
    if fitted.stopped_early:
        return " The SVC ran into its max_iter, so raise that."
    # libsvm keeps K in single precision, which no tol makes up for.
    if fitted.tol > LIBSVM_FINEST_TOL and misplacement(report.candidate) <= 10 * fitted.tol:
        return " A smaller tol in the SVC itself takes it closer."
    return ""


def _from_solution(svm: SVM, solution: Any) -> Fitted:
    source = solution.svm
    _require_size(svm, len(source.y), "solution")
    sign = _orientation(source.y, svm.y, "solution")
    alpha = as_floats(solution.alpha, "alpha")
    has_w = solution.w is not None and _same_kernel(source.kernel, svm.kernel)
    if has_w and source.X.shape != svm.X.shape:
        raise InputError("The solution has other features than the problem. Fit it on svm.X.")
    answer = SVMAnswer(
        w=sign * as_floats(solution.w, "w") if has_w else None,
        b=sign * float(solution.b),
        alpha=alpha,
        xi=None if svm.is_hard else as_floats(solution.xi, "xi"),
    )
    kernel, C = source.kernel, source.C
    return Fitted(noun="solution", answer=answer, alpha=alpha, kernel=kernel, C=C, swapped=sign < 0)


def _from_svc(svm: SVM, svc: Any) -> Fitted:
    if len(svc.classes_) != 2:
        raise InputError(
            f"The SVC has {len(svc.classes_)} classes, and the problem has two. "
            "Fit it on the same two classes."
        )
    m, support, kernel = len(svm.y), np.asarray(svc.support_), _kernel_of(svc)
    _require_size(svm, getattr(svc, "shape_fit_", (m,))[0], "SVC")
    if not isinstance(kernel, Precomputed | Function | None) and svm.kernel != Precomputed():
        theirs, ours = as_floats(svc.support_vectors_, "support_vectors_"), svm.X[support]
        if theirs.shape != ours.shape or not np.allclose(theirs, ours, rtol=DEFAULT_TOL, atol=0):
            raise InputError(
                "The SVC was fitted on other points than the problem has. Give both the same X, "
                "in the same order and scaled in the same way."
            )
    # dual_coef_ is yα with classes_[1] as +1, so its signs tell which class that is.
    beta = as_floats(svc.dual_coef_, "dual_coef_").ravel()
    sign = _orientation(beta, svm.y[support], "SVC")
    alpha = np.zeros(m)
    alpha[support] = abs(beta)
    weights = np.asarray(getattr(svc, "class_weight_", (1.0, 1.0)))
    return Fitted(
        noun="SVC" if svc.C else "NuSVC",
        answer=SVMAnswer(alpha=alpha, b=sign * float(svc.intercept_[0])),
        alpha=alpha,
        kernel=None if svm.kernel == Precomputed() or kernel == Precomputed() else kernel,
        C=float(svc.C) * weights[(sign * svm.y > 0).astype(int)],
        swapped=sign < 0,
        tol=float(getattr(svc, "tol", 0.0)),
        stopped_early=bool(getattr(svc, "fit_status_", 0)),
    )


def _kernel_of(svc: Any) -> Kernel | None:
    if isinstance(kernel := getattr(svc, "kernel_", None), Kernel):
        return kernel
    if not isinstance(svc.kernel, str):
        return None
    if svc.kernel in ("linear", "precomputed"):
        return Linear() if svc.kernel == "linear" else Precomputed()
    gamma = getattr(svc, "_gamma", svc.gamma)  # the number that "scale" or "auto" came to
    if isinstance(gamma, str) or gamma == 0 or (svc.kernel == "poly" and svc.degree == 0):
        return None
    if svc.kernel == "poly":
        return Polynomial(degree=svc.degree, gamma=float(gamma), coef0=svc.coef0)
    if svc.kernel == "sigmoid":
        return Sigmoid(gamma=float(gamma), coef0=svc.coef0)
    return RBF(gamma=gamma)


def _same_kernel(one: Kernel, other: Kernel) -> bool:
    if type(one) is not type(other) or not isinstance(one, Polynomial | RBF | Sigmoid):
        return one == other
    pairs = zip(vars(one).values(), vars(other).values(), strict=True)
    return all(np.isclose(float(u), float(v), rtol=STEP_ROUNDING, atol=0) for u, v in pairs)


def _require_size(svm: SVM, m: int, noun: str) -> None:
    if m != len(svm.y):
        raise InputError(
            f"The {noun} was fitted on {m:,} points, and the problem has {len(svm.y):,}. "
            "Give both the same X and y."
        )


def _orientation(signed: np.ndarray, y: np.ndarray, noun: str) -> int:
    for sign in (1, -1):
        if np.all(sign * signed * y >= 0):
            return sign
    raise InputError(f"The {noun} was fitted on other labels. Give both the same y.")


def _price(C: float) -> str:
    return "a hard margin" if np.isinf(C) else f"C = {number(C, 10)}"
