"""New files are read as training read its own."""

import subprocess
import sys
from decimal import Decimal

import pandas as pd
import pytest

from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions, read_batches, table

TRAINING = "size,code,y\n1.5,a,no\n2.5,7,yes\n3.5,b,no\n"
HEADERLESS = "1,0.5,7\n0,1.5,9\n1,2.5,8\n"


@pytest.fixture
def batches(read, save):
    def batches(new, training=TRAINING, label="y", **arguments):
        schema = read(training, label).schema
        return list(read_batches(save(new) if isinstance(new, str) else new, schema, **arguments))

    return batches


def rows(batches):
    return [row for batch in batches for row in batch.features.to_numpy().tolist()]


@pytest.fixture
def two_row_chunks(monkeypatch):
    monkeypatch.setattr(table, "_CHUNK_ROWS", 2)


def test_columns_match_by_name_and_keep_their_training_kind(batches):
    assert rows(batches("extra,Code,SIZE\nx,7,4\nx,99,5\n")) == [[4.0, "7"], [5.0, "99"]]
    assert rows(batches(pd.DataFrame({"code": [7.0], "size": ["4"]}))) == [[4.0, "7"]]


def test_only_the_needed_columns_must_be_there_and_are_read(batches):
    assert rows(batches("size,code\nbig,a\n", needed=["code"])) == [["a"]]
    assert rows(batches("size\n1,5\n", needed=["size"])) == [[1.5]]
    (batch,) = batches("id\n007\n008\n", needed=[], keep=["id"])
    assert (batch.features.shape, list(batch.kept["id"])) == ((2, 0), ["007", "008"])


def test_column_that_is_not_needed_still_shows_the_decimal_mark(batches):
    assert rows(batches("x\tz\n1.234\t2,5\n", "x,z,y\n1,2,0\n3,4,1\n", needed=["x"])) == [[1234]]


def test_long_identifiers_are_kept_to_the_last_digit(batches):
    ids = [2**63 - 1, 2**63 - 2]
    frame = pd.DataFrame({"whole": ids, "decimal": list(map(Decimal, ids))})
    (batch,) = batches(frame, needed=[], keep=["whole", "decimal"])
    assert list(batch.kept["whole"]) == list(batch.kept["decimal"]) == list(map(str, ids))


def test_missing_columns_are_all_named(batches):
    with pytest.raises(InputError, match='lacks: "size", "code"'):
        batches("a,b\n1,2\n")


def test_one_column_does_not_stand_for_two_that_differ_in_case(batches):
    with pytest.raises(InputError, match='lacks: "R"'):
        batches("r,z\n1,2\n", "r,R,y\n1,2,0\n3,4,1\n")


def test_word_in_a_numeric_column_is_refused_with_its_line(batches, two_row_chunks):
    with pytest.raises(InputError, match='line 5: the numeric column "size" holds "big"'):
        batches("size,code\n1,a\n2,a\n3,a\nbig,a\n")


def test_kept_columns_are_the_text_that_went_in(batches):
    (batch,) = batches("id,size,code\n007,1.50,NA\n", keep=["id", "size", "code"])
    assert batch.kept.to_numpy().tolist() == [["007", "1.50", "NA"]]


def test_unlabelled_rows_are_dropped_only_when_labels_are_wanted(batches, two_row_chunks):
    new = "size,code,y\n1,a,\n2,a,?\n3,a,YES\n"
    assert len(rows(batches(new))) == 3
    first, last = batches(new, labelled=True)
    assert (len(first.features), list(last.labels)) == (0, ["YES"])
    assert last.notices == ("Dropped 2 rows without a label.",)
    with pytest.raises(InputError, match='label column "y" is needed'):
        batches("size,code\n1,a\n", labelled=True)


def test_header_alone_gives_one_empty_batch(batches):
    (batch,) = batches("size,code\n")
    assert (list(batch.features), len(batch.features)) == (["size", "code"], 0)


