"""From a short brief to a sound design, and what it should cost and find."""
