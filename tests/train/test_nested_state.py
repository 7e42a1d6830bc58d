import pytest

from runnerup.train.nested_state import decoded


@pytest.mark.parametrize("key", [[1], {"tuple": [[1]]}, {"dict": [[], []]}])
def test_a_damaged_key_is_refused_clearly(key):
    with pytest.raises(ValueError, match="can't be a mapping's keys"):
        decoded({"dict": [[key], [0]]}, {})
