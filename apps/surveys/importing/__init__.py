"""Survey files into responses. `reader.py` needs no database, and `importer.py` stores what it read."""
