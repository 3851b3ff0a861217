"""Every tolerance of the package, with its reason.

float64 holds about 16 digits, so a computed 0 is seldom exactly 0. Each number below says how small
something must be to count as 0. Nearly all are relative: the quantity is first divided by the size
of the terms that it was computed from, so that the units of the problem do not matter.
"""

from svmqp.linalg import EPS, SINGLE_EPS

# --- Verdicts ---

# A check passes up to this relative residual. Every solver reaches it with its usual settings, and
# an answer with seven right digits passes.
DEFAULT_TOL = 1e-6

# Answers that were worked by hand come with about four digits.
BY_HAND = 1e-4

# An answer that is a whole number must be right to rounding: more digits would not help.
EXACT = 1e-12


def farthest(tol: float) -> float:
    """How far from an optimum an answer may be that passes at `tol`, as a share of its size.

    Near a minimum, an error of ε in the objective moves x by about √ε. Ten times that is too far.
    """
    return 10 * tol**0.5


# --- What counts as 0, from the most accurate kind of number to the least ---

# A number after a few operations, such as one difference.
LAST_BITS = 4 * EPS

# The same sum, added up in another order.
REORDERED_SUM = 8 * EPS

# A sum of a few products, or one step of a factorisation.
SHORT_SUM = 16 * EPS

# One sum of products, such as a row of Gx − h at a given x.
ROUNDING = 32 * EPS

# The residual of a linear system that was solved directly, as in polishing.
SOLVE_ROUNDING = 1e-13

# A number at the end of several steps of an algorithm, each of which rounds.
STEP_ROUNDING = 1e-12

# An entry of a checked optimum, such as a slack or a multiplier. A condition number of 10,000 turns
# SOLVE_ROUNDING into this.
NEGLIGIBLE = 1e-9

# This stands in for a divisor of 0. The second can also be multiplied by other small numbers.
UNDERFLOW, TINY = 1e-300, 1e-100

# An entry that may be 0 is measured against at least this share of the largest entry beside it.
LEAST_SHARE = 1e-3

# Newton's method on a smooth problem works with 60 digits, and the last third are not trusted.
NEWTON_NOISE = 1e-40

# The second-order test works with 50 digits. An eigenvalue below this share of the Hessian is 0.
HESSIAN_NOISE = 1e-30

# --- The data ---

# A matrix may differ this much from its transpose. XXᵀ that was summed in two orders does.
SYMMETRY_TOL = 1e-10

# The same for a matrix that was computed in float32.
SINGLE_SYMMETRY_TOL = 64 * SINGLE_EPS

# A constant this far below 1, and below the largest of its kind, sets no unit: 0.1 + 0.2 − 0.3 is
# such a constant. It still counts in full where it decides whether there is a solution.
TINY_CONSTANT = 1e-11

# A parameter such as C lies between these, so that its square and its cube are floats too.
LEAST_PARAMETER, MOST_PARAMETER = 1e-100, 1e100

# A number with more digits than this was computed, and nobody means its last digits.
TYPED_DIGITS = 14

# --- The scale of a residual (qp/units.py) ---

# Terms that cancel enlarge the scale of their row by at most this factor.
CANCELLATION = 1e3

# Up to this size, seven right digits are six right decimals.
LARGE = 10.0

# Two lengths are of the same size if neither is this many times the other.
SAME_SIZE = 2.0

# A row's scale is at least this share of its terms. At DEFAULT_TOL that excuses only the rounding
# of the data, of x and of the sum, which the nearest floats to an exact solution have too.
LAST_DIGITS = LAST_BITS / DEFAULT_TOL

# A constraint with a multiplier counts as active if its slack is below this share of its terms.
NEARLY_ACTIVE = 1e-3

# Variables that P couples less than this, as a correlation, pass no unit to each other.
WEAK_COUPLING = 1e-2

# The scale of an SVM's slackness is at least this share of its objective, or rounding would decide.
LEAST_SLACKNESS_SCALE = 1e-8

# --- Smooth problems ---

# Newton's method may move a root that was found in floats by this share. Further is another root.
SAME_ROOT = 1e-4