@pytest.mark.parametrize("new", ["1,4.5,6\n", "4.5,6\n", "4.5 6\n", "column3,column2\n6,4.5\n"])
def test_headerless_file_may_come_with_or_without_its_label(new, batches):
    assert rows(batches(new, HEADERLESS, "first")) == [[4.5, 6]]


def test_headerless_file_of_unclear_width_is_refused(batches):
    with pytest.raises(InputError, match="training had 3 with the label and 2 without"):
        batches("1,2,3,4\n", HEADERLESS, "first")
    with pytest.raises(InputError, match="trailing separators"):
        batches("4.5,6,\n", HEADERLESS, "first")


def test_named_columns_are_taken_by_position_only_on_request(batches):
    with pytest.raises(InputError, match=r"data\.header=false"):
        batches("4,a\n")
    assert rows(batches("4,a\n", options=ReadOptions(header=False))) == [[4.0, "a"]]


def test_libsvm_columns_that_go_unmentioned_are_zero(batches):
    training = "+1 1:1 3:2\n-1 2:5\n"
    assert rows(batches("1:7\n2:8 9:1\n", training, None)) == [[7, 0, 0], [0, 8, 0]]


def test_libsvm_file_meets_a_model_of_named_columns_only_on_request(batches):
    training = "a,b,y\n1,2,0\n3,4,1\n"
    with pytest.raises(InputError, match=r"data\.header=false"):
        batches("1 1:7\n", training)
    assert rows(batches("1 1:7\n", training, options=ReadOptions(header=False))) == [[7, 0]]


def test_single_feature_file_keeps_decimal_commas_and_missing_rows(batches):
    (batch,) = batches('x\n1,5\n""\n2,5\n', "x;y\n0,5;0\n1,5;1\n")
    assert batch.features["x"].fillna(-1).tolist() == [1.5, -1, 2.5]


def test_training_settles_an_ambiguous_mark_only_in_a_file_of_its_form(batches):
    training = "x;z;y\n1.000,5;1;0\n2,5;2;1\n"
    assert rows(batches("x;z\n1.234;1\n", training)) == [[1234, 1]]
    assert rows(batches("x,z\n1.234,1\n", training)) == [[1.234, 1]]
    with pytest.raises(InputError, match=r"data\.decimal"):
        batches('x,z\n"1,234",1\n', training)


def test_mark_cannot_change_half_way_through_a_file(batches, two_row_chunks):
    with pytest.raises(InputError, match="line 4"):
        batches("size;code\n1.5;a\n2.5;a\n3,5;a\n")


def test_only_trainings_unit_is_ignored(batches):
    training = "x,z,y\n$1,1,0\n$2,2,1\n"
    assert rows(batches("x,z\n$3,1\n4,1\n", training)) == [[3, 1], [4, 1]]
    with pytest.raises(InputError, match="€3"):
        batches("x,z\n€3,1\n", training)


def test_first_batch_comes_before_the_end_is_parsed(read, save, two_row_chunks):
    schema = read(TRAINING).schema
    stream = read_batches(save("size,code\n" + "1,a\n" * 500 + "ragged\n"), schema)
    assert len(next(stream).features) == 2
    stream.close()


def test_reading_a_csv_imports_no_heavy_library(save):
    program = (
        "import sys; from scmsweep.reading import ReadOptions; assert 'pandas' not in sys.modules;"
        "from scmsweep.reading import read_batches, read_dataset;"
        "read_dataset(sys.argv[1], ReadOptions(label='y'));"
        "assert not {'ray', 'numba', 'sklearn', 'scipy', 'xlrd', 'pyreadstat', "
        "'python_calamine', 'charset_normalizer'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, save(TRAINING)], check=True)


def test_separator_and_encoding_named_in_training_need_not_be_named_again(read, save):
    content = "x~miasto~y\n1~Łódź~0\n2~Kraków~1\n"
    schema = read(content.encode("cp1250"), separator="~", encoding="cp1250").schema
    for new in (content.encode("cp1250"), content.replace("~", ",")):
        assert rows(read_batches(save(new), schema)) == [[1, "Łódź"], [2, "Kraków"]]
