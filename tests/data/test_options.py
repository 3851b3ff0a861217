"""Labels, columns, and the messages about what is ambiguous."""

import pickle

import numpy as np
import pytest

from svmqp.data import read
from svmqp.errors import InputError
from tests.data.samples import BODY, CSV, X, npz, parsed

COUNTED = "n,a,y\n" + "".join(f"{i},{i % 3},{i % 2}\n" for i in range(12))

# The file, what its message must say, and the options that then settle it.
AMBIGUOUS = [
    (CSV.replace("0.125", ""), "line 3, column 'a' is empty.*--drop-missing", {"drop_missing": 1}),
    (CSV.replace("3,no", "3,NA"), "line 3, column 'label'.*drop_missing=", {"drop_missing": 1}),
    (CSV.replace("0.125", "ten"), "line 3, column 'a' holds 'ten'.*--drop a", {"drop": "a"}),
    (CSV.replace("0.125", "10²"), "line 3.*--categorical a", {"categorical": "a"}),
    (CSV.replace("0.125", "1_0"), "line 3", {"drop": 0}),
    (BODY.replace("1.5", "a"), "Line 1.*--header.*--no-header", {"header": True}),
    ("2019,2020,kind\n" + BODY, "Line 1.*--header", {"header": True}),
    ("0,1,2\n.5,3,1\n4,.5,0\n", "Line 1.*--no-header", {"header": False}),
    ("who,a,y\nAl,1,0\nBo,2,1\nCy,3,1\n", "line 2.*identifiers.*--drop who", {"drop": ["who"]}),
    ("ID,a,y\n17,1,0\n9,2,1\n", "identifiers.*--numeric ID", {"numeric": "id"}),
    (COUNTED, "row numbers.*--numeric n", {"numeric": "n"}),
    ("day,a,y\n2024-01-31,1,0\n2024-01-31,2,1\n", "column 'day'.*dates", {"drop": "day"}),
    ("p,a,y\n50%,1,0\n50%,2,1\n7.5%,2,1\n", "'50%'.*unit", {"drop": "p"}),
    ("a\ty\n1,234\t0\n5\t1\n", "line 2.*--decimal", {"decimal": "."}),
    ("a\ty\n5.000\t0\n4\t1\n", "line 2.*--decimal", {"decimal": ","}),
    ("y,a\n0,.5\n1,.25\n1,.75\n", "do not look like classes.*--label", {"label": "y"}),
    ("a:y\n1:0\n2:1\n", "one column.*--separator", {"separator": ":"}),
    ("長さ、cm,y\n1,0\n2,1\n".encode("shift_jis"), "--encoding", {"encoding": "shift_jis"}),
    (npz(X=X, p=[0, 1, 0, 1], q=[1, 1, 0, 0]), "--label", {"label": "q"}),
    (npz(X=[1, np.nan, 3], y=[0, 1, 1]), "row 1, column 'x1'", {"drop_missing": True}),
]
REFUSED = [
    ("", {}, "empty"),
    ("a,b,label\n", {}, "no data"),
    (CSV + "1,2,3,no\n", {}, "Line 6 has 4 cells"),
    (CSV + "1,no\n", {}, "Line 6 has 2 cells"),
    ("a,b,y\n1,5,2,5,1\n3,5,4,5,0\n", {}, "Line 1 has 3 cells"),
    (CSV.replace("3,no", '3,"no'), {}, "line 3.*quotation mark"),
    (CSV.replace("0.125", "1e999"), {}, "line 3.*not a finite"),
    ("a;y\n1,5;0\n2,5;1\n3.5;1\n", {}, "line 4.*decimal mark"),
    (CSV, {"label": "c"}, "names no column.*'a', 'b', 'label'"),
    (CSV, {"label": 3}, "from 0 to 2"),
    (CSV, {"label": "a", "drop": "a"}, "also named"),
    (CSV, {"drop": ["a", "b"]}, "No column is left"),
    (CSV, {"positive": "maybe"}, "Choose from 'no', 'yes'"),
    (CSV, {"sheet": "A"}, "--sheet.*does not apply"),
    (CSV, {"decimal": ";"}, "--decimal"),
    (CSV, {"encoding": "klingon"}, "--encoding"),
    ("a,a,y\n1,2,0\n3,4,1\n", {"drop": "a"}, "by its number"),
    ("1 1:2\n-1 1:x\n", {}, "Line 2 holds '1:x'"),
    ("1 1:2\n-1 1:2 1:3\n", {}, "Line 2.*twice"),
    ("1 1:2\n-1 5:2\n", {"n_features": 4}, "Line 2.*--n-features 4"),
    (npz(X=X, y=[0, 1]), {}, "a row for each"),
    (npz(X=np.array([{}, {}]), y=[0, 1]), {}, "pickled"),
    (pickle.dumps(X), {}, "pickle"),
    (bytes(range(256)), {}, "decode|not a text"),
]


