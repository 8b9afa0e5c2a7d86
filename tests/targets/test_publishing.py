import pytest

from mcp_conformance.targets.publishing import outline_option


@pytest.mark.parametrize(
    ("name", "value", "outline"),
    [
        ("server", "reference", "reference"),
        ("server", "uv run  python -m shop --stdio", "uv run  python -m shop --stdio"),
        ("server", "node s.js s3cret --to s3cret --as=s3cret -ps3cret", "node s.js *** --to *** --as=*** ***"),
        ("server", "A=s3cret npx -y @acme/shop@1 'my data' --in=. b", "A=*** npx -y @acme/shop@1 'my data' --in=. ***"),
        ("server", "docker run -i -e A=s3cret shop stdio", "docker run -i -e *** shop stdio"),
        ("launch", "sh -c 'shop s3cret'", "sh -c ***"),
        ("launch", "bash -lc 'shop s3cret s.js'", "bash *** ***"),
        ("server", "https://shop.invalid/mcp?a=s3cret&b=&s3cret#s3cret", "https://shop.invalid/mcp?a=***&b=&***#***"),
        ("header", "X-Team: abc", "X-Team: ***"),
        ("header", "Authorization: Bearer ${env:SHOP}", "Authorization: Bearer ${env:SHOP}"),
    ],
)
def test_an_outline_shows_only_what_is_harmless(name, value, outline, tmp_path):
    (tmp_path / "my data").mkdir()
    assert outline_option(name, value, tmp_path) == outline
