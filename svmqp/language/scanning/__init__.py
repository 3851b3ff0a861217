"""From the text as it was typed to the tokens of the grammar. Read `tokens.py` first.

Three steps rewrite the text: `spelling` its characters, `prose` its English words, and `shorthand`
its ways to write an index. Then a `scanner` goes through it from left to right, and `labels`,
`numerals`, `names` and `tokens` each say what the next token is.
"""
