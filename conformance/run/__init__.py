"""Results, causes, baselines and the exit code. Nothing here knows pytest."""
