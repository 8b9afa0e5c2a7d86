"""Whether a party's bytes are clean messages, and how a server's process behaves on stdio."""

import re

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.conversation import Connection, Message
from mcp_conformance.wire.decoding import Defect
from mcp_conformance.wire.records import EXIT_SECONDS

_RUNNER_BANNER = re.compile(rb"\s*\n> \S|yarn run v\d")  # what npm, pnpm and yarn print before they run a script


def all_output(traffic: Traffic) -> list[Message]:
    """These rules are alike in all revisions, so connections that agreed on another one count too."""
    return [message for connection in traffic.all_connections for message in connection.sent_by(traffic.party)]


@cached
def every_message(traffic: Traffic) -> list[Message]:
    return [message for message in all_output(traffic) if message.data]


@rule("messages/utf-8", over=every_message, single_message=True, client_checks="client.messages.utf-8")
def utf_8(message: Message, traffic: Traffic) -> Findings:
    """Messages are UTF-8."""
    if Defect.ENCODING in message.defects:
        yield message.defects[Defect.ENCODING]


@rule(
    "messages/strict-json",
    checks="messages.json",
    over=every_message,
    single_message=True,
    client_checks="client.messages.json",
)
def strict_json(message: Message, traffic: Traffic) -> Findings:
    """Messages are strict JSON."""
    if Defect.JSON in message.defects:
        yield message.defects[Defect.JSON]


@rule("messages/unique-keys", over=every_message, single_message=True, client_checks="client.messages.unique-keys")
def unique_keys(message: Message, traffic: Traffic) -> Findings:
    """No object repeats a key."""
    for key in message.content.repeated_keys:
        yield f"the key {brief(key)} is repeated"


@rule("stdio/only-messages", over=all_output, single_message=True, client_checks="client.stdio.only-messages")
def only_messages(message: Message, traffic: Traffic) -> Findings:
    """Nothing but messages is written."""
    if Defect.JUNK not in message.defects:
        return
    line, start = message.raw.decode(errors="replace").strip(), message.connection.from_server[:2]
    text = f"{brief(line, 60)}: {message.defects[Defect.JUNK]}" if line else "a blank line"
    if message in start[:1] and _RUNNER_BANNER.match(b"\n".join(each.raw for each in start)):
        text = "it starts with the package manager's own banner; add --silent, as in `npm run --silent start`"
    yield Violation(text, label="stdout" if traffic.party == "server" else "stdin")


@rule("stdio/one-per-line", over=every_message, single_message=True)
def one_per_line(message: Message, traffic: Traffic) -> Findings:
    """Each message fills one line."""
    if Defect.FRAMING in message.defects:
        yield message.defects[Defect.FRAMING]


@rule(
    "stdio/exits-on-eof",
    checks="stdio.exit-on-eof",
    over=lambda traffic: [each for each in traffic.all_connections if each.outlived_stdin is not None],
)
def exits_on_eof(connection: Connection, traffic: Traffic) -> Findings:
    """The process ends when its stdin closes."""
    if connection.outlived_stdin:
        yield f"the process was still running {EXIT_SECONDS:g} s after its stdin closed"


@rule("stdio/stderr-utf-8", over=lambda traffic: traffic.connections)
def stderr_utf_8(connection: Connection, traffic: Traffic) -> Findings:
    """stderr is UTF-8."""
    whole_lines = connection.stderr.rpartition(b"\n")[0]  # the end of the process may have cut a character in two
    try:
        whole_lines.decode()
    except UnicodeDecodeError as error:
        yield f"stderr holds the byte 0x{whole_lines[error.start]:02X}, which is not UTF-8"
