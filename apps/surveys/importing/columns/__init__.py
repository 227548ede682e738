"""What each column is: its role, its question and its scale."""
