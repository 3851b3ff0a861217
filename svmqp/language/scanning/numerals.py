"""A number as people write it: with a decimal point or comma, and with its thousands set apart."""

import re
from decimal import Decimal

from svmqp.language.scanning.prose import CLAUSE_END, GAP, HAS_RELATION
from svmqp.language.scanning.scanner import Scanner

_NUMBER = re.compile(
    r"(?:[0-9]+(?:\.[0-9]+|\.(?=[ ,;\]]|e[-+]?\d|[^\W\d]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([ ',._])\d{3}(?:\1\d{3})*(?!\d|\1\d)(\.\d+)?")


def read_number(scanner: Scanner) -> bool:
    """Take a number, if one starts here."""
    if scanner.mode == "problem" and (number := _thousands(scanner)):
        scanner.add("NUMBER", number)
        return True
    if not (match := scanner.take(_NUMBER)):
        return False
    number = match[0]
    digits, _, power = number.lower().partition("e")
    is_whole = digits.isdigit() and not power.lstrip("+-").startswith("0")
    e = "E" if "E" in number else "e"
    if power and is_whole and e in scanner.words.letters and "e^" not in scanner.text:
        raise scanner.two_readings(f"{digits}*10^{power}", f"{digits} {e}{power}")
    if scanner.mode in ("problem", "formula"):
        if decimals := _after_decimal_comma(scanner, number):
            number = f"{number}.{decimals}"
        elif not scanner.open and scanner.sees(r",\d+(?![\d.]* *[+*/≤≥=-])"):
            raise scanner.error(
                "Write a decimal with a point, as in 0.5, or a space after the comma."
            )
    scanner.add("NUMBER", _in_problem(scanner, number) if scanner.mode == "problem" else number)
    return True


def _in_problem(scanner: Scanner, number: str) -> str:
    """5% and 0·5, and the refusal of 2·5, 0.(3), 10-3 and the range 10-20."""
    if "e" not in number.lower() and scanner.take("%"):
        return f"{Decimal(number + 'e-2'):f}"
    if number.endswith(".") and scanner.sees(r"\w") and _has_second_relation(scanner, scanner.at):
        raise scanner.two_readings(f"a factor {number}0", "the end of a constraint, with a comma")
    if number.isdigit() and scanner.last != "^" and (dot := scanner.sees(r"·(\d+)(?![\d^.])")):
        if number != "0":
            raise scanner.two_readings(f"{number}.{dot[1]}", f"{number} * {dot[1]}")
        scanner.at = dot.end()
        return f"0.{dot[1]}"
    if match := scanner.sees(r"\.?\((\d+)\)" if "." in number else r"\.\((\d+)\)"):
        raise scanner.two_readings("a recurring decimal, as a fraction", f"{number} * {match[1]}")
    if number == "10" and (match := scanner.sees(r"-(\d+)(?![\w.(*/^]| *[^\W\d](?!t\b))")):
        raise scanner.two_readings(f"10^-{match[1]}", f"10 - {match[1]}")
    if re.match(r"0\d", number) and scanner.last == ",":
        raise scanner.error("Write a large number without a comma, as in 1000.")
    end = scanner.last == "RELATION" and scanner.sees(rf"-(\d+(?:\.\d+)?){GAP}{CLAUSE_END}")
    if end and float(end[1]) > float(number):
        raise scanner.two_readings(f"{number} <= … <= {end[1]}", f"{number} - {end[1]}")
    return number


def _has_second_relation(scanner: Scanner, start: int) -> bool:
    return "RELATION" in scanner.clause and bool(HAS_RELATION.match(scanner.text, start))


def _thousands(scanner: Scanner) -> str | None:
    """12 000 and 1,200,000. A single comma or point may also be the decimal sign."""
    match = scanner.sees(_GROUPED)
    if not match or scanner.open or scanner.last in ("^", "/"):
        return None
    mark, number = match[1], match[0].replace(match[1], "")
    is_chain = re.compile(" *[≤≥]").match(scanner.text, match.end())
    if mark in " ," and _has_second_relation(scanner, match.end()) and not is_chain:
        return None  # the next constraint may start after the mark
    if match[0].count(mark) == 1 and not match[2]:
        if mark == "." and re.search(r"(?<![\w,({\[])0,\d", scanner.text):
            raise scanner.two_readings(number, f"{float(match[0]):g}")
        if mark == "." or (
            mark == "," and not re.search(r"(?<![(\d])\d+\.\d\d?(?![\d.)])", scanner.text)
        ):
            return None
    scanner.at = match.end()
    return number


def _after_decimal_comma(scanner: Scanner, whole: str) -> str | None:
    """The 5 of 0,5, if the comma cannot separate two constraints or two entries."""
    match = scanner.sees(r",(\d+)(?![\d…]|[.,]\d|,…)")
    if not match or not whole.isdigit():
        return None
    has_factor = bool(re.match(r" ?[^\W\d]|[(‖|]", scanner.text[match.end() : match.end() + 2]))
    is_problem, is_term = scanner.mode == "problem", whole == "0" and scanner.last == "SIGN"
    if scanner.open and scanner.open[-1][0].kind != "OPEN_BAR":
        start = scanner.found.index(scanner.open[-1][0]) if is_problem else 0
        inside = {token.kind for token in scanner.found[start:]}
        is_plain = scanner.found[start].text == "(" and scanner.found[start - 1].kind != "FUNCTION"
        if not (is_problem and is_plain) or "," in inside:
            return None
        if not (has_factor or "NAME" in inside):
            return None
        if not is_term:  # nobody writes the entry x − 0
            raise scanner.two_readings(f"{whole}.{match[1]}", f"{whole}, {match[1]}")
    elif not scanner.open:
        is_complete = {"RELATION", "SENSE"} & scanner.clause
        if is_complete and HAS_RELATION.match(scanner.text, match.end()):
            return None
        if not (is_problem or has_factor or is_term):
            return None  # x = 1,2 may list two values
    if len(match[1]) == 3 and whole != "0":
        raise scanner.two_readings(whole + match[1], f"{whole}.{match[1]}".rstrip("0").rstrip("."))
    scanner.at = match.end()
    return match[1]
