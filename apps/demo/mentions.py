"""How a comment refers to its tutor, in the right case and gender."""

import re
from random import Random

CASES = ("nom", "gen", "acc")
# For a man and for a woman, the ways to refer to a tutor in each case. The first way names nobody.
MENTIONS = {
    "el": (
        [
            ("ο καθηγητής", "του καθηγητή", "τον καθηγητή"),
            ("ο διδάσκων", "του διδάσκοντα", "τον διδάσκοντα"),
            ("ο κ. {family}", "του κ. {family}", "τον κ. {family}"),
            ("ο κύριος {family}", "του κυρίου {family}", "τον κύριο {family}"),
            ("ο {family}", "του {family}", "τον {family}"),
            ("ο {given} {family}", "του {given} {family}", "τον {given} {family}"),
        ],
        [
            ("η καθηγήτρια", "της καθηγήτριας", "την καθηγήτρια"),
            ("η διδάσκουσα", "της διδάσκουσας", "τη διδάσκουσα"),
            ("η κ. {family}", "της κ. {family}", "την κ. {family}"),
            ("η κυρία {family}", "της κυρίας {family}", "την κυρία {family}"),
            ("η κα {family}", "της κας {family}", "την κα {family}"),
            ("η {given} {family}", "της {given} {family}", "την {given} {family}"),
        ],
    ),
    "en": ([(name, f"of {name}", name) for name in ("the lecturer", "Dr {family}", "Prof. {family}", "{given}")],) * 2,
    "es": (
        [(f"el {name}", f"del {name}", f"el {name}") for name in ("profesor", "profesor {family}", "Dr. {family}")]
        + [("{given}", "de {given}", "{given}")],
        [(f"la {name}", f"de la {name}", f"la {name}") for name in ("profesora", "profe {family}", "Dra. {family}")]
        + [("{given}", "de {given}", "{given}")],
    ),
    "it": (
        [(f"il {name}", f"del {name}", f"il {name}") for name in ("docente", "prof. {family}", "professor {family}")]
        + [("{family}", "di {family}", "{family}")],
        [(f"la {name}", f"della {name}", f"la {name}") for name in ("docente", "prof.ssa {family}", "{family}")],
    ),
}


def mention(sentence: str, language: str, tutor: str, *, woman: bool, rng: Random | None = None) -> str:
    """Fill in a sentence's references to the tutor. Without `rng`, the tutor goes unnamed."""
    ways = MENTIONS[language][woman]
    for case, pattern in zip(CASES, rng.choice(ways) if rng else ways[0], strict=True):
        given, family = _decline(tutor, case, woman) if language == "el" else tutor.split()
        phrase = pattern.format(given=given, family=family)
        sentence = sentence.replace(f"{{{case}}}", phrase)
        sentence = sentence.replace(f"{{{case.title()}}}", phrase[0].upper() + phrase[1:])
    return re.sub(r"\{(\w*)\|(\w*)\}", lambda forms: forms[1 + woman], sentence)


def _decline(tutor: str, case: str, woman: bool) -> list[str]:
    """A Greek given name and family name in a case. A woman's family name does not change."""
    given, family = tutor.split()
    if woman:
        return [given + "ς" if case == "gen" else given, family]
    if case == "nom":
        return [given, family]
    return [name[:-1] + ("υ" if case == "gen" and name.endswith("ος") else "") for name in (given, family)]
