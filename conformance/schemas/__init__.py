"""The JSON Schemas that servers supply: judging them, and making values for them."""
