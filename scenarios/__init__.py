"""The bundled scenarios, one folder an area."""
