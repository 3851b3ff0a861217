"""`read`: tell a file's format from its content, and pass it to the reader of that format."""

import io
import re
import zipfile
from dataclasses import replace

from svmqp.data.arff import is_arff, read_arff
from svmqp.data.arrays import read_arrays
from svmqp.data.dataset import Dataset
from svmqp.data.delimited import read_text
from svmqp.data.libsvm import is_libsvm, read_libsvm
from svmqp.data.limits import check_bytes
from svmqp.data.options import ColumnKey, ColumnKeys, Options, as_keys
from svmqp.data.source import Source, load, name_of, text_lines
from svmqp.data.wording import listed
from svmqp.data.workbook import read_workbook
from svmqp.errors import InputError


def read(
    source: Source,
    *,
    target: str = "classes",
    label: ColumnKey | None = None,
    positive: object = None,
    drop: ColumnKeys = (),
    drop_missing: bool = False,
    categorical: ColumnKeys = (),
    numeric: ColumnKeys = (),
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    n_features: int | None = None,
) -> Dataset:
    r"""Read points from CSV, TSV, a whitespace table, xlsx, LIBSVM, ARFF, npz or MAT.

    The format is told from the content, which may be gzipped. Columns of words are one-hot
    encoded, and the result's `notes` state every decision. What is ambiguous raises an
    `InputError` that names the line, the column and the option that settles it.
    A column is named by its header or by its number, from 0; −1 is the last.

    Args:
        source: A path, "-" for standard input, or an open file.
        target: What y is: "classes", "numbers" for regression, or "none" for points alone.
        label: The column of labels, by default the last. In npz and MAT files, their array.
        positive: The class that is +1. Several other classes become one, "rest".
        drop: Columns to leave out.
        drop_missing: Drop the rows that have a missing cell, where they would be refused.
        categorical: Columns whose cells are categories exactly as written, even numbers.
        numeric: Columns of numbers to keep, though they look like identifiers.
        header: Whether the table begins with the names of its columns.
        separator: The character between cells, or "tab", or "space".
        decimal: The decimal mark, "." or ",".
        encoding: The text's encoding, if it is neither Unicode nor Windows-1252.
        sheet: The name of the sheet to read from a workbook.
        n_features: The width of a LIBSVM file whose last features are all 0.

    >>> data = read(io.StringIO("size;colour;ripe\n1,5;red;yes\n2,25;green;no\n3;red;Yes\n"))
    >>> data.X
    array([[1.5 , 0.  , 1.  ],
           [2.25, 1.  , 0.  ],
           [3.  , 0.  , 1.  ]])
    >>> data.feature_names, data.y.tolist(), data.positive
    (('size', 'colour=green', 'colour=red'), ['yes', 'no', 'yes'], 'yes')
    """
    options = Options(
        target=target,
        label=label,
        positive=positive,
        drop=as_keys(drop),
        drop_missing=drop_missing,
        categorical=as_keys(categorical),
        numeric=as_keys(numeric),
        header=header,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        n_features=n_features,
    )
    name = name_of(source)
    try:
        return replace(_read(source, name, options), name=name)
    except InputError as error:
        if repr(name) in str(error)[: len(repr(name)) + 12]:
            raise
        raise InputError(f"{name!r}: {error}") from error.__cause__
    except MemoryError:
        raise InputError(
            f"{name!r}: There is not enough free memory to read it. Save a smaller part of it."
        ) from None


def _read(source: Source, name: str, options: Options) -> Dataset:
    notes: list[str] = []
    content = load(source, notes)
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        if is_workbook(content):
            return read_workbook(content, options, notes)
        return read_arrays(name, content, options, notes)
    if re.match(rb"MATLAB \d\.\d MAT", content):
        return read_arrays(name, content, options, notes)
    lines, encoding = text_lines(content, options.encoding)
    del content
    if is_arff(lines):
        return read_arff(lines, options, [*notes, f"Read as ARFF in {encoding}."])
    if options.separator is None and is_libsvm(lines, options):
        return read_libsvm(lines, options, [*notes, f"Read as LIBSVM text in {encoding}."])
    return read_text(lines, encoding, options, notes)


def is_workbook(content: bytes) -> bool:
    """Whether a zip archive is xlsx rather than npz. Any other is refused."""
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"The archive is damaged: {error}. Save or fetch it again.") from error
    # zipfile gives no more of a member than the size that is recorded for it.
    check_bytes(sum(member.file_size for member in members), "Unpacked, the file")
    files = [member.filename for member in members]
    is_npz = any(file.endswith(".npy") for file in files)
    usual = all(m.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members)
    if not usual or not (is_npz or any(file.startswith("xl/") for file in files)):
        raise InputError(
            f"This zip archive ({listed(files, 3) or 'empty'}) is not packed as xlsx or npz are. "
            "Unpack it, or save the data as CSV or xlsx."
        )
    return not is_npz
