import pytest

from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions, read_dataset


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file whose name says nothing about its format."""

    def save(content, name="table"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    def read(content, label="y", **options):
        source = save(content) if isinstance(content, str | bytes) else content
        return read_dataset(source, ReadOptions(label=label, **options))

    return read


@pytest.fixture
def refusal(read):
    """The message with which the content is refused."""

    def refusal(content, label="y", **options):
        with pytest.raises(InputError) as caught:
            read(content, label, **options)
        return str(caught.value)

    return refusal
