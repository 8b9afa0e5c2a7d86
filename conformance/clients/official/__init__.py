"""The official suite's client scenarios, under their official names and check ids."""
