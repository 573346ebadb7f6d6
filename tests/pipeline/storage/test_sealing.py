import pyarrow as pa

from scmsweep.storage.sealing import is_sealed, read_table, seal

TABLE = pa.table({"cell": [1, 2, 3], "name": ["sha256:", "b", None]})


def test_sealed_file_is_ordinary_parquet_and_valid_under_its_own_name_only():
    content = seal(TABLE, "one")
    assert read_table(content).equals(TABLE)
    assert is_sealed(content, "one")
    assert not is_sealed(content, "another")


def test_every_flipped_byte_and_every_cut_breaks_the_seal():
    content = seal(TABLE, "one")
    for place, byte in enumerate(content):
        assert not is_sealed(content[:place] + bytes([byte ^ 1]) + content[place + 1 :], "one")
        assert not is_sealed(content[:place], "one")
