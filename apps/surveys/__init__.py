"""The catalogue, questionnaires and responses, their cells, release, and the gate."""
