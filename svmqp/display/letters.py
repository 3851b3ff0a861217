"""The Greek letters, and the names that Python spells them with: lambda, lam and λ are one name."""

import re
from functools import lru_cache

GREEK = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "alpha:α beta:β gamma:γ delta:δ epsilon:ε zeta:ζ eta:η theta:θ iota:ι kappa:κ lambda:λ "
        "mu:μ nu:ν xi:ξ pi:π rho:ρ sigma:σ tau:τ upsilon:υ phi:φ chi:χ psi:ψ omega:ω Gamma:Γ "
        "Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ Phi:Φ Psi:Ψ Omega:Ω"
    ).split()
)
_OTHER_SPELLINGS = {
    **dict.fromkeys(("lam", "lamda", "lmbda", "lambd"), "λ"),
    **{"eps": "ε", "varepsilon": "ε", "varphi": "φ", "vartheta": "θ", "varrho": "ρ"},
}
SPELLINGS = GREEK | _OTHER_SPELLINGS
MARKS = {"star": "*", "plus": "⁺", "minus": "⁻"}

_WORDS = {letter: word for word, letter in GREEK.items()} | {"λ": "lam"}  # lambda is a keyword
_COMMANDS = {letter: word for word, letter in GREEK.items()} | {"ε": "varepsilon", "φ": "varphi"}
_SHAPES = str.maketrans("µϵϕϑϱ₀₁₂₃₄₅₆₇₈₉", "μεφθρ0123456789")
_PARTS = re.compile(r"\\?(.*?)(?:[_ ](star|plus|minus)|([*⁺⁻]))?(?:_?([0-9]+))?", re.DOTALL)


def symbol_of(name: str) -> str:
    """A name as it is printed.

    >>> symbol_of("lambda"), symbol_of("lam_2"), symbol_of("xi_star"), symbol_of("bread")
    ('λ', 'λ2', 'ξ*', 'bread')
    """
    stem, mark, number = _parts(name)
    return stem + mark + number


def spelled(name: str) -> str:
    """A name as Python spells it, for an attribute or a keyword.

    >>> spelled("λ"), spelled("lambda2"), spelled("ξ*"), spelled("bread")
    ('lam', 'lam2', 'xi_star', 'bread')
    """
    stem, mark, number = _parts(name)
    words = {sign: f"_{word}" for word, sign in MARKS.items()}
    return _WORDS.get(stem, stem) + words.get(mark, "") + number


def latex_letter(letter: str) -> str:
    r"""The command for a Greek letter, such as "\alpha ". Any other text stays as it is."""
    return f"\\{_COMMANDS[letter]} " if letter in _COMMANDS else letter


@lru_cache(1024)
def _parts(name: str) -> tuple[str, str, str]:
    match = _PARTS.fullmatch(name.translate(_SHAPES))
    assert match is not None
    stem, word, mark, number = match.groups("")
    return SPELLINGS.get(stem, stem), MARKS.get(word, mark), number
