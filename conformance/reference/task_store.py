"""Tasks and their states, whichever of the two protocols shows them."""

import os
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from mcp_conformance.jsondata import Object
from mcp_conformance.reference.protocol import INVALID_PARAMS, RpcError

TTL_MS = 600_000
POLL_MS = 50


class Job(NamedTuple):
    """Make-believe work: it gets answers to its questions, takes its time, and has its outcome."""

    outcome: Object  # holds a result or an error
    seconds: float
    questions: Object


class Task:
    def __init__(self, job: Job, owner: object) -> None:
        self.id = os.urandom(16).hex()
        self.job, self.owner = job, owner
        self.status = "working"
        self.questions: Object = {}  # those that are still open
        self.created = self.updated = time.time()
        self.watchers: list[Callable[[], None]] = []
        self.ended = threading.Event()
        self.lock = threading.RLock()

    def start(self) -> None:
        self.questions = dict(self.job.questions)
        self._go_on()

    def answer(self, key: str) -> None:
        with self.lock:
            if self.questions.pop(key, None):
                self._go_on()

    def move(self, status: str) -> bool:
        """False for a task that had already ended."""
        with self.lock:
            if self.ended.is_set():
                return False
            self.status, self.updated = status, time.time()
            if status not in ("working", "input_required"):
                self.questions = {}
                self.ended.set()
            for watcher in self.watchers:
                watcher()
            return True

    def summary(self) -> Object:
        """The members that both protocols have."""
        times = {"createdAt": _timestamp(self.created), "lastUpdatedAt": _timestamp(self.updated)}
        message = {"statusMessage": "The job was made to fail."} if self.status == "failed" else {}
        return {"taskId": self.id, "status": self.status} | times | message

    def _go_on(self) -> None:
        self.move("input_required" if self.questions else "working")
        if self.questions:
            return
        if self.job.seconds:
            threading.Thread(target=self._work, daemon=True).start()
        else:
            self._work()

    def _work(self) -> None:
        self.ended.wait(self.job.seconds)
        self.move("failed" if "error" in self.job.outcome else "completed")


class TaskStore:
    def __init__(self) -> None:
        self._tasks: dict[str, Task] = {}

    def add(self, job: Job, owner: object = None) -> Task:
        for old in list(self._tasks.values()):
            if time.time() > old.created + TTL_MS / 1000:
                old.move("cancelled")
                self._tasks.pop(old.id, None)
        task = Task(job, owner)
        self._tasks[task.id] = task
        return task

    def owned_by(self, owner: object) -> dict[str, Task]:
        return {task.id: task for task in list(self._tasks.values()) if task.owner is owner}

    def find(self, task_id: str, owner: object = None) -> Task:
        if task := self.owned_by(owner).get(task_id):
            return task
        raise RpcError(INVALID_PARAMS, "Task not found")


def _timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
