"""`compare`: files as other programs write them, and the verdict on their numbers."""

import io
import json
import math
import re
from pathlib import Path

import mpmath
import pytest

import clockproof
from clockproof import InputError

DATA = Path(__file__).parent / "data"
# pam.distance at k = 4 and N = 1000, for i = 1 and i = 600.
A, B = "0.09939812204127578", "119.90132418859483"
COMMA_A, COMMA_B = A.replace(".", ","), B.replace(".", ",")


def compared(text, name="pam.distance", **options):
    given = {"k": 4} if name.startswith("pam") else {}
    return clockproof.compare(name, io.StringIO(text), **given | options)


def faults(comparison):
    return {fault.value: count for fault, count in comparison.counts.items()}


def distance(i, N=1000, k=4):
    return math.log1p(-i / N * k / (k - 1)) / math.log1p(-k / (k - 1) / 100)


DIALECTS = {
    "plain": f"N,i,value\n1000,1,{A}\n1000,600,{B}",
    "Excel": f"\ufeffsep=;\r\nRun 3;;\r\n\r\nN;i;Value\r\n1000;1;{COMMA_A}\r\n;;\r\n"
    f"1.000;600;{COMMA_B}\r\n",
    "old Mac": f"N,i,value\r1000,1,{A}\r1000,600,{B}\r",
    "quoted": f'"N","i","value"\n"1 000","1","{COMMA_A}"\n"1e3", "600", "{COMMA_B}"\n',
    "thousands": f'N,i,value\n"1,000",1,{A}\n"1,000.0",600,{B}\n',
    "tabs": f"\tn\tI\tVALUE\n0\t1000\t1\t{COMMA_A}\n1\t1000\t600\t{COMMA_B}\n",
    "R": f'"N" "i" "value"\n"a b" 1000 1 {A}\n"7" 1000 600 {B}\n',
    "R with commas": f"N,i,value\n1,1000,1,{A}\n2,1000,600,{B}\n",
    "NumPy": f"# k, N and i with value\n# N i value\n1.0e+03 1.0e+00 {A}\n1000. 600. {B}\n",
    "Fortran": f"   N    i   value\n 1.000D+03  1  {A}D+00\n 1000  600  {B}+000\n",
    "C": f"N,i,value,\n1000,1,{float(A).hex()},\n0x1.f4p+9,600,{B},\n",
    "comments": f'# 5" disk\nN,i,value\n# a, b, c\n1000,1,{A}\n#1000,2,7\nN,i,value\n1000,600,{B}',
    "labels": f'id,N,i,value\n#1,2000/2,1,{A}\n"two\nlines, ""x""",1000,600,{B}\n',
    "own name": f'"","N","i","distance"\n"1",1e+03,1,{A}\n"2",1000,600,{B}\n',
    "full name": f"N,i,PAM distance\n1000,1,{A}\n1000,600,{B}\n",
    "foreign formula": f"N,i,value,formula\n1000,1,{A},dist.dna\n1000,600,{B},np.log\n",
    "joined": f"\ufeffN,i,value\n1000,1,{A}\n\ufeffN,i,value\n1000,600,{B}\n",
    "marks as labels": f"id,N,i,value\n# a note,,,\n#,1000,1,{A}\n%,1000,600,{B}\n",
    "records": f'[{{"N": 1000, "i": 1, "value": {A}}},\n{{"i": 600, "N": 1e3, "value": "{B}"}}]',
    "JSON lines": f'{{"N": 1000, "i": 1, "value": {A}}}\n{{"N": 1000, "i": 600, "value": {B}}}\n',
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_give_the_same_result(tmp_path, dialect):
    path = tmp_path / "table"
    path.write_bytes(DIALECTS[dialect].encode())
    comparison = clockproof.compare("pam.distance", path, k=4)
    assert (comparison.passed, comparison.rows) == (True, 2)
    inputs = sorted((case.inputs["N"], case.inputs["i"]) for case in comparison.worst)
    assert inputs == [("1000", "1"), ("1000", "600")]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "no header"),
        ("N,i,value\n\n", "no rows"),
        ("[]", "no rows"),
        ("Title\nN,value\n1000,1.5", "line 2: no column i "),
        ("N,i,dist\n1000,1,1.5", "line 1: no column value .* --column"),
        ("N,i,value,value\n1000,1,1,2", "columns 3 and 4"),
        ("N,i,value\n1000,1,1\n1000,2,oops", "line 3: value=oops"),
        ("id,N,i,value\na,1000,1,1\n#2,1000,2,oops", "line 3: value=oops"),
        ("value,N,i\n1,1000,1\n#####,1000,2", "line 3: value=#####"),
        ("1000,1,0.5\n1000,2,0.5", "no header: add a line such as N,i,value"),
        ("N,i,value\n1000,NA,1", "line 2: i is NA"),
        ("N,i,value\n#NUM!,1,1", "line 2: N is #NUM!"),
        ("N,i,value\n1000,1001,1", "line 2: .* outside the domain"),
        ("N,i,value\n1000,1", "line 2: expected 3 cells, not 2"),
        ("N,i,value\n1000,1,0,0993", "line 2: expected 3 cells, not 4"),
        ("N,i,value\n1,200,1,0.5\n1,300,1,0.5", "line 3"),
        (f"N,i,value\n1.000,1,{A}", "could be 1000 or 1:"),
        ("N\ti\tvalue\n1000\t12\t1,203", "could be 1203 or 1.203"),
        ("N;i;value\n1000;12;1.203", "could be 1203 or 1.203"),
        ('N,i,value\n1000,1,"1\n1000,2,3\n', "line 2: a quoted cell"),
        (f"1000,1,7\nN,i,value\n1000,1,{A}", "line 1: a row comes before"),
        ("k,N,i,value\n20,1000,1,1", "line 2: column k holds 20, but k=4"),
        ("N,i,value,formula\n1000,1,1,pam.variance", "holds pam.variance"),
        ('[{"N": 1000, "i": 1, "value": 1},\n{"N": 1000, "i": 1}]', "line 2: a row has no value"),
        ('[{"N": 1000, "i": 1, "value": 1, "value": 2}]', "same key twice"),
        ('[{"N": 1000, "i": 1, "value": 1}', "the end of the file"),
        ('{"N": [1000], "i": [1], "value": [1]}', "list of rows"),
        ('{"format_version": 2, "rows": []}', "format version 2"),
        pytest.param("N,i,value\n" + "1" * 4_000_001, "line 2: it is over", id="long line"),
        pytest.param('[{"N": ' + "[" * 100_000, "nested", id="deep"),
    ],
)
def test_doubtful_files_are_refused_with_the_line(text, says):
    with pytest.raises(InputError, match=says):
        compared(text)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_other_encodings_are_named(run, tmp_path, encoding):
    (path := tmp_path / "t.csv").write_text(f"Résumé\nN,i,value\n1000,1,{A}", encoding=encoding)
    done = run("compare", "pam.distance", path, "k=4")
    assert done.returncode == 2
    assert "UTF-8" in done.stderr


