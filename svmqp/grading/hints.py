"""Each mistake's stable name, and a hint that points at it without giving the answer away."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from svmqp.qp.report import Report

_Report = TypeVar("_Report", bound=Report)

HINTS = {
    # Steps of a method
    "infeasible_start": "The method must start from a point that meets every constraint. For the "
    "simplex method, that point must be a vertex.",
    "first_tableau": "Your first tableau does not state the problem. Give each inequality a slack "
    "variable, and check the signs in the objective's row.",
    "entering_variable": "A variable may enter the basis only if the objective improves as that "
    "variable rises. Look at the signs in the objective's row.",
    "entering_against_rule": "Your pivot is allowed, but the question names a rule. Dantzig's rule "
    "takes the variable that improves the objective fastest, and Bland's takes the first that "
    "improves it.",
    "ratio_test": "Check the ratio test. Divide each right side by its entry in the entering "
    "column, for the positive entries only, and pivot in the row with the smallest ratio.",
    "row_operations": "Your pivot is allowed, but the row operations have an error. Divide the "
    "pivot's row by the pivot, and subtract multiples of it from every other row.",
    "not_adjacent": "One pivot moves along one edge, so it cannot skip a vertex.",
    "blocking_row": "Your step crosses a constraint. Stop at the first constraint in the way, and "
    "add it to the working set.",
    "dropped_row": "Only a constraint with a negative multiplier may leave the working set. If "
    "the question names a rule, that rule says which one.",
    "working_set": "Check your working set. A constraint joins it when it stops a step, and leaves "
    "it when the direction is zero and its multiplier is negative.",
    "step_length": "Your step has the wrong length. Go to the best point on the line, unless a "
    "constraint stops you earlier.",
    "not_a_pair": "SMO changes exactly two multipliers in each step.",
    "pair_against_rule": "Your update is right for its pair, but the question names a rule that "
    "chooses another pair.",
    "not_clipped": "Your step takes a multiplier outside its bounds. Clip the step, so that both "
    "multipliers stay between zero and C.",
    "clipped_alone": "When you clip one multiplier, shorten the step of the other one too. "
    "Otherwise Σαy changes.",
    "labels_in_update": "Your step changes Σαy. With equal labels, one α rises and the other "
    "falls. With different labels, both move in the same direction.",
    # Matrices
    "P_halved": "P has half the weight that it should have beside the linear term: the ½ of "
    "½xᵀPx is already part of the standard form.",
    "P_doubled": "P has twice the weight that it should have beside the linear term: write out "
    "½xᵀPx, and compare it with the objective.",
    "b_penalised": "Your objective charges for the size of b: which variables does the width of "
    "the margin depend on?",
    "b_left_out": "Your constraints leave no freedom for the offset b, which is an unknown just "
    "as w is.",
    "label_off_b": "The column of b in G has the same sign in every row: in y(w·x + b), the label "
    "multiplies b as well as w·x.",
    "P_triangular": "Your P has only one triangle, as some solvers take it: in ½xᵀPx it is "
    "symmetric, so mirror the entries across the diagonal.",
    "objective_sign": "Signs in your objective are reversed: a QP minimises ½xᵀPx + cᵀx, so a "
    "maximum changes the sign of both terms, and a minimum of neither.",
    "G_sign": "Signs in G are reversed: bring each constraint into the form Gx ≤ h before you "
    "read off its row.",
    "h_sign": "Signs in h are reversed: turning ≥ into ≤ changes both sides of a constraint.",
    "labels_01": "Your matrices use the labels 0 and 1: see what a label of 0 does to each "
    "formula that has y in it.",
    "slack_bound_missing": "Nothing in your constraints keeps a slack from going negative and "
    "earning a reward.",
    "upper_bound_missing": "C appears nowhere in your dual: what does stationarity in ξ say "
    "about α?",
    "lower_bound_missing": "Your dual lets α take either sign: what must hold for the multiplier "
    "of an inequality?",
    "equality_missing": "Your dual has no equality: what does stationarity in b give?",
    "K_for_Q": "Your P is the plain Gram matrix: substitute w into ½‖w‖², and see what else comes "
    "along with each α.",
    "dual_not_negated": "The dual is a maximisation and a QP minimises, so check the sign of "
    "each term of your objective.",
    "other_form": "These are the right matrices for the other one of the two problems: see "
    "whether you meant form='primal' or form='dual'.",
    "sign_of_b": "b has the other sign convention: see whether you wrote w·x + b, or w·x − b, "
    "which needs offset='minus' (--offset minus).",
    "signed_alpha": "Your α carry the signs of the labels, as scikit-learn's dual_coef_ does, "
    "but the multiplier of an inequality has only one sign.",
    "w_normalised": "Your w points the right way but has length 1, and here its length is what "
    "sets the width of the margin.",
    "w_scaled": "Your boundary is in the right place, but w and b are on the wrong scale: what "
    "should yf be on the margin?",
    "b_averaged_over_bound": "Your b is an average that takes in support vectors at C: for which "
    "points does KKT promise yf = 1?",
    "b_from_free_only": "Your b comes from a sum over the free support vectors alone: which "
    "points contribute to w?",
    "other_C": "This is the optimum for another C (a hard margin has C = inf, and no bound on α): "
    "check that, and any factor such as ½ or 1/m in your objective.",
    "not_widest": "Your boundary separates the classes, but another one leaves a wider margin.",
    "w_and_b_negated": "Your boundary is in the right place, but it has the classes on the wrong "
    "sides: f must be positive on the class +1, so w and b both change sign.",
    "alpha_halved": "Your α are half of what they should be: the objective is ½‖w‖², so "
    "stationarity reads w = Σαyx, with no other factor.",
    "alpha_doubled": "Your α are twice what they should be, as they are for the objective ‖w‖²: "
    "with ½‖w‖², stationarity reads w = Σαyx.",
    "alpha_normalised": "Your α are in the right proportions, but sum to 1 in each class, as the "
    "weights of the nearest points of the two hulls do: their scale comes from w = Σαyx.",
    "feature_order": "Your w has the right weights for another order of the features: "
    "kernel.feature_names(n) lists the order that is used here.",
    "other_kernel": "This was fitted with another kernel than the problem has.",
    "other_problem": "A NuSVC solves the ν-SVM, which has no C and is another problem: fit an SVC "
    "with the problem's C, or check against svmqp.problems.nu_svm.",
    "rounded": "Your answer is the optimum rounded to too few digits: give more, or fractions.",
    "sign_of_lam": "Your λ has the opposite sign convention: with L = objective + λᵀ(Gx − h), "
    "each λ is at least 0.",
    "sign_of_nu": "Your ν has the opposite sign convention: here L = objective + νᵀ(Ax − k), with "
    "a plus.",
    "multipliers_halved": "Your multipliers are half of what they should be: look for a factor of "
    "2 that is missing from the gradient of the objective.",
    "multipliers_doubled": "Your multipliers are twice what they should be: look for a factor of "
    "2 too many in the gradient of the objective.",
    "gradient_halved": "Your answer would be right if the gradient of the quadratic term were half "
    "as large: look for a missing factor of 2. The derivative of x² is 2x.",
    "gradient_doubled": "Your answer would be right if the gradient of the quadratic term were "
    "twice as large: look for a factor of 2 too many. The gradient of ½xᵀPx is Px.",
    "multiplier_order": "Your multipliers have the right values in another order: give one for "
    "each constraint, in the order in which the problem states them.",
    "unconstrained_minimum": "Your point minimises the objective without the constraints, and "
    "breaks at least one of them: which must hold with equality at the optimum?",
    "wrong_active_set": "Your point is the best one with certain constraints held as equalities, "
    "but they are the wrong ones: add one that it breaks, or drop one with a negative multiplier.",
}


def diagnosed(report: _Report, mistakes: Mapping[str, str]) -> _Report:
    """The report with these mistakes, given as a hint for each name."""
    return replace(report, mistakes=tuple(mistakes), hints=tuple(mistakes.values()))
