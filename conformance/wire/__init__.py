"""What went over the wire, and its decoding, pairing and storage. Nothing here uses the network."""
