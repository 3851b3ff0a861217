"""A document as the end of an address: compressed by zlib, in URL-safe base 64."""

import base64
import zlib

from svmqp.errors import InputError
from svmqp.playground.document import MAX_CHARACTERS

DAMAGED = "This link is damaged or cut short. Ask for the whole link."


def link_of(document: str, prefix: str) -> str:
    """The end of an address. `prefix` names the kind of document, as "#scene=" does."""
    packed = zlib.compress(document.encode("ascii"), 9)
    return prefix + base64.urlsafe_b64encode(packed).decode("ascii").rstrip("=")


def document_of(link: str) -> str:
    """The inverse of `link_of`, for untrusted text. It unpacks no more than a document may hold."""
    if len(link) > MAX_CHARACTERS:
        raise InputError(f"This link is longer than {MAX_CHARACTERS:,} characters.")
    stream = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(link.partition("=")[2] + "==")
        document = stream.decompress(packed, MAX_CHARACTERS + 1).decode("ascii")
    except (ValueError, zlib.error):
        raise InputError(DAMAGED) from None
    if len(document) > MAX_CHARACTERS:
        raise InputError(f"This link holds more than {MAX_CHARACTERS:,} characters.")
    if not stream.eof:
        raise InputError(DAMAGED)
    return document