def test_columns_that_were_not_read_are_named():
    comparison = compared(f"N,i,value,distance,status\n1000,1,{A},7,ok")
    assert (comparison.passed, comparison.notes) == (True, ["Columns not read: distance."])
    with pytest.raises(InputError, match="column i is already in use"):
        compared(f"N,i,value\n1000,1,{A}", column="i")


def test_p_and_capital_p_stay_distinct():
    value = -0.75 * math.log1p(-0.4)
    assert compared(f"P,p,Q,value\n0.2,3/10,0.1,{value}", "jc69.distance")
    assert compared(f"P,VALUE\n30%,{value}", "jc69.distance")
    assert compared(f"p,q,value\n0.1,0.2,{value}", "k80.distance")
    with pytest.raises(InputError, match="may not mean p"):
        compared(f"P,Q,value\n0.2,0.1,{value}", "jc69.distance")
    with pytest.raises(InputError, match="may not mean P"):
        compared(f"p,Q,value\n0.3,0.2,{value}", "k80.distance")


@pytest.mark.parametrize(
    ("i", "cells", "fault"),
    [
        (750, "Inf inf +Infinity 1.#INF 1.#INF00 ∞", None),
        (0, "0 0.0 0e0 0x0p+0", None),
        (750, "NaN -nan nan(ind) NA #NUM! #N/A -1.#IND 1.#QNAN null", "nan"),
        (0, "-0 -0.0 -0x0p+0 -1e-17", "wrong_sign"),
        (1, f"-{A} -0", "wrong_sign"),
        (750, "-inf", "wrong_sign"),
        (751, "10 0 1e999", "finite_for_infinite"),
        (749, "inf", "infinite_for_finite"),
        (0, "1e-17", "nonzero_for_zero"),
        (1, "0 0.0993981220414 1e-99999999999999999999 1e99999999999999999999", "inaccurate"),
    ],
)
def test_each_kind_of_fault_is_counted_apart(i, cells, fault):
    comparison = compared("N,i,value\n" + "".join(f"1000,{i},{x}\n" for x in cells.split()))
    assert faults(comparison) == ({fault: len(cells.split())} if fault else {})
    assert comparison.passed == (fault is None)
    assert json.loads(json.dumps(comparison.as_json()))["rows"] == len(cells.split())


