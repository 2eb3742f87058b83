"""Getting to a phone: the list of choices, addresses to remember, simulators, and the checks."""
