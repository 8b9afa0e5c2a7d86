"""Whether the server's bytes are clean messages, and how its process behaves on stdio."""

from collections.abc import Iterator

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.transports.record import Flaw, Frame, Transcript
from mcp_conformance.transports.stdio import EXIT_SECONDS


def every_frame(traffic: Traffic) -> list[Frame]:
    """These rules are alike in all revisions, so connections that agreed on another one count too."""
    return [frame for transcript in traffic.lane.transcripts for frame in transcript.frames]


def every_message(traffic: Traffic) -> list[Frame]:
    return [frame for frame in every_frame(traffic) if frame.message]


@rule("messages/utf-8", "Messages are UTF-8", checks="messages.utf-8", over=every_message)
def utf_8(frame: Frame, traffic: Traffic) -> Iterator[str]:
    if Flaw.ENCODING in frame.flaws:
        yield frame.flaws[Flaw.ENCODING]


@rule("messages/strict-json", "Messages are strict JSON", checks="messages.json", over=every_message)
def strict_json(frame: Frame, traffic: Traffic) -> Iterator[str]:
    if Flaw.JSON in frame.flaws:
        yield frame.flaws[Flaw.JSON]


@rule("messages/unique-keys", "No object repeats a key", checks="messages.unique-keys", over=every_message)
def unique_keys(frame: Frame, traffic: Traffic) -> Iterator[str]:
    for key in frame.repeated_keys:
        yield f"the key {brief(key)} is repeated"


@rule("stdio/only-messages", "stdout holds nothing but messages", checks="stdio.only-messages", over=every_frame)
def only_messages(frame: Frame, traffic: Traffic) -> Iterator[Offence]:
    if Flaw.JUNK in frame.flaws:
        line = frame.raw.decode(errors="replace").strip()
        yield Offence(f"{brief(line, 60)}: {frame.flaws[Flaw.JUNK]}" if line else "a blank line", subject="stdout")


@rule("stdio/one-per-line", "Each message fills one line", checks="stdio.one-per-line", over=every_message)
def one_per_line(frame: Frame, traffic: Traffic) -> Iterator[str]:
    if Flaw.FRAMING in frame.flaws:
        yield frame.flaws[Flaw.FRAMING]


@rule(
    "stdio/exits-on-eof",
    "The process ends when its stdin closes",
    checks="stdio.exit-on-eof",
    over=lambda traffic: [each for each in traffic.lane.transcripts if each.outlived_stdin is not None],
)
def exits_on_eof(transcript: Transcript, traffic: Traffic) -> Iterator[str]:
    if transcript.outlived_stdin:
        yield f"the process was still running {EXIT_SECONDS:g} s after its stdin closed"


@rule("stdio/stderr-utf-8", "stderr is UTF-8", checks="stdio.stderr-utf-8", over=lambda traffic: traffic.transcripts)
def stderr_utf_8(transcript: Transcript, traffic: Traffic) -> Iterator[str]:
    whole_lines = transcript.stderr.rpartition(b"\n")[0]  # the end of the process may have cut a character in two
    try:
        whole_lines.decode()
    except UnicodeDecodeError as error:
        yield f"stderr holds the byte 0x{whole_lines[error.start]:02X}, which is not UTF-8"
