"""Backup and restore of the installation, and export and deletion of one institution."""
