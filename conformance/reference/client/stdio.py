"""The client's side of the stdio transport."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from io import BufferedReader
from typing import cast

from mcp_conformance.reference.client.protocol import Object, ResponseLostError, messages_in

_EXIT_SECONDS = 2


class Stdio:
    stderr: int | None = subprocess.DEVNULL

    def __init__(self, program: str, timeout: float) -> None:
        self.program, self.timeout = program, timeout
        self.on_message: Callable[[Object], None] = lambda message: None
        self.revision = ""
        self.tools: dict[str, Object] | None = None
        self.process: subprocess.Popen[bytes] | None = None
        self.inbox = queue.Queue[bytes | None]()

    def request(self, message: Object) -> Object:
        self.send(message)
        while True:
            try:
                line = self.inbox.get(timeout=self.timeout)
            except queue.Empty:
                raise TimeoutError(f"no response to {message['method']}") from None
            if line is None:
                self.close()  # the next message starts the server again
                raise ResponseLostError("the server exited")
            for received in messages_in(line):
                if self.is_response_to(message, received):
                    return received
                self.on_message(received)

    def send(self, message: Object) -> None:
        if not self.process:
            self.process = subprocess.Popen([self.program], stdin=-1, stdout=-1, stderr=self.stderr)
            self.inbox = queue.Queue()
            threading.Thread(target=self._read, args=(self.process.stdout, self.inbox), daemon=True).start()
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.write(self.encode(message))
            self.process.stdin.flush()

    def listen(self) -> None:
        """All messages share stdout."""

    def close(self) -> None:
        process, self.process = self.process, None
        if process:
            self.shut_down(process)

    def shut_down(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        for step in (process.stdin.close, process.terminate, process.kill):
            with suppress(subprocess.TimeoutExpired, BrokenPipeError):
                step()
                process.wait(_EXIT_SECONDS)
                return

    def encode(self, message: Object) -> bytes:
        return json.dumps(message).encode() + b"\n"

    def lines(self, stdout: BufferedReader) -> Iterable[bytes]:
        return stdout

    def is_response_to(self, request: Object, message: Object) -> bool:
        return "method" not in message and message.get("id") == request["id"]

    def _read(self, stdout: object, inbox: "queue.Queue[bytes | None]") -> None:
        with cast(BufferedReader, stdout) as stream:
            for line in self.lines(stream):
                inbox.put(line)
        inbox.put(None)
