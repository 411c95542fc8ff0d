"""Learning post-editing rates from sentences: encoding, model recipes, picking and scoring."""
