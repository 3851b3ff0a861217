"""Three properties of marking, on seeded random problems whose formulas are written out here."""

from fractions import Fraction

import numpy as np
import pytest

from svmqp import check, derive, hard_margin, parse, problems, soft_margin
from tests.grading.seeds import seeds


def added(factors, names):
    return " + ".join(f"({factor}){name}" for factor, name in zip(factors, names, strict=True))


class Exercise:
    """min Σ pⱼxⱼ²/2 + c·x subject to Gx ≤ h, whose last row may be an equality."""

    def __init__(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        n, self.m = 2 + seed % 2, 2 + seed // 2 % 2
        self.p, self.c = rng.integers(1, 4, n), rng.integers(1, 6, n) * rng.choice([-1, 1], n)
        self.G = rng.integers(1, 5, (self.m, n)) * rng.choice([-1, 1], (self.m, n))
        self.h, self.x = rng.permutation(9)[: self.m] + 1, ["x", "y", "z"][:n]
        self.signs = ["<="] * (self.m - 1) + ["=" if seed % 3 == 0 else "<="]
        self.G[0] = self.G[0] * np.sign(-self.c @ self.G[0] or 1)
        self.problem = parse(f"min {self.objective(self.c)} st {'; '.join(self.rows(self.G))}")

    def objective(self, c):
        return f"({added(self.p, [f'{x}^2' for x in self.x])})/2 + {added(c, self.x)}"

    def rows(self, G):
        return [
            f"{added(g, self.x)} {s} {h}" for g, s, h in zip(G, self.signs, self.h, strict=True)
        ]

    def answers(self, c, G):
        """In other letters, in another order, and with some multipliers of the other sign."""
        rng, order = self.rng, self.rng.permutation(self.m)
        u, turns = rng.permutation([*"abrst"])[: self.m], rng.choice([-1, 1], self.m)
        excess = [f"({added(g, self.x)} - {h})" for g, h in zip(G, self.h, strict=True)]
        terms = [f"({turns[i]}){u[i]}{excess[i]}" for i in order]
        slopes = [f"({cj} + {added(turns * g, u)})" for cj, g in zip(c, G.T, strict=True)]
        gradient = [f"{p}{x} + {q} = 0" for p, x, q in zip(self.p, self.x, slopes, strict=True)]
        halves = [Fraction(-1, 2 * int(p)) for p in self.p]
        g = f"{added(halves, [f'{q}^2' for q in slopes])} + {added(-turns * self.h, u)}"
        signed = [i for i in order if self.signs[i] == "<="]
        signs = [f"{u[i]} {'>=' if turns[i] > 0 else '<='} 0" for i in signed]
        system = [*gradient, *self.rows(G), *signs, *(f"{u[i]}{excess[i]} = 0" for i in signed)]
        return {
            "lagrangian": " + ".join([self.objective(c), *terms]),
            "stationarity": "; ".join(rng.permutation(gradient)),
            "kkt": "; ".join(rng.permutation(system)),
            "dual_function": g,
            "dual": f"max {g} st {'; '.join(signs)}",
        }


@pytest.mark.parametrize("seed", seeds(6, quick=1))
def test_no_right_answer_is_blamed_in_another_convention(seed):
    exercise = Exercise(seed)
    answers = exercise.answers(exercise.c, exercise.G)
    check(exercise.problem, answers).assert_passed()
    for name, text in answers.items():
        check(exercise.problem, {name: text}).assert_passed()


@pytest.mark.parametrize("seed", seeds(6, quick=1))
def test_no_answer_passes_with_one_coefficient_or_sign_changed(seed):
    exercise = Exercise(seed)
    c, G, at = exercise.c.copy(), exercise.G.copy(), exercise.rng.integers(2)
    changed = c if seed % 2 else G[exercise.rng.integers(exercise.m)]
    changed[at] = -changed[at] if seed % 4 < 2 else changed[at] + 10
    for name, text in exercise.answers(c, G).items():
        assert check(exercise.problem, {name: text}).verdict == "fail", (name, text)


def random_svm(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-3, 4, (3 + seed % 2, 2)), np.array([1, -1, 1, -1])[: 3 + seed % 2]
    builders = [soft_margin, problems.squared_hinge, lambda X, y, C: problems.svr(X, y, C, 0.5)]
    return builders[seed % 3](X, y, 2) if seed % 4 else hard_margin(X + 4 * y[:, None], y)


@pytest.mark.parametrize("seed", seeds(4, quick=1))
def test_what_derive_prints_is_accepted(seed):
    for problem in (Exercise(seed).problem, random_svm(seed)):
        report = check(problem, working=derive(problem).working())
        unchecked = [line.text for line in report.lines if line.verdict == "unchecked"]
        assert report and all(text.startswith(("case", "at the")) for text in unchecked), report
