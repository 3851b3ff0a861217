"""LaTeX as MathML, which a browser typesets by itself."""

import re
from functools import lru_cache
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element


def mathml_tree(latex: str) -> Element:
    """The formula as latex2mathml reads it."""
    from latex2mathml.converter import convert_to_element

    latex = latex.replace(r"\begin{aligned}", r"\begin{array}{rlrlrlrl}")
    latex = re.sub(r"\\(Vert|\|)", r"{\\Vert}", latex) if r"\left" not in latex else latex
    return convert_to_element(latex.replace(r"\end{aligned}", r"\end{array}"))


@lru_cache(maxsize=1024)  # most formulas are the same on every sheet
def mathml(latex: str) -> str:
    """What stands inside <math>. latex2mathml leaves text unescaped, so we write out its tree."""

    def written(element: Element) -> str:
        attributes = "".join(f' {k}="{escape(v)}"' for k, v in element.items() if k != "href")
        text = unescape(element.text or "")
        for before, sign in pairwise(element):  # a minus after ( or = subtracts nothing
            if before.tag == sign.tag == "mo" and unescape(before.text or "") not in ")]}|":
                sign.attrib |= {"form": "prefix"} if unescape(sign.text or "") == "−" else {}
        if element.tag == "mo" and text in "()[]{}|" and not element.get("fence"):
            attributes = attributes or ' stretchy="false"'
        inside = escape(text) + "".join(map(written, element))
        return f"<{element.tag}{attributes}>{inside}</{element.tag}>"

    return "".join(map(written, mathml_tree(latex)))
