"""Sphinx's settings. The pages are written for GitHub and Jupyter, so read them as those do."""

import re

from sphinx.application import Sphinx

project = html_title = "svmqp"
extensions = ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]
extensions += ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
include_patterns = ["*.md", "docs/**.md", "notebooks/**", "api/*.rst"]

myst_enable_extensions = ["amsmath", "colon_fence", "dollarmath", "html_image", "strikethrough"]
myst_dmath_double_inline = True
myst_fence_as_directive = ["math"]
myst_heading_anchors = 4
smartquotes = False  # they would turn --pyodide into a dash
highlight_language = "none"

default_role = "code"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_maximum_signature_line_length = 90
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

nb_execution_mode = "off"  # builder/lessons.py has run them
nb_merge_streams = True
nb_render_markdown_format = "myst"

html_theme = "furo"
templates_path = ["_templates"]
html_sidebars = {
    "**": [
        *("sidebar/brand.html", "sidebar/search.html", "sidebar/scroll-start.html"),
        *("doors.html", "sidebar/navigation.html", "sidebar/scroll-end.html"),
    ]
}
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_favicon = "_static/icon.svg"
html_copy_source = html_show_copyright = html_use_index = False
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {"color-brand-primary": "#0072b2", "color-brand-content": "#0072b2"},
    "dark_css_variables": {"color-brand-primary": "#56b4e9", "color-brand-content": "#56b4e9"},
}


def as_rst(app: object, what: str, name: str, thing: object, options: object, lines: list) -> None:
    """Our docstrings are plain text, in which |x| and α* are mathematics and not markup."""
    is_example = False
    for i, line in enumerate(lines):
        is_example = line.lstrip().startswith(">>>") or (is_example and bool(line))
        if not is_example:
            pieces = re.split(r"(`[^`]*`)", line)
            pieces[::2] = [re.sub(r"([|*\\]|_\b)", r"\\\1", piece) for piece in pieces[::2]]
            # An escaped space, which is not shown, lets a name in backticks touch a letter.
            pieces[1::2] = [rf"{code}\ " for code in pieces[1::2]]
            lines[i] = "".join(pieces).removesuffix("\\ ")


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", as_rst, priority=400)  # before napoleon adds markup
