import pytest

from helpers import InputError
from helpers.publish.parameters import as_flag, as_names, as_options


@pytest.mark.parametrize(
    ("read", "given", "meant"),
    [
        (as_flag, "false", False),
        (as_flag, "true", True),
        (as_flag, True, True),
        (as_options, "{'drop': ['the']}", {"drop": ["the"]}),
        (as_options, {"drop": None}, {"drop": None}),
        (as_names, None, []),
        (as_names, "hf:org/name", ["hf:org/name"]),
        (as_names, "[org/a, org/b]", ["org/a", "org/b"]),
        (as_names, ["org/a"], ["org/a"]),
    ],
)
def test_a_string_means_what_it_spells(read, given, meant):
    assert read(given) == meant


@pytest.mark.parametrize(
    ("read", "given"), [(as_flag, "maybe"), (as_options, "{a"), (as_options, "a"), (as_names, 3)]
)
def test_anything_else_is_refused(read, given):
    with pytest.raises(InputError):
        read(given)
