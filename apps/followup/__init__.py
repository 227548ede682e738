"""What staff do about their results: tutors' responses and directors' actions.

Reports and comparisons show both, so the models are in `apps/reports/models/`. Only this app writes them.
"""
