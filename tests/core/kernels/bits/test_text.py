import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scmlearn.data.rows import name_hash
from scmlearn.kernels.bits.text import parse_lines
from scmlearn.packing import listed_names


def literal(line, cases):
    name = r"[!#-~](?:[ !#-~]*[!#-~])?"
    cell = r"[01](?:\.0*)?|(?i:true|false)"
    found = re.fullmatch(rf'(?:"({name})"|({name}))((?:\t(?:{cell})){{{cases}}})\t?\r?', line)
    return found and (found[1] or found[2], [c[0] in "1tT" for c in found[3].split("\t")[1:]])


@settings(max_examples=300)
@given(
    st.sampled_from([1, 4, 5, 63, 64, 65, 69, 130]),
    st.integers(0, 2**130),
    st.sampled_from(["01", "01", ("0.0", "1.0"), ("False", "TRUE")]),
    st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 1), st.text('01.2\t\r" é', max_size=2)),
        max_size=2,
    ),
)
def test_a_line_is_read_as_its_pattern_says_or_left_to_python(cases, bits, spelling, edits):
    line = "gene a" + "".join(f"\t{spelling[bits >> case & 1]}" for case in range(cases))
    for share, removed, added in edits:
        at = round(share * len(line))
        line = line[:at] + added + line[at + removed :]
    text = np.frombuffer(f"{line}\n".encode(), np.uint8)
    names, starts = np.empty(len(text), np.uint8), np.empty(2, np.int64)
    words = np.full((1, -(-cases // 64)), 2**64 - 1, np.uint64)
    count, end = parse_lines(text, 0, ord("\t"), cases, names, starts, words)
    if (expected := literal(line, cases)) is None:
        assert (count, end) == (0, 0)
    else:
        values = np.unpackbits(words.view(np.uint8), bitorder="little").tolist()
        assert (count, end, names[: starts[1]].tobytes().decode()) == (1, len(text), expected[0])
        assert values == expected[1] + [0] * (-cases % 64)


def test_names_hash_as_fnv_1a_is_published():
    published = {"": 0xCBF29CE484222325, "a": 0xAF63DC4C8601EC8C, "foobar": 0x85944171F73967E8}
    assert [name_hash(name) for name in published] == list(published.values())
    assert listed_names([*published, "é"]).hashes.tolist() == [*published.values(), name_hash("é")]
