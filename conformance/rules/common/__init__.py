"""Rules that hold for both parties. Each reads `traffic.party`."""
