import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance.checks.matcher import OPERATORS, mismatch
from mcp_conformance.checks.values import MissingValueError, resolve

quick = settings(derandomize=True, database=None, max_examples=100, deadline=None)
plain_text = st.text(max_size=5).filter(lambda text: not text.startswith("$"))
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | plain_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(plain_text, inner, max_size=3),
    max_leaves=8,
)

# A pattern, a value that matches, and one that does not.
CASES = [
    ({"a": {"b": 1}}, {"a": {"b": 1.0, "c": 2}, "d": 3}, {"a": {"b": True}}),
    ([{"a": 1}], [{"a": 1, "b": 2}], [{"a": 1}, {"a": 1}]),
    ({"a": None}, {"a": None}, {}),
    ({"a": {}}, {"a": {"b": 1}}, {"a": []}),
    ({"a": {"$$exists": False}}, {}, {"a": None}),
    ({"$$type": "number"}, 1, True),
    ({"$$equals": {"a": 1}}, {"a": 1}, {"a": 1, "b": 2}),
    ({"$$not": {"a": 1}}, {"a": 2}, {"a": 1}),
    ({"$$anyOf": [1, "x"]}, "x", 2),
    ({"$$allOf": [{"$$min": 1}, {"$$max": 2}]}, 2, 3),
    ({"$$min": 0}, 0, "1"),
    ({"$$max": 0}, -1, False),
    ({"$$matches": "^a.c"}, "abcd", ["abc"]),
    ({"$$size": {"$$min": 1}}, "x", []),
    ({"$$contains": "b"}, "abc", "ac"),
    ({"$$contains": {"a": 1}}, [{}, {"a": 1, "b": 2}], [{"a": 2}]),
    ({"$$every": {"$$type": "string"}}, {"a": "x"}, ["x", 1]),
    ({"$$json": {"id": 7}}, '{"id": 7, "n": 1}', '{"id": 8}'),
    ({"$$json": 7}, "7", 7),
    ({"$$first": 1}, [1, 2], []),
    ({"$$sameItems": [1, 2, 2]}, [2, 1, 2], [1, 1, 2]),
    ({"$$literal": "$x"}, "$x", "x"),
]


@pytest.mark.parametrize(("pattern", "good", "bad"), CASES)
def test_a_pattern_tells_values_apart(pattern, good, bad):
    assert mismatch(pattern, good, {}) is None
    assert mismatch(pattern, bad, {})


def test_every_operator_has_a_case():
    assert [name for name in OPERATORS if name not in repr(CASES)] == []


def test_a_mismatch_names_its_place_and_quotes_no_body():
    assert str(mismatch({"a": [{"b": 5}]}, {"a": [{"b": 6}]})) == "a.0.b: expected 5, found 6"
    assert "secret" not in str(mismatch({"a": 1}, {"a": {"text": "secret"}}))


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ({"$$anyOf": [{"error": {}}, {"result": {"isError": True}}]}, "error or result.isError true"),
        (
            {"$$anyOf": [{"status": {"$$min": 400}, "result": {"$$exists": False}}, {"status": 202}]},
            "(status at least 400 and no result) or status 202",
        ),
        ({"$$not": {"$$anyOf": [{}, 1]}}, "anything but (an object or 1)"),
    ],
)
def test_a_missed_operator_is_put_in_words(pattern, words):
    assert mismatch(pattern, {}).expected == words


def test_a_saved_value_is_data_even_if_it_looks_like_a_pattern():
    saved = {"first": {"$$exists": True}}
    assert mismatch("$first", 1, saved)
    assert mismatch("$first", {"$$exists": True}, saved) is None


def test_variables_and_builders():
    variables = {"a": {"list": [1, {"b": "x"}]}}
    assert resolve({"$$join": ["$a.list.1.b", "-", "$a.list.0", " $5"]}, variables) == "x-1 $5"
    assert resolve({"$$merge": ["$a", {"list": "$$omit", "c": 1}]}, variables) == {"c": 1}
    with pytest.raises(MissingValueError, match="there is no '2'"):
        resolve("$a.list.2", variables)


@quick
@given(values)
def test_a_value_matches_itself(value):
    assert mismatch(value, value) is None


@quick
@given(values, values)
def test_not_is_the_opposite_and_extra_keys_never_matter(pattern, value):
    missed = bool(mismatch(pattern, value))
    assert bool(mismatch({"$$not": pattern}, value)) != missed
    assert bool(mismatch({"key": pattern}, {"key": value, "extra": pattern})) == missed


def test_a_cut_item_ends_in_an_ellipsis_so_that_half_a_secret_is_masked():
    assert mismatch({"$$sameItems": []}, ["x" * 200]).found.endswith("x…")
