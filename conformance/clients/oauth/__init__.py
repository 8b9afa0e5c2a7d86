"""Judging a client's OAuth: an authorization server, a protected resource, and the deployments that vary them."""
