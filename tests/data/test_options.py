"""Labels, columns, and the messages about what is ambiguous."""

import copy
import pickle

import numpy as np
import pytest

from svmqp import fit, hard_margin
from svmqp.data import read
from svmqp.errors import InputError
from tests.data.samples import ARFF, BODY, CSV, X, mat, npz, parsed

COUNTED = "n,a,y\n" + "".join(f"{i},{i % 3},{i % 2}\n" for i in range(12))

# The file, what its message must say, and the options that then settle it.
AMBIGUOUS = [
    (CSV.replace("0.125", ""), "line 3, column 'a' is empty.*drop_missing", {"drop_missing": 1}),
    (CSV.replace("3,no", "3,NA"), "line 3, column 'label'.*drop_missing=", {"drop_missing": 1}),
    (CSV.replace("0.125", "ten"), "line 3, column 'a' holds 'ten'.*drop='a'", {"drop": "a"}),
    (CSV.replace("0.125", "10²"), "line 3.*categorical='a'", {"categorical": "a"}),
    (CSV.replace("0.125", "1_0"), "line 3", {"drop": 0}),
    (BODY.replace("1.5", "a"), "Line 1.*header=True.*header=False", {"header": True}),
    ("2019,2020,kind\n" + BODY, "Line 1.*header=True", {"header": True}),
    ("0,1,2\n.5,3,1\n4,.5,0\n", "Line 1.*header=False", {"header": False}),
    ("who,a,y\nAl,1,0\nBo,2,1\nCy,3,1\n", "line 2.*identifiers.*drop='who'", {"drop": ["who"]}),
    ("ID,a,y\n17,1,0\n9,2,1\n", "identifiers.*numeric='ID'", {"numeric": "id"}),
    (COUNTED, "row numbers.*numeric='n'", {"numeric": "n"}),
    ("day,a,y\n2024-01-31,1,0\n2024-01-31,2,1\n", "column 'day'.*dates", {"drop": "day"}),
    ("p,a,y\n50%,1,0\n50%,2,1\n7.5%,2,1\n", "'50%'.*unit", {"drop": "p"}),
    ("a\ty\n1,234\t0\n5\t1\n", "line 2.*decimal", {"decimal": "."}),
    ("a\ty\n5.000\t0\n4\t1\n", "line 2.*decimal", {"decimal": ","}),
    ("y,a\n0,.5\n1,.25\n1,.75\n", "do not look like classes.*label", {"label": "y"}),
    ("a:y\n1:0\n2:1\n", "one column.*separator", {"separator": ":"}),
    ("長さ、cm,y\n1,0\n2,1\n".encode("shift_jis"), "encoding", {"encoding": "shift_jis"}),
    (ARFF.replace("0.125", "?"), "line 7, column 'a'.*drop_missing", {"drop_missing": True}),
    (mat(X=[[1], [np.nan], [3]], y=[0, 1, 1]), "row 2, column 'x1'", {"drop_missing": True}),
    ("1.5 12:30 a\n2 9:15 b\n", "the 2nd column.*times", {"drop": 1}),
    ("a score y\n1 2:1 p\n2 0:3 q\n", "column 'score'.*pairs", {"drop": "score"}),
    (npz(X=X, p=[0, 1, 0, 1], q=[1, 1, 0, 0]), "label", {"label": "q"}),
    (npz(X=[1, np.nan, 3], y=[0, 1, 1]), "row 2, column 'x1'", {"drop_missing": True}),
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
    (CSV, {"sheet": "A"}, "sheet.*does not apply"),
    (CSV, {"decimal": ";"}, "decimal"),
    (CSV, {"encoding": "klingon"}, "encoding"),
    ("a,a,y\n1,2,0\n3,4,1\n", {"drop": "a"}, "by its index"),
    ("1 1:2\n-1 1:x\n", {}, "Line 2 holds '1:x'"),
    ("1 1:2\n-1 1:2 1:3\n", {}, "Line 2.*twice"),
    ("1 1:2\n-1 5:2\n", {"n_features": 4}, "Line 2.*n_features=4"),
    ("1 7 1:2 2:0 3:1.5\n-1 7 1:-1 2:1 3:0\n", {}, "Line 1 holds '7'.*qid:7"),
    ("1 7 1:25 2:30\n-1 7 1:4 2:11\n", {}, "Line 1 holds '7'.*qid:7"),
    ("1 7 1:2\n-1 7 1:-1\n", {}, "Line 1 holds '7'.*qid:7"),
    ("1 1:2 2:0 first\n-1 1:-1 second\n", {}, "Line 1 holds 'first'.*LIBSVM"),
    ("1 1:2, 2:0\n-1 1:-1, 2:1\n", {}, "Line 1 holds '1:2,'.*LIBSVM"),
    ("1:2 2:0 1\n1:-1 2:1 -1\n", {}, "Line 1 begins with '1:2'"),
    (ARFF.replace("3,no", "3,nope"), {}, "line 7.*'nope'.*declares 'no', 'yes'"),
    (ARFF.replace("3,no", "3,no,1"), {}, "Line 7 has 4 cells"),
    (ARFF.replace("real", "float"), {}, "Line 3 declares the type 'float'"),
    (ARFF.replace("@data", ""), {}, "@data"),
    (ARFF.replace(BODY, "{0 1, 2 yes}"), {}, "Line 6 is sparse"),
    (ARFF.replace(BODY, ""), {}, "no data"),
    (mat(X=X, y=[0, 1, 1]), {}, "a row for each"),
    (mat(data={"X": X}), {}, "not a matrix.*X and y"),
    (mat(X=np.multiply(X, 1j), y=[0, 1, 0, 1]), {}, "real numbers"),
    (mat(X=X, y=[0, 1, 0, 1])[:150], {}, "as a MAT file"),
    (b"MATLAB 7.3 MAT-file".ljust(512), {}, "-v7"),
    ("# Created by Octave\n# name: X\n 1 2\n 3 4\n# name: y\n 0\n 1\n", {}, "Octave.*-v7"),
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
        ("'+1' '-1' '+1'", None, [1, -1, 1], 1),
        ("b'10' b'9'", None, [10, 9], 10),
        ("(+1) (-1)", None, ["(+1)", "(-1)"], "(+1)"),
        ("-ve +ve", None, ["-ve", "+ve"], "+ve"),
        ("'a' 'b'", "'a'", ["a", "b"], "a"),
        ("2:1 2:2", None, ["2:1", "2:2"], "2:2"),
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
    for each in (data, copy.deepcopy(data), pickle.loads(pickle.dumps(data))):
        assert not any(array.flags.writeable for array in (each.X, each.y, each.lines))
    with pytest.raises(AttributeError):
        data.positive = "no"


@pytest.mark.parametrize(
    "content",
    [
        "0,0,'-1'\n2,0,'+1'\n0,2,'+1'\n3,3,'+1'\n",
        "'0',0,no\n'2',0,yes\n'0',2,yes\n'3',3,yes\n",
        "'-1' 1:0\n'+1' 1:2\n'+1' 2:2\n'+1' 1:3 2:3\n",
        npz(X=[[0, 0], [2, 0], [0, 2], [3, 3]], y=["'-1'", "'+1'", "'+1'", "'+1'"]),
    ],
    ids=["labels", "feature", "libsvm", "npz"],
)
def test_a_quoted_number_is_a_number(content):
    data = parsed(content)
    model = fit(hard_margin(data.X, data.y, positive=data.positive), "smo")
    assert [*model.w, model.b] == pytest.approx([1, 1, -1], abs=1e-6)


def test_apostrophes_are_no_quotes():
    data = parsed("town,x,y\n't Zand,1,a\nL'Aquila,2,b\n't Zand,3,b\n\"a, 'b', c\",4,a\n")
    assert data.feature_names == ("town='t Zand", "town=a, 'b', c", "town=L'Aquila", "x")


NOTED = "a,b,note,class\n0,NA,NA,no\n0,0,NA,no\n1,0,NA,no\n0,1,late,no\n3,3,NA,yes\n4,4,late,yes\n"


def test_the_column_that_costs_most_rows_is_named_first():
    with pytest.raises(InputError, match=r"column 'note'.*drop='note'.*keep 3 .*drop_missing"):
        parsed(NOTED)
    assert "drop='note'" in str(parsed(NOTED, drop_missing=True))
    assert len(parsed(NOTED, drop="note", drop_missing=True).X) == 5
    with pytest.raises(InputError, match=r"column 'note'.*read as the labels.*option label"):
        parsed(NOTED, drop="class")
    with pytest.raises(InputError, match=r"Every row.*drop='x2'"):
        parsed(npz(X=[[np.nan, np.nan], [1, np.nan], [2, np.nan]], y=[0, 1, 1]))


def test_the_declarations_of_arff_decide_what_is_a_category():
    data = parsed(
        "@relation r\n@attribute grade {1, 2, 3}\n@attribute 'the sky' {NA, 'grün, blau'}\n"
        "@attribute y {-1,+1}\n@data\n1,NA,+1\n3,'grün, blau',-1\n?,NA,-1\n",
        drop_missing=True,
    )
    assert data.feature_names == ("grade=1", "grade=3", "the sky=grün, blau", "the sky=NA")
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 0, 0, 1], [0, 1, 1, 0]], [1, -1])
    assert data.lines.tolist() == [6, 7]
