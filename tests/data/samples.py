"""One small table, and ways to write it."""

import io

import numpy as np
import openpyxl
from scipy.io import savemat

from svmqp.data import read

X = [[1.5, -2.25], [0.125, 3.0], [1200.5, 4.0], [-1.0, 0.5]]
Y = ["yes", "no", "yes", "no"]
BODY = "1.5,-2.25,yes\n0.125,3,no\n1200.5,4,yes\n-1,0.5,no\n"
CSV = "a,b,label\n" + BODY
ARFF = "@relation r\n@attribute a numeric\n@attribute b real\n@attribute c {no,yes}\n@data\n" + BODY


def parsed(content, **options):
    return read(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def npz(**arrays):
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def mat(**arrays):
    buffer = io.BytesIO()
    savemat(buffer, arrays, do_compression=True)
    return buffer.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
