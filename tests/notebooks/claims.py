"""What each lesson's text says about its own data, as code to be run after its last cell."""

CLAIMS = {
    "01_margins": """
assert np.allclose(model.w, widest.w) and np.isclose(model.b, widest.b)
assert np.any(gaussians.predict(X_far) != y_far)
assert best.rho <= model.margin < best.rho + 0.002
""",
    "02_qp": """
assert list(svmqp.fit(svm).on_margin) == [0, 1, 2]
objectives = [result.objective for result in comparison.results.values()]
assert len(objectives) >= 3 and np.allclose(objectives, objectives[0], rtol=1e-4)
""",
    "03_kkt": """
found = {(*p.values.values(), *p.multipliers.values(), p.kind) for p in stationary}
assert found == {
    *((x, 0, -1, "global minimum") for x in (1, -1)),
    *((0, y, -2, "global maximum") for y in (1, -1)),
}
""",
    "04_duality": """
assert exact.gap == 0 and sum(exact.alpha) == sum(value**2 for value in exact.w)
assert np.allclose([svmqp.fit(first).objective, svmqp.fit(second).objective], 1 / 2)
assert products.sum() == 0 and not report and np.allclose(alone.w, model.w)
assert 2 in idle.on_margin and 2 not in idle.support
""",
    "05_soft_margin": """
assert np.isclose(model.alpha.sum(), model.w @ model.w + model.xi.sum())
assert list(three.errors) == [1, 0, 0] and not verdict
sweep = theory.sweep_C(svm.subset(~held), np.logspace(-2, 2, 9))
assert np.allclose(sweep.margin, [path.at(C).margin for C in sweep.C])
assert np.all(np.diff(sweep.margin) < 1e-9) and len(fresh[1]) == len(svm.y) // 4
""",
    "06_kernels": """
assert abs(difference).max() < 1e-6 and np.allclose(Phi @ Phi.T, K) and kept.sum() == 3
# The largest γ: every point is an island, and much of the rest is wrong.
assert old == 1 and new < 0.8 and len(model.support) > 0.9 * len(model.alpha)
""",
    "07_algorithms": """
assert [step.clipped for step in steps[:3]] == [False, False, True]
assert svmqp.check(svm, alpha=steps[-1].alpha) and len(working) < 100
assert idle.raw.alpha[2] > 1e-5 and idle.alpha[2] == 0
assert model.alpha.max() < 1e-5
assert counts["second-order"] < counts["most-violating"] < counts["platt"] < counts["random"] < most
flat = svmqp.soft_margin(*data.moons(m=10, seed=10), C=10)
runs = (smo_steps(flat, rule, tol=1e-3, max_steps=900) for rule in list(rules)[:3])
platt, *others = (len(list(run)) for run in runs)
assert platt < min(others)
""",
    "08_generalisation": """
assert collinear.n_separable == 6 and len(triangle.essential_support) == 3
assert list(np.flatnonzero(f * svm.y < 0)) == list(shortcut.errors)
assert all(np.all(np.less(table["SVM"], table["bound"])) for table in results.values())
ratios = [np.mean(np.divide(table["perceptron"], table["SVM"])) for table in results.values()]
assert ratios[0] > 1 and ratios[1] > 1 and ratios[2] < 1
assert final[0, "margin"][0] < final[0, "random"][0] / 2
(margin, margin_bar), (random, random_bar) = final[0.2, "margin"], final[0.2, "random"]
assert abs(margin - random) < np.hypot(margin_bar, random_bar)
""",
    "09_practice": """
assert np.mean(claimed) < 0.45 < np.mean(real)
held_out = path.validation_errors(scaler.transform(X_held), y_held)["errors"]
assert min(held_out) < held_out[-1] < held_out[0]
assert np.all(path.at(100).predict(scaler.transform(X_fit)) == y_fit)
""",
    "10_digits": """
assert all(len(each.reports_) == 45 and all(each.reports_) for each in machines.values())
rate = {name: np.mean(labels != test.y) for name, labels in predicted.items()}
assert same and abs(rate["polynomial"] - rate["Gaussian"]) < standard_error
assert max(rate["polynomial"], rate["Gaussian"]) < rate["linear"] - 2 * standard_error
assert pixels == 64 or round(100 * rate["polynomial"], 1) == 4.7
plain, deskewed, virtual = (100 * wrong.mean() for wrong in taught.values())
if pixels == 64:
    assert min(deskewed, virtual) > plain - 0.5
else:
    assert plain > deskewed > virtual and (round(plain, 1), round(virtual, 1)) == (4.4, 3.1)
assert rivals["neural network, deskewed"].sum() < rivals["neural network"].sum()
""",
    "11_proteins": """
assert model.w is None and np.isclose(model.margin, (beta @ gram @ beta) ** -0.5)
assert len(model.support) > len(gram) / 2 and ks[scores.mean(axis=1).argmax()] == 3
assert 1 < gram[same & others].mean() / gram[~same].mean() < 1.3
assert "Made-up" in proteins.name or abs(np.mean(areas) - 0.89) < 0.01
""",
    "12_playground": """
degenerate = svmqp.hard_margin(*data.degenerate())
halved, whole = (svmqp.fit(degenerate, backend) for backend in ("ipm", "smo"))
assert len(np.setdiff1d(whole.on_margin, whole.possible_support)) == 2
assert len(whole.essential_support) == 1
assert np.allclose([halved.alpha[:2], whole.alpha[:2]], 0.25)
assert np.allclose(sorted(whole.raw.alpha[:2]), [0, 0.5])
pentagon = Playground(scene="QP").qp
assert any(step.dropped is not None for step in svmqp.train.active_set_steps(pentagon, [2, 0]))
""",
    "13_active_set": """
assert held.objective > best.objective and min(held.nu) < 0 and best.lam[1] == 0
blocked = walk[3]
assert tuple(blocked.x) == (1, 0) and 5 * blocked.length == 3 and blocked.blocking == 0
assert len(steps) < len(list(active_set_steps(nearby, start=walk[0].x)))
assert all(len(step.working_set) == 2 for step in edges if step.lam is not None)
assert offer.x == plan.lam[:3] == (1, 2, 0) and offer.lam[-2:] == plan.x == (3, 4)
assert svmqp.solve_exact(variants["a table earns 3"]).range_of("x", 0) == (1, 3)
assert labour == (0, 2) and np.allclose(np.diff(earned)[7:9] / 0.5, [2, 0])
assert len({(outcome(lp), outcome(lp.dual(reduced=True))) for lp in cases.values()}) == 4
""",
    "14_losses": """
assert exact.alpha == tuple(2 * xi for xi in exact.xi)
assert np.isclose(hinge.alpha[-1], 1) and square.alpha[-1] > 4
assert len(square.support) > 0.8 * len(square.alpha) > 2 * len(hinge.support)
assert svmqp.fit(problems.nu_svm(*clouds, nu=0.05)).rho < 1e-9
assert np.mean(by_nu.xi > 1e-9) <= 0.5 <= np.mean(by_nu.alpha > 0)
assert np.allclose(by_nu.w / by_nu.rho, by_C.w)
assert np.all(np.diff([len(each.support) for each in tubes]) < 0)
assert np.ptp(tubes[-1].predict(curve[0])) < 0.8 * np.ptp(tube.predict(curve[0]))
assert np.all(abs(miss[tube.support]) > epsilon - 1e-6)
assert region.predict(remote) == -1 and plane.predict(remote) == 1
round_ball = svmqp.fit(problems.enclosing_ball(unlabelled, 1 / 12, kernel=RBF(gamma=0.7)))
assert np.allclose(round_ball.alpha, region.alpha) and not np.allclose(ball.alpha, plane.alpha)
""",
    "15_beyond_svms": """
assert np.allclose(simplex.x, [0.7, 0.3, 0, 0]) and np.allclose(guesses["max(0, p − ν)"], simplex.x)
assert exact.r == projected.x and features.shape == (442, 10)
assert np.all(np.greater(gaps, np.subtract(errors, floor))) and gaps[-1] < 1e-3 * gaps[0]
s3 = np.sign(path.w[:, 6])
assert diabetes.feature_names[6] == "s3" and s3[s3 != 0][0] == -1 and s3[-1] == 1
assert np.all(np.diff(abs(path.w).sum(axis=1)) > 0)
assert mix.x[3] > 0.01 and abs(mix.x[4]) < 1e-12
assert np.isclose((mix.objective - lower.objective) / step, mix.price, rtol=1e-3)
""",
    "16_modelling": """
assert (plan.values["bread"], plan.values["cake"], plan.objective) == (3, 4, 17)
assert [5 * plan.prices[name] for name in ("flour", "oven", "eggs")] == [7, 1, 0]
assert list(by_flour.breakpoints)[-2:] == [5, 30] and by_flour.at(40).objective == 17 + 28
assert [3 * p for p in theory.path(bakery, "cost of bread").breakpoints][-2:] == [2, 12]
assert trays > 0 and with_rolls.objective > 17
""",
}
