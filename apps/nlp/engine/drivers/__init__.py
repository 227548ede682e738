"""What goes with satisfaction: seeded topics, class figures and a PLS path model."""
