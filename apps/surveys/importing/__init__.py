"""Survey files into responses. `reading` needs no database; `storing` writes what it read."""
