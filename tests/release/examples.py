"""One object of each kind that the manual describes, under its name in the files of this folder."""

import numpy as np
import pytest

import svmqp
from svmqp import grading, homework, problems, theory, train


def raised(function, *arguments, **options):
    with pytest.raises(svmqp.SvmqpError) as caught:
        function(*arguments, **options)
    return caught.value


def playground():
    from svmqp.playground import Playground

    return Playground()


def examples():
    """Each value is a function that makes the object, so that one failure hides no other."""
    X, y, t = [[0, 0], [2, 0], [0, 2]], [-1, 1, 1], [0, 1, 3]
    svm, qp = svmqp.hard_margin(X, y), svmqp.QP(P=[[2]], G=[[-1]], h=[-1])
    model = svmqp.fit(svm)
    overlap, infeasible = svmqp.hard_margin([0, 1, 2], [1, -1, 1]), svmqp.QP(c=[1], lb=1, ub=0)
    named = {
        "squared_hinge": problems.squared_hinge(X, y, 1),
        "origin_svm": problems.origin_svm(X, y, 1),
        "nu_svm": problems.nu_svm(X, y, 0.5),
        "l1_svm": problems.l1_svm(X, y, 1),
        "svr": problems.svr(X, t, 1, 0.5),
        "one_class": problems.one_class(X, 0.5),
        "enclosing_ball": problems.enclosing_ball(X),
        "lasso": problems.lasso(X, t, 1),
        "portfolio": problems.portfolio([[1, 0], [0, 2]], [1, 2], 1.5),
        "projection": problems.projection([2, 2], G=[[1, 1]], h=[1], A=[[1, -1]], k=[0]),
    }
    return {
        **{f"fit({name})": lambda p=p: svmqp.fit(p) for name, p in named.items()},
        **{f"solve_exact({name})": lambda p=p: svmqp.solve_exact(p) for name, p in named.items()},
        "SVM": lambda: svm,
        "Model": lambda: model,
        "QP": lambda: qp,
        "QP.sparse": lambda: qp.sparse,
        "QP.dual": lambda: qp.dual(reduced=True),
        "QP.dual.derivation": lambda: qp.dual(reduced=True).derivation,
        "Problem": lambda: named["svr"],
        "CATALOGUE": lambda: problems.CATALOGUE["svr"],
        "Solution": lambda: svmqp.solve(qp),
        "Check": lambda: model.report["stationarity"],
        "Table": model.points,
        "check_kkt": lambda: svmqp.check_kkt(qp, [1], [2]),
        "check": lambda: svmqp.check(svm, w=[1, 1], b=-1),
        "check(qp)": lambda: svmqp.check(qp, x=[1]),
        "check_formulation": lambda: svmqp.check_formulation(svm, svm.primal()),
        "certify": lambda: svmqp.certify(svm),
        "certify(qp)": lambda: svmqp.certify(qp),
        "compare_backends": lambda: svmqp.compare_backends(qp, ["osqp"]),
        "solve_exact": lambda: svmqp.solve_exact(svm),
        "solve_exact(qp)": lambda: svmqp.solve_exact(qp),
        "derive": lambda: svmqp.derive(svm),
        "from_primal": lambda: svm.from_primal([1, 1, -1], [1, 0.5, 0.5]),
        "smo_steps": lambda: next(train.smo_steps(svm)),
        "active_set_steps": lambda: next(iter(train.active_set_steps(qp, start=[2]))),
        "history": lambda: svmqp.fit(svm, "ipm").history[0],
        "NotSeparableError": lambda: raised(svmqp.fit, overlap),
        "NotSeparableError.certificate": lambda: raised(svmqp.fit, overlap).certificate,
        "InfeasibleError.certificate": lambda: raised(svmqp.solve, infeasible).certificate,
        "UnboundedError.certificate": lambda: raised(svmqp.solve, svmqp.QP(c=[1])).certificate,
        "NotConvexError": lambda: raised(svmqp.QP, P=[[-1]]),
        "CheckFailed": lambda: raised(svmqp.check_kkt(qp, [2], [4]).assert_passed),
        "SVC": lambda: svmqp.SVC().fit(X, y),
        "Polynomial": svmqp.kernels.Polynomial,
        "mercer_test": lambda: svmqp.kernels.mercer_test(svmqp.kernels.RBF(), X),
        "Dataset": lambda: svmqp.data.load_digits()[0],
        "optima_of": lambda: grading.optima_of(svm),
        "Marks": lambda: homework.mark(svm, {"b": -1}, points={"b": 1}),
        "sweep_C": lambda: theory.sweep_C(svm, [1, 2]),
        "path_C": lambda: theory.path_C(svm),
        "path_C.events": lambda: theory.path_C(svm).events[0],
        "path_lasso": lambda: theory.path_lasso(named["lasso"]),
        "path_frontier": lambda: theory.path_frontier(named["portfolio"]),
        "directional_margin": lambda: theory.directional_margin(svm, [1, 0]),
        "nearest_points": lambda: theory.nearest_points(model),
        "gaussian_discriminant": lambda: theory.gaussian_discriminant(*svmqp.data.overlapping()),
        "circle_stationary_points": lambda: theory.circle_stationary_points(np.diag([1, 2]))[0],
        "shatter": lambda: theory.shatter(X),
        "leave_one_out": lambda: theory.leave_one_out(model),
        "perceptron": lambda: theory.perceptron(X, y),
        "active_learning": lambda: theory.active_learning(svm, 3),
        "Grader": grading.Grader,
        "Playground": playground,
    }