@pytest.mark.parametrize(("content", "message", "options"), AMBIGUOUS, ids=range(len(AMBIGUOUS)))
def test_a_message_names_the_option_that_settles_it(content, message, options):
    with pytest.raises(InputError, match=message):
        parsed(content)
    assert len(parsed(content, **options).X) >= 2


@pytest.mark.parametrize(("content", "options", "message"), REFUSED, ids=range(len(REFUSED)))
def test_bad_input_names_its_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        parsed(content, **options)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("labels", "positive", "y", "plus"),
    [
        ("+1 -1 1.0", None, [1, -1, 1], 1),
        ("9 10 9", None, [9, 10, 9], 10),
        ("+ - +", None, ["+", "-", "+"], "+"),
        ("Yes no Yes", None, ["Yes", "no", "Yes"], "Yes"),
        ("0 1 0", "0", [0, 1, 0], 0),
        ("a b c", None, ["a", "b", "c"], None),
        ("a b c", "B", ["rest", "b", "rest"], "b"),
        ("1 2 3", 3, ["rest", "rest", "3"], "3"),
        ("rest walk run", "rest", ["rest", "others", "others"], "rest"),
        ("1 1 1", None, [1, 1, 1], 1),
    ],
)
def test_labels(labels, positive, y, plus):
    data = parsed("x,kind\n" + "".join(f"5,{k}\n" for k in labels.split()), positive=positive)
    assert (data.y.tolist(), data.positive) == (y, plus)


@pytest.mark.parametrize("label", ["kind", " KIND", 1, "1", -2])
def test_a_column_by_name_or_number(label):
    data = parsed("a,kind,b\n1,p,2\n3,q,4\n", label=label)
    assert (data.X.tolist(), data.label_name) == ([[1, 2], [3, 4]], "kind")


def test_the_notes_state_every_decision():
    text = "Fruit\n,size,colour,ripe\n0,1,red,y\n1,,blue,n\n\n2,3,Red,n\n3,4,green,y\n"
    data = parsed(text, drop_missing=True)
    assert data.X.tolist() == [[1, 0, 1], [3, 0, 1], [4, 1, 0]]
    assert data.feature_names == ("size", "colour=green", "colour=red")
    assert data.lines.tolist() == [3, 6, 7]
    for fact in ["UTF-8", "'Fruit'", "index", "line 4", "'Red' as 'red'", "3 rows", "+1 is 'y'"]:
        assert fact in str(data)


def test_categorical_cells_are_taken_as_written():
    data = parsed("g,y\nAA,0\nAa,1\nNA,1\n", categorical="g")
    assert data.feature_names == ("g=AA", "g=Aa", "g=NA")


def test_a_table_of_words_alone():
    body = "sunny,hot,no\nsunny,mild,no\nrainy,hot,yes\nrainy,mild,yes\n"
    assert parsed(body).X.shape == parsed("sky,air,play\n" + body).X.shape == (4, 4)


def test_names_stay_text():
    data = parsed("<script>,$x_1$,\x1b[1m50%\n1,2,[bold]\n3,4,\x1b[31m\n")
    assert data.feature_names == ("<script>", "$x_1$")
    assert "\x1b" not in str(data) and "[bold]" in str(data)


def test_a_dataset_is_frozen():
    data = parsed(CSV)
    assert not any(array.flags.writeable for array in (data.X, data.y, data.lines))
    with pytest.raises(AttributeError):
        data.positive = "no"
