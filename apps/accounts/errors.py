class Refusal(Exception):
    """Something that Gnomi will not do. The message tells a person why and what to do, and holds no comment text."""
