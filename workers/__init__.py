"""Does the slow work, statelessly: the engine, scoring and drawing."""
