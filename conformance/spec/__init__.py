"""What the specification says, as data: revisions, requirements and message shapes."""
