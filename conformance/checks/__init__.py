"""What every kind of check shares: results, the registry, and the pattern language."""
