import base64

import pytest

from mcp_conformance.checks.values import altered


@pytest.mark.parametrize("how", ["start", "middle", "end"])
def test_altered_text_decodes_to_other_bytes(how):
    for data in (bytes([value]) * length for value in range(256) for length in (1, 2, 3, 32)):
        assert base64.urlsafe_b64decode(altered(base64.urlsafe_b64encode(b"key" + data).decode(), how)) != b"key" + data
        assert bytes.fromhex(altered(data.hex(), how)) != data


@pytest.mark.parametrize("how", ["start", "middle", "end", "halved", "unsigned"])
@pytest.mark.parametrize("text", ["1", "{}", "é", "payload.signature", "payload."])
def test_any_state_is_changed(text, how):
    assert altered(text, how) != text
