"""The Python behind the website's two live pages, solve/ and playground/. It has no mathematics.

Each page's module has a function `answer`, which takes a request and gives a reply, both as JSON
text. site/python/worker.js calls it in the browser. Read solve.py first.
"""
