"""The plain fields of units, armies and the rest: how each is read, shown and told."""
