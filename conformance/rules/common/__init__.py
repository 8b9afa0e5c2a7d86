"""Rules that bind both parties."""
