"""The official suite's scenarios for the skills extension. They need no fixtures, so they are not written in YAML."""
