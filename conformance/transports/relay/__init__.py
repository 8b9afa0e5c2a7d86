"""Stands between a real host and a real server, and records what passes.

`pipes` and `proxy` only copy bytes, and give a copy to `sink`. Another process, `writer`, cuts that into records, masks
them and writes them, so that no delay or failure of the recording reaches the conversation.
"""
