import pytest

from scmsweep.text.escaping import for_csv, for_terminal


def test_controls_and_bidi_marks_become_visible():
    assert for_terminal("a\x1b[2J\n\u202eb\x9b\u2028") == "a\\x1b[2J\\n\\u202eb\\x9b\\u2028"


@pytest.mark.parametrize("text", ["Québec 東京", "می\u200cروم", "a\\b", "1\u00a0000"])
def test_ordinary_text_is_printed_as_it_is(text):
    assert for_terminal(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+2", "@SUM(A1)", " =A1", "\t=A1", "＝A1"])
def test_formula_becomes_text(text):
    assert for_csv(text) == "'" + text


@pytest.mark.parametrize("text", ["+1", "-1", "-1.5e-3", "-0,5", "+", "-", "yes", "a=b", ""])
def test_numbers_signs_and_words_stay_as_they_are(text):
    assert for_csv(text) == text
