"""Reads server-sent events, as the HTML standard defines them."""

import codecs
import re
from collections.abc import Iterable, Iterator


class EventReader:
    def __init__(self) -> None:
        self.last_id = ""
        self.retry_seconds = 0.1

    def data(self, chunks: Iterable[bytes]) -> Iterator[str]:
        """The data of each complete event of the default type that has any."""
        kind, data, identifier = "", list[str](), self.last_id
        for line in self.lines(chunks):
            name, value = self.field(line)
            if not line:
                self.last_id = identifier
                if kind in ("", "message") and any(data):
                    yield "\n".join(data)
                kind, data = "", []
            elif name == "data":
                data.append(value)
            elif name == "event":
                kind = value
            elif name == "id":
                identifier = value
            elif name == "retry" and value.isdecimal():
                self.retry_seconds = int(value) / 1000

    def field(self, line: str) -> tuple[str, str]:
        name, _, value = line.partition(":")
        return name, value.removeprefix(" ")

    def lines(self, chunks: Iterable[bytes]) -> Iterator[str]:
        pending, after_cr = "", False
        for text in filter(None, codecs.iterdecode(chunks, "utf-8-sig", errors="replace")):
            *lines, pending = re.split(r"\r\n|\r|\n", pending + (text.removeprefix("\n") if after_cr else text))
            after_cr = text.endswith("\r")
            yield from lines
