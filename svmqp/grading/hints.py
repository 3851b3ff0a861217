"""Each mistake's stable name, and a hint that points at it without giving the answer away."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from svmqp.qp.report import Report

_Report = TypeVar("_Report", bound=Report)

HINTS = {
    # Steps of a method
    "infeasible_start": "The method must start from a point that satisfies every constraint. For "
    "the simplex method, that point must be a vertex.",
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
    "P_halved": "P is half as large as it should be. The ½ of ½xᵀPx is already part of the "
    "standard form.",
    "P_doubled": "P is twice as large as it should be. Write out ½xᵀPx, and compare it with the "
    "objective.",
    "b_penalised": "Your objective has a term in b. The width of the margin depends only on w.",
    "b_left_out": "Your constraints do not have the offset b. It is an unknown, just as w is.",
    "label_off_b": "The column of b in G has the same sign in every row: in y(w·x + b), the label "
    "multiplies b as well as w·x.",
    "P_triangular": "Your P has only one triangle, as some solvers take it: in ½xᵀPx it is "
    "symmetric, so mirror the entries across the diagonal.",
    "objective_sign": "Signs in your objective are reversed: a QP minimises ½xᵀPx + cᵀx, so a "
    "maximum changes the sign of both terms, and a minimum of neither.",
    "G_sign": "Signs in G are reversed: bring each constraint into the form Gx ≤ h before you "
    "read off its row.",
    "h_sign": "Signs in h are reversed: turning ≥ into ≤ changes both sides of a constraint.",
    "labels_01": "Your matrices use the labels 0 and 1. The formulas of the SVM need −1 and +1.",
    "slack_bound_missing": "Your slack variables may be negative. Add the constraints ξ ≥ 0.",
    "upper_bound_missing": "Your dual has no upper bound on α. See what stationarity in ξ says "
    "about α and C.",
    "lower_bound_missing": "The multiplier of an inequality has a fixed sign, and you have left "
    "out that condition.",
    "equality_missing": "An equality is missing. Where L is linear in a variable, the factor of "
    "that variable must be 0.",
    "K_for_Q": "Your P is the Gram matrix without the labels. Substitute w = Σαyx into ½‖w‖².",
    "dual_not_negated": "The dual is a maximisation and a QP minimises, so check the sign of "
    "each term of your objective.",
    "other_form": "These are the matrices of the other problem. Check whether the question asks "
    "for the primal or the dual.",
    # Numbers, on any problem
    "rounded": "Your answer is the optimum with too few digits. Give more digits, or fractions.",
    "stopped_early": "Your program is right, but its solver stopped too early.",
    "numbered_otherwise": "Your set has a number that is not in the question. Use the numbers that "
    "the question gives to the points or to the constraints.",
    "objective_negated": "Your objective has the wrong sign. If you turned a maximum into a "
    "minimum, or solved the dual as a minimum, change the sign back.",
    "objective_doubled": "Your objective is twice the optimal value. Look for a missing half.",
    "sign_of_lam": "Your λ has the wrong sign. If you gave a Lagrangian, λ must have the sign that "
    "fits it. With the usual Lagrangian, the multiplier of an inequality is never negative.",
    "sign_of_nu": "Your ν has the wrong sign. If you gave a Lagrangian, ν must have the sign that "
    "fits it. The usual one adds ν times (left side − right side) for a minimum, and subtracts "
    "that for a maximum.",
    "sign_of_price": "Your price has the wrong sign. A price is the change of the optimal value "
    "when the right side of the constraint grows by one unit.",
    "multipliers_halved": "Your multipliers are half of what they should be. Look for a missing "
    "factor of two in the gradient of the objective.",
    "multipliers_doubled": "Your multipliers are twice what they should be. Look for an extra "
    "factor of two in the gradient of the objective.",
    "gradient_halved": "Your gradient of the quadratic term seems to be half of the right one. "
    "Remember that the derivative of x² is 2x.",
    "gradient_doubled": "Your gradient of the quadratic term seems to be twice the right one. "
    "Remember that the gradient of ½xᵀPx is Px.",
    "multiplier_order": "Your multipliers have the right values in the wrong order. Give them in "
    "the order in which the problem states its constraints.",
    "unconstrained_minimum": "Your point is the optimum without the constraints, and it violates "
    "at least one of them. Which constraints hold with equality at the optimum?",
    "wrong_active_set": "Your point is the best one for another set of active constraints. If it "
    "violates a constraint, make that one active. If it is feasible, another point is better, so "
    "drop a constraint that has a negative multiplier.",
    "not_global": "Your point satisfies the KKT conditions, but another point is better. This "
    "problem has several KKT points, so compare the objective at all of them.",
    "not_all_optima": "All of your points are optimal, but other points are optimal too.",
    "different_optima": "This problem has several optima, and your parts belong to different ones. "
    "Take all of them from the same optimum.",
    "other_start": "Your steps do not begin at the start that the question gives.",
    "unfinished": "Your steps are right, but they stop too early.",
    # Numbers, on an SVM
    "sign_of_b": "b has the wrong sign. Check whether the question writes w·x + b or w·x − b.",
    "margin_doubled": "You gave the full width of the margin. The question asks for the distance "
    "from the boundary to one side of it.",
    "width_halved": "You gave the distance from the boundary to one side of the margin. The "
    "question asks for the full width, from one side to the other.",
    "signed_alpha": "Your α have the signs of the labels, as dual_coef_ has in scikit-learn. But α "
    "is the multiplier of an inequality, so it is never negative.",
    "w_normalised": "Your w has the right direction, but you gave it length one. Its length "
    "matters, because it sets the width of the margin.",
    "w_scaled": "Your boundary is in the right place, but w and b have the wrong scale. What "
    "should yf be for a point on the margin?",
    "b_averaged_over_bound": "Your b is an average that includes support vectors with α = C. Use "
    "only those below C, because only they must lie on the margin.",
    "b_from_free_only": "Your b comes from a w that leaves out the support vectors with α = C. "
    "Every support vector contributes to w.",
    "other_C": "This is the optimum for another value of C. Check C, and any extra factor in your "
    "objective. A hard margin has no upper bound on α.",
    "not_widest": "Your boundary separates the classes, but another one has a wider margin.",
    "w_and_b_negated": "Your boundary is in the right place, but the classes are on the wrong "
    "sides. f must be positive on the positive class, so change the signs of w and b.",
    "alpha_halved": "Your α are half of what they should be. The objective is ½‖w‖², so "
    "stationarity gives w = Σαyx, with no other factor.",
    "alpha_doubled": "Your α are twice what they should be, as if the objective were ‖w‖². With "
    "½‖w‖², stationarity gives w = Σαyx.",
    "alpha_normalised": "Your α have the right proportions, but they sum to one in each class. "
    "Find their scale from w = Σαyx.",
    "feature_order": "Your w has the right weights, but in another order of the features.",
    "other_kernel": "This was fitted with another kernel than the problem has.",
    "other_problem": "A NuSVC solves the ν-SVM, which is another problem and has no C. Fit an SVC "
    "with the problem's C, or check against svmqp.problems.nu_svm.",
}

# Mistakes in formulas, and in a primal or a dual of any form.
HINTS |= {
    "half_lost": "Your squared terms are twice as large as they should be. Look for a lost ½.",
    "half_extra": "Your squared terms are half as large as they should be. Look for a ½ too many, "
    "or for a factor that was lost in a derivative.",
    "min_for_max": "You have min and max the wrong way round. The dual of a minimum is a maximum, "
    "and the dual of a maximum is a minimum.",
    "term_sign": "A term has the wrong sign. Check each minus sign in front of a bracket.",
    "dual_scaled": "Your objective is a multiple of the dual function. Only the dual function "
    "itself is a bound on the optimal value, so do not scale it.",
    "constant_wrong": "Your formula is right but for its constant term. Keep every constant of L.",
    "constraint_missing": "A constraint is missing. Go through the constraints one by one, and "
    "remember signs such as x ≥ 0.",
    "signs_ignored": "This is the dual of the problem without its sign constraints, such as x ≥ 0. "
    "Give each of those a multiplier too.",
    "inequality_reversed": "An inequality points the wrong way. Multiplying by a negative number "
    "turns ≤ into ≥.",
    "multiplier_sign": "The sign of a multiplier does not fit your Lagrangian. At a feasible point "
    "of a minimum, no term that you add to the objective may be positive.",
    "domain_missing": "The dual function has a domain. Where L is linear in a variable, g is "
    "infinite unless the factor of that variable is 0. Add this, as in: g = ... if ... = 0.",
    "stationarity_missing": "A derivative is missing. Set the derivative of L to 0 for every "
    "variable.",
    "slackness_missing": "Complementary slackness is missing. Each inequality needs multiplier × "
    "slack = 0.",
    "only_for_these_numbers": "Your formula fits the numbers of this problem, but not other data. "
    "Check that each letter, such as C, stands wherever it should.",
    "classifier_scaled": "Your boundary is in the right place, but f has another scale. For an "
    "SVM, f is +1 or −1 on the margin.",
    "classes_swapped": "Your boundary is in the right place, but f has the wrong sign on each "
    "side of it.",
}


def diagnosed(report: _Report, mistakes: Mapping[str, str]) -> _Report:
    """The report with these mistakes, given as a hint for each name."""
    return replace(report, mistakes=tuple(mistakes), hints=tuple(mistakes.values()))
