"""The order in which the kinds of check run and are reported."""

from enum import IntEnum

from mcp_conformance.checks.check import Check


class Stage(IntEnum):
    SHARED = 0
    USER = 1
    ALONE = 2
    RULES = 3


def stage_of(check: Check) -> Stage:
    if check.reads_traffic:
        return Stage.RULES
    if check.from_user:
        return Stage.USER
    return Stage.ALONE if check.alone else Stage.SHARED
