"""Sphinx's settings. The pages are written for GitHub and Jupyter, so read them as those do."""

project = html_title = "svmqp"
extensions = ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]
include_patterns = ["*.md", "docs/**.md", "notebooks/**"]

myst_enable_extensions = ["amsmath", "colon_fence", "dollarmath", "html_image", "strikethrough"]
myst_dmath_double_inline = True
myst_fence_as_directive = ["math"]
myst_heading_anchors = 4
smartquotes = False  # they would turn --pyodide into a dash
highlight_language = "none"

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
html_favicon = "_static/icon.svg"
html_copy_source = html_show_copyright = html_use_index = False
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {"color-brand-primary": "#0072b2", "color-brand-content": "#0072b2"},
    "dark_css_variables": {"color-brand-primary": "#56b4e9", "color-brand-content": "#56b4e9"},
}