def test_errors_and_ulps_are_measured(high_precision):
    truth = mpmath.log(mpmath.mpf(1) / 5) / mpmath.log(1 - mpmath.mpf(4) / 300)
    off = float(truth) + 10_000 * math.ulp(float(truth))
    comparison = compared(f"N,i,value\n1000,1,{A}\n1000,600,{off.hex()}")
    assert comparison.worst_relative_error == pytest.approx(float(off / truth - 1), rel=1e-6, abs=0)
    assert comparison.worst_ulps == pytest.approx(10_000, abs=0.5)
    assert (comparison.failed, comparison.worst[0].line) == (1, 3)
    assert compared(f"N,i,value\n1000,600,{off}", rtol=2e-12)
    assert not compared(f"N,i,value\n1000,600,{B}", rtol="1e-25")


def test_values_beyond_doubles_are_judged_as_doubles():
    pmf = "N,t,i,value\n1000,1,1000,{}"  # 1e-2000
    assert compared(pmf.format(0), "pam.count_pmf")
    assert compared(pmf.format("1e-2000"), "pam.count_pmf")
    assert not compared(pmf.format("2e-2000"), "pam.count_pmf")
    assert not compared(pmf.format("1e-300"), "pam.count_pmf")
    assert compared("N,t,i,value\n160,1,160,9.99989e-321", "pam.count_pmf")
    assert compared("N,t,value\n1000,1e5,inf", "pam.variance_at")
    assert not compared("N,t,value\n1000,1e4,inf", "pam.variance_at")


def test_a_decimal_next_to_saturation_may_stand_for_its_double():
    p = 0.749999999999
    comparison = compared(f"p,value\n{p},{-0.75 * math.log((3 - 4 * p) / 3)}", "jc69.distance")
    assert comparison.passed
    assert "doubles nearest" in comparison.notes[0]
    assert not compared(f"p,value\n{p},{-0.75 * math.log(1 - 4 * p / 3)}", "jc69.distance")


@pytest.mark.parametrize(
    ("spelling", "says"),
    [
        (lambda x: f"{x:g}", "at most 6 significant digits.*within that rounding"),
        (lambda x: f"{x:.4f}", "at most 4 decimals"),
        (lambda x: f"{x + 0.01:g}", "errors are larger"),
        (lambda x: -0.75 * math.log1p(-4 / 300) * x, "factor.*substitutions per site rather"),
        (lambda x: x / 100, "factor: they are 0.01 times"),
        (lambda x: x * 2.5, "factor: they are 2.5 times"),
    ],
)
def test_likely_causes_are_named(spelling, says):
    rows = "".join(f"1000,{i},{spelling(distance(i))}\n" for i in (1, 20, 300, 600, 749))
    comparison = compared(f"N,i,value\n{rows}")
    assert not comparison.passed
    assert re.search(says, " ".join(comparison.notes))
    assert len(comparison.notes) == 1


