"""Other rules: the referee's own game, of which only the dice and the losses are kept."""
