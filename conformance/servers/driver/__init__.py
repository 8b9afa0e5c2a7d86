"""The client that drives a server: it speaks both eras over any transport, and can send what no SDK would."""
