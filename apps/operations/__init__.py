"""Running an installation: its server, health and backups, and its institutions with their members and settings."""
