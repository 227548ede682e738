"""Running the engine on stored answers, and keeping its sentences current."""
