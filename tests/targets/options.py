from pathlib import Path

from mcp_conformance.targets.resolve import targets


def resolve(*servers, config=None, select=(), launches=(), replicas=(), headers=(), folder=Path()):
    return targets(
        servers=list(servers),
        config=config,
        select=list(select),
        launches=list(launches),
        replicas=list(replicas),
        headers=list(headers),
        folder=folder,
    )
