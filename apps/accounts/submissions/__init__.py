"""What holds for every form that a page sends: it is done once, and what was typed into it is not lost."""