def test_an_input_cut_to_15_digits_is_named_only_if_it_accounts_for_the_error():
    p = 0.75 - 2**-41
    row = f"p,value\n{p:.15g},{{}}"
    comparison = compared(row.format(-0.75 * math.log((3 - 4 * p) / 3)), "jc69.distance")
    assert not comparison.passed
    assert "In 1 failed row the inputs may be to blame" in comparison.notes[0]
    assert compared(row.format(21.123456789012345), "jc69.distance").notes == []


def test_a_failed_report_shows_no_passing_row():
    assert "line 2" not in str(compared(f"N,i,value\n1000,1,{A}\n1000,750,7"))


def test_no_cause_is_invented():
    rows = "".join(f"1000,{i},{distance(i) + 1e-6}\n" for i in (1, 20, 300, 600))
    assert compared(f"N,i,value\n{rows}").notes == []


def test_a_table_of_few_digits_is_held_to_correct_rounding():
    text = "N,i,value,formula,digits\n1000,600,{},pam.distance,5"
    assert "declares 5 digits" in compared(text.format("119.90")).notes[0]
    assert not compared(text.format("119.91"))
    assert not compared(text.format("119.90132"))
    assert not compared(text.format("119.90"), rtol=1e-12)


@pytest.mark.parametrize("file", ["table-format-1.csv", "table-format-1.json"])
def test_stored_tables_still_open(file):
    for name in ("pam.interval", "pam.interval[upper]"):
        comparison = clockproof.compare(name, DATA / file)
        assert (comparison.passed, comparison.rows) == (True, 3)


def test_json_is_read_across_buffers():
    rows = [{"N": 1000, "i": i, "value": distance(i), "pad": "x" * 500} for i in range(1, 400)]
    rows[-1]["value"] = 1
    comparison = compared(json.dumps({"rows": rows}, indent=1))
    assert (comparison.rows, comparison.failed) == (399, 1)
    assert comparison.worst[0].line == 3 + 6 * 398


def test_the_command_maps_columns_and_prints_json(run, tmp_path):
    (path := tmp_path / "t.csv").write_text(f"sites,diffs,d\n1000,1,{A}\n1000,750,9.9\n")
    options = ["k=4", "--map", "N=sites", "--map", "i=diffs", "--column", "d"]
    done = run("compare", "pam.distance", path, *options, "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["rows"], answer["failed"]) == (1, 2, 1)
    (case,) = answer["examples"]["finite_for_infinite"]
    assert (case["line"], case["inputs"]["i"], case["expected"]) == (3, "750", "inf")
    assert "line 3: k=4 N=1000 i=750" in run("compare", "pam.distance", path, *options).stdout


def test_the_plot_shows_the_input_that_varies(tmp_path):
    rows = "".join(f"{10**n},1,{distance(1, 10**n) * (1 + 1e-14 * n**3)}\n" for n in range(1, 9))
    compared(f"N,i,value\n{rows}1000,0,-0\n", plot=tmp_path / "error.svg")
    drawn = (tmp_path / "error.svg").read_text()
    for words in ("N: number of positions", "within tolerance", "out of tolerance", "wrong sign"):
        assert words in drawn
    compared(f"N,i,value\n{rows}", plot=tmp_path / "error.svg", against="i")
    assert "N: number" not in (tmp_path / "error.svg").read_text()


def test_a_model_of_the_users_own_round_trips(tmp_path):
    model = Path(__file__).parent.parent / "examples" / "gc-bias.toml"
    clockproof.table(model, t="1,2", k=0.5, b=2, digits=5).write(tmp_path / "t.tsv")
    assert clockproof.compare(model, tmp_path / "t.tsv").rows == 2
    assert clockproof.compare(f"{model}[A,G]", tmp_path / "t.tsv", rtol=1e-9).failed == 2


def test_rescaled_frequencies_are_mentioned(tmp_path):
    path = tmp_path / "zero.csv"
    for pi_T, said in [("0.4", False), ("0.3995", True)]:
        path.write_text(f"p,pi_A,pi_C,pi_G,pi_T,value\n0,0.1,0.2,0.3,{pi_T},0\n")
        assert ("rescaled" in str(clockproof.compare("f81.distance", path))) == said
