"""What to test: URLs, commands, config files, processes and their secrets."""
