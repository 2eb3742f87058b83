"""Live input on the mirror, and the transitions that it yields."""
