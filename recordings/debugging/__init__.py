"""Playing a macro under a person's eye: pauses, fixes on the spot, and a start from any step."""
