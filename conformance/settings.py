"""What the user chose for a run."""

from dataclasses import dataclass, field

from mcp_conformance.jsondata import Object

CALL_MODES = {"none", "safe", "read-only", "all"}  # the words of --mcp-call that name no tool


@dataclass(frozen=True)
class Settings:
    revisions: tuple[str, ...] = ()  # none: the newest of each era that the server speaks
    calls: tuple[str, ...] = ("safe",)
    never_call: tuple[str, ...] = ()
    samples: dict[str, Object] = field(default_factory=dict)  # the user's `arguments` and `answers`, by tool
    start_timeout: float = 60.0
    reply_timeout: float = 10.0
    examples: int | None = None
    seed: int = 0
    tier: int | None = None
    hosts: tuple[str, ...] = ()
    client_oauth: bool = False  # a plain client may be asked to sign in
    show_bodies: bool = False
    soak: float = 0.0  # seconds for the checks that need time; without any, they are skipped
    follow_links: bool = False  # those of a loopback server's authorization metadata, beyond loopback
