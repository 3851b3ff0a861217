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
points = theory.circle_stationary_points(bowl)
assert len(points) == 4 and all(np.allclose(bowl @ p.x, -p.nu * p.x) for p in points)
""",
    "04_duality": """
assert exact.gap == 0 and sum(exact.alpha) == sum(value**2 for value in exact.w)
assert np.allclose([svmqp.fit(first).objective, svmqp.fit(second).objective], 1 / 2)
assert products.sum() == 0 and not report and np.allclose(alone.w, model.w)
assert 2 in idle.on_margin and 2 not in idle.support
""",
    "05_soft_margin": """
assert np.isclose(model.alpha.sum(), model.w @ model.w + model.xi.sum())
assert list(three.errors) == [1, 0] and np.ptp(sweep.errors) <= 3
assert np.all(np.diff(sweep.margin) < 1e-9) and not verdict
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
flat = svmqp.soft_margin(*data.moons(m=60), C=10)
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
assert np.allclose(halved.alpha[:2], 0.25, atol=1e-4)  # the split is free, so nothing polishes it
assert np.allclose(sorted(whole.alpha[:2]), [0, 0.5])
""",
}
