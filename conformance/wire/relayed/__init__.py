"""Reads what the recorder wrote. It saw only processes and sockets; rules need one connection for each conversation,
and need to know what became of each call."""
