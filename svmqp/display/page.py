"""A self-contained page of HTML."""

from html import escape

from svmqp.display.text import printable
from svmqp.version import __version__

_STYLE = """
:root { color-scheme: light dark; overflow-wrap: break-word }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 68em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #bbb; margin-top: 2em }
table + table { margin-top: 1em }
img { max-width: 100%; background: #fff }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
@media screen { table { display: block; overflow: auto; max-height: 32em } }
th { position: sticky; top: 0; background: #e8eef3 }
th, td { padding: 0.15em 0.7em; white-space: nowrap }
tbody tr:nth-child(even) { background: #8881 }
@media (max-width: 30em) { th, td { padding: 0.15em 0.3em; font-size: 11px; white-space: normal } }
@media (prefers-color-scheme: dark) { th { background: #2b3640 } }
"""


def html_page(title: str, body: str, style: str = "") -> str:
    """`title` is text, `body` is HTML, and `style` adds to the usual CSS."""
    title = escape(printable(title))
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta name="generator" content="svmqp {__version__}"><style>{_STYLE}{style}</style>'
        f"</head>\n<body><h1>{title}</h1>\n{body}\n</body></html>\n"
    )
