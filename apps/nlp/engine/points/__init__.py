"""Points: the library of statements that students make, and the matcher that finds them."""
