"""A right answer for each formula, as a student would type it."""

import re
from collections.abc import Iterable
from functools import singledispatch

import sympy
from sympy import Expr, Symbol

from svmqp.errors import InputError
from svmqp.grading.formulas.claims import StatedRelation, expanded
from svmqp.grading.formulas.setting import Setting, settings_of
from svmqp.language.from_sympy import text_of
from svmqp.problems.problem import Problem
from svmqp.svm.problem import SVM


def model_answer(problem: Problem, name: str) -> str:
    """The text of the part `name`, in the numbers of the problem."""
    if problem.has_kernel and name in (letters := _in_letters(problem)):
        return letters[name]
    settings = settings_of(problem)
    setting = next((each for each in settings if each.is_smooth), settings[0])
    if setting.stands_in or (problem.has_kernel and name not in ("dual", "dual_function")):
        raise InputError(f"The {name} of this problem has no short form in numbers. See derive.")
    names = zip(setting.multipliers, setting.names, strict=True)
    own_letters = {s: Symbol(own) for s, own in names if re.fullmatch(r"\w\*?\d*", own)}

    def text(formula: Expr) -> str:
        return text_of(formula.xreplace(own_letters))

    def listed(claims: Iterable[StatedRelation]) -> str:
        return "; ".join(
            _relation(c._replace(formula=c.formula.xreplace(own_letters))) for c in claims
        )

    gradient = "; ".join(f"{text(each)} = 0" for each in setting.stationarity if each != 0)
    if name == "lagrangian":
        return f"L = {text(setting.smooth.lagrangian)}"
    if name == "stationarity":
        return gradient
    if name in ("kkt", "working"):
        pairs = zip(setting.multipliers, setting.excesses, strict=True)
        products = [f"{text(s)}·({text(e)}) = 0" for s, e in pairs][: len(setting.signs)]
        parts = [gradient, listed([*setting.feasibility, *setting.signs]), "; ".join(products)]
        if name == "working":
            return "\n".join(filter(None, [f"L = {text(setting.smooth.lagrangian)}", *parts]))
        return "; ".join(filter(None, parts))
    if name == "primal":
        written = settings[0]
        return _program(written.smooth.sense, text(written.objective), listed(written.feasibility))
    g, domain, signs = _dual_function(setting)
    if name == "dual_function":
        return (
            f"g = {text(g)} if {listed(domain).replace(';', ',')}" if domain else f"g = {text(g)}"
        )
    return _program("max" if problem.sense == "min" else "min", text(g), listed([*domain, *signs]))


@singledispatch
def _in_letters(problem: Problem) -> dict[str, str]:
    """With a kernel, w has no entries to write down. So these answers are in letters."""
    return {}


@_in_letters.register
def _(svm: SVM) -> dict[str, str]:
    def soft(text: str) -> str:
        return "" if svm.is_hard else text

    objective = f"½‖w‖²{soft(' + ΣᵢCᵢξᵢ')}"
    margin = f"yᵢ(w·φ(xᵢ) + b) − 1{soft(' + ξᵢ')}"
    rows = f"{margin} ≥ 0{soft('; ξᵢ ≥ 0')}"
    g, domain = "Σᵢαᵢ − ½ΣᵢΣⱼαᵢαⱼyᵢyⱼK(xᵢ, xⱼ)", f"Σᵢαᵢyᵢ = 0{soft(', αᵢ ≤ Cᵢ')}"
    L = f"L = {objective} − Σᵢαᵢ({margin}){soft(' − Σᵢμᵢξᵢ')}"
    gradient = f"w = Σᵢαᵢyᵢφ(xᵢ); Σᵢαᵢyᵢ = 0{soft('; αᵢ + μᵢ = Cᵢ')}"
    kkt = f"{gradient}; {rows}; αᵢ ≥ 0; αᵢ({margin}) = 0{soft('; μᵢ ≥ 0; μᵢξᵢ = 0')}"
    return {
        "lagrangian": L,
        "stationarity": gradient,
        "kkt": kkt,
        "working": f"{L}\n{gradient}\ng = {g}",
        "primal": _program("min", objective, rows),
        "dual": _program("max", g, f"{domain}, αᵢ ≥ 0"),
        "dual_function": f"g = {g} if {domain}",
    }


def _program(sense: str, objective: str, constraints: str) -> str:
    return (
        f"{sense} {objective} subject to {constraints}" if constraints else f"{sense} {objective}"
    )


def _relation(claim: StatedRelation) -> str:
    """With the constant on the right, and a plus sign in front."""
    constant, left = claim.formula.as_coeff_Add()
    if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(left)):
        sign = {"≤": "≥", "<": ">"}.get(claim.sign, claim.sign)
        return f"{text_of(-left)} {sign} {text_of(constant)}"
    return f"{text_of(left)} {claim.sign} {text_of(-constant)}"


def _dual_function(setting: Setting) -> tuple[Expr, list[StatedRelation], list[StatedRelation]]:
    """g, its domain, and the signs of the multipliers that are left in them."""
    x, side = setting.smooth.variables, 1 if setting.smooth.sense == "min" else -1
    values: dict[Symbol, Expr] = {}
    domain, signs = [], list(setting.signs)
    for variable, derivative in zip(x, setting.stationarity, strict=True):
        derivative = expanded(derivative.xreplace(values))
        if not derivative.free_symbols & {*x}:
            domain += [StatedRelation(derivative, "=")] if derivative != 0 else []
            continue
        curvature = derivative.diff(variable)
        roots = sympy.solve(derivative, variable) if curvature != 0 else []
        if len(roots) != 1 or (curvature.is_number and side * curvature < 0):
            raise InputError("The dual function of this problem has no short formula.")
        if curvature.free_symbols and not curvature.free_symbols & {*x}:
            domain.append(StatedRelation(expanded(-side * curvature), "<"))
        values = {s: v.subs(variable, roots[0]) for s, v in values.items()} | {variable: roots[0]}
    g = expanded(
        setting.lagrangian.xreplace(values).xreplace(
            dict.fromkeys(set(x) - {*values}, sympy.S.Zero)
        )
    )
    g = g if setting.is_qp else sympy.simplify(g)
    for i in setting.sign_rows:  # C − α − μ = 0 with μ ≥ 0 is α ≤ C
        multiplier = setting.multipliers[i]
        rows = [k for k, claim in enumerate(domain) if claim.formula.has(multiplier)]
        if len(rows) == 1 and domain[rows[0]].sign == "=" and not g.has(multiplier):
            formula = domain[rows[0]].formula
            domain[rows[0]] = StatedRelation(
                expanded(formula / formula.coeff(multiplier) - multiplier), "≤"
            )
            signs.remove(setting.signs[i])
    return g, list(dict.fromkeys(domain)), signs