# An exact KKT point is substituted with this many digits, and each residual must be below this
# share of its terms. The other digits are a reserve for terms that cancel.
SUBSTITUTION_DIGITS, SUBSTITUTION = 50, 1e-30

# --- Certificates ---

# The sum that proves a QP infeasible or unbounded must be negative well beyond its own rounding.
CERTIFICATE_MARGIN = 1e3 * ROUNDING

# The feasibility tolerance of the linear programs that we give to SciPy. HiGHS takes none lower.
LP_TOL = 1e-10

# An entry of the answer to such a program, beside its largest entry.
LP_NOISE = 1e-8

# Least squares adds this to a diagonal of ones, so that dependent rows can be factorised.
LEAST_SQUARES_SHIFT = 1e-14

# --- Solvers. These change how an answer is found, and never the verdict on it ---

# Only an answer that satisfies the KKT conditions to this share is polished.
NEAR_SOLUTION = 1e-2

# Polishing adds this to the diagonal, so that singular KKT equations can be factorised.
POLISH_SHIFT = 1e-9

# This is added to the diagonal of P for a back-end that gives no point where P is singular.
RIDGE = 1e-7

# Polishing divides by the only entry of a row if, in balanced units, that is at least this large.
POLISH_PIVOT = 1e-3

# A sparse LU keeps a diagonal pivot that is this share of its column, so that it stays sparse.
SPARSE_PIVOT = 0.01

# The least pivot beside the largest rate: the first if there is such a one, or else the second.
LEAST_PIVOTS = (1e-7, 1e-11)

# In balanced units, a basis whose LU factors have no smaller pivot is far from singular.
CLEAR_PIVOT = 1e-7

# The active-set method takes a wrong sign for rounding below a share of its terms. The share starts
# at the first figure, and grows towards the second while the method makes no progress.
LEAST_SIGN_NOISE, MOST_SIGN_NOISE = 2e-15, 1e-9

# Curvature counts as 0 below this share of its terms, or the second share of the squared direction.
FLAT, FLAT_DIRECTION = 1e-13, 1e-20

# Breakpoints of a path whose parameters agree to this share are one breakpoint.
TIE = 1e-10

# An entry of the solution at a breakpoint is 0 below this share of its terms.
BREAKPOINT_ROUNDING = 2e-14

# The KKT violation at which SMO hands over to polishing, and at which it stops without polishing.
SMO_ROUGH_TOL, SMO_FINE_TOL = 0.05, 1e-11

# An answer of SMO with a larger residual goes on to the slower and surer active-set method.
SMO_GOOD_ENOUGH = 1e-9

# A search by SciPy goes on until rounding stops it. Its result is checked afterwards.
SEARCH_TOL = 1e-15

# --- Marking ---

# A row counts as active at a student's rounded point if its slack is below this.
ROUNDED_BY_STUDENT = 5e-3

# An answer that is nearer than this to an optimum, and has all its digits, came from a solver.
NEAR_OPTIMUM = 1e-2

# How far from yf = 1 a student's point may be and still count as on the margin, in this order.
MARGIN_BANDS = (1e-11, 1e-8, 1e-6, 1e-4, 1e-3, 1e-2, 1e-1)

# An exercise that asks for three digits, and one that takes numbers rounded to two.
THREE_DIGITS, TWO_DIGITS = 1e-3, 1e-2

# A student's ‖w‖² is 1 to this share, if w was divided by its length and then rounded.
UNIT_LENGTH = 2e-2

# Among many points each one's residual is diluted, so none may be further than this from the yf
# that its α calls for.
MISPLACED = 0.03

# A margin is called narrower than another only if it is so by this share.
NARROWER = 0.01

# The search for a KKT point near a student's answer is pulled towards that answer, less and less.
PULL_WEIGHTS = (1e-2, 1e-5)

# libsvm keeps the kernel matrix in float32, so a smaller `tol` than this gains nothing.
LIBSVM_FINEST_TOL = 1e-7

# A mistake often comes with rounded numbers. So a repair also counts if it leaves this residual.
NEARLY = 5e-3
