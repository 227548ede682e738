"""A point that the library lacks, as an institution would give it."""

PARKING = {
    "label": "There are not enough parking spaces",
    "stance": "change",
    "examples": ["The car park is always full.", "We need more student parking.", "I can never find anywhere to park."],
}
SAYING_SO = ["There are too few parking spaces on campus.", "It is impossible to find a space in the car park."]
