"""Reads a list through all its pages."""

from dataclasses import replace
from typing import Protocol

from mcp_conformance.jsondata import as_object
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import Listing


class Sender(Protocol):
    async def send(self, request: Request) -> Call: ...


async def read_list(sender: Sender, request: Request) -> Listing:
    listing = Listing(request.method)
    while (cursor := listing.add(await sender.send(request))) is not None:
        request = replace(request, params=as_object(request.params) | {"cursor": cursor})
    return listing
