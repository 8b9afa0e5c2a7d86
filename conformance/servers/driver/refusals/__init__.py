"""Tells a refusal that is about its request from one that a rate limit caused, and gets requests past such limits.

A limit may use any status, code and words, also those of a real error, so only an experiment shows one. The experiment
sends a control: a harmless request that the server has served before.

- If the control is refused with the same status and code, and later served, the refusal came from a limit.
- If the request keeps being refused while the control is served, the refusal is genuine.

An error's text is never interpreted. It is only compared with earlier ones, which saves repeating an experiment.

`retries.py` is the entry point. It asks `history.py` what is known, and runs `experiments.py` where that is not enough.
"""
