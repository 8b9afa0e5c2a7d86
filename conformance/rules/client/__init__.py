"""Rules for what a client sends."""
