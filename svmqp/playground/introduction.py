"""What a newcomer reads first: a title, the problem written out, and something to try."""

from typing import Any

from svmqp.playground.controls import Controls
from svmqp.playground.digits import figure
from svmqp.playground.program import PlaneQP


def introduce_svm(controls: Controls) -> dict[str, Any]:
    """The SVM that these controls pose, and what its letters mean."""
    features = "x" if controls.kernel_name == "linear" else "φ(x)"
    letters = [
        f"f(x) = w·{features} + b is the classifier. Its sign predicts the class y = ±1.",
        "α is a point's Lagrange multiplier. A support vector has α > 0.",
    ]
    if controls.kernel_name != "linear":
        letters.insert(1, "φ(x) are the kernel's features of the point x.")
    if controls.hard:
        problem = ["minimise ½‖w‖²", "subject to yᵢf(xᵢ) ≥ 1"]
    else:
        problem = ["minimise ½‖w‖² + C Σξᵢ", "subject to yᵢf(xᵢ) ≥ 1 − ξᵢ and ξᵢ ≥ 0"]
        letters.append("ξ is a point's slack: how far yf is below 1. Each unit of it costs C.")
    return {
        "title": "Support vector machine",
        "problem": problem,
        "letters": letters,
        "experiment": "Drag a point with a ring, and then one without. Which of them moves the "
        "boundary?",
    }


def introduce_qp(program: PlaneQP) -> dict[str, Any]:
    """The same for the QP in two variables."""
    sign = "+" if program.lowest > 0 else "−"
    constant = f" {sign} {figure(abs(program.lowest), 6)}" if program.lowest else ""
    return {
        "title": "Quadratic program",
        "problem": [f"minimise f(x) = ½(x − centre)ᵀP(x − centre){constant}", "subject to Gx ≤ h"],
        "letters": [
            "f is the objective. The ellipses are its contours.",
            "λ is a constraint's Lagrange multiplier. It is 0 unless the constraint is active.",
        ],
        "experiment": "Drag the centre ⊕ into the green region, and out again. Watch each λ.",
    }
