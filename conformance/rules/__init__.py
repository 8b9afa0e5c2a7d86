"""Checks over recorded traffic and listings. Each module registers its own with `@rule`."""
