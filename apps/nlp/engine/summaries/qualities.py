"""Words that say how a thing was, or how it should be. Those in one row back each other up in a label.

"The videos are too long", "lengthy videos" and "make the videos shorter" are three voices for one label. A star stands
for any ending.
"""

from functools import lru_cache
from typing import NamedTuple

from ..text import fold


class Quality(NamedTuple):
    """`stance` is the kind of theme that the word can describe without a qualifier or a negation."""

    name: str
    stance: str


_ROWS = {
    Quality("good", "keep"): {
        "en": "good great excellent amazing awesome fantastic wonderful outstanding",
        "el": "καλός καλή καλό καλές καλοί άριστ* εξαιρετικό* εξαιρετική εξαιρετικές άψογ* υπέροχ* ποιοτικ*",
        "es": "buen bueno* buena* excelente* genial*",
        "it": "buon* ottim* eccellent* brav*",
    },
    Quality("helpful", "keep"): {
        "en": "helpful useful valuable informative beneficial",
        "el": "χρήσιμ* βοηθητικ* πολύτιμ*",
        "es": "útil útiles",
        "it": "utile utili",
    },
    Quality("clear", "keep"): {
        "en": "clear understandable straightforward",
        "el": "σαφής σαφείς σαφή σαφές κατανοητ* ξεκάθαρ* καλογραμμέν*",
        "es": "claro* clara claras",
        "it": "chiaro chiara chiari chiare",
    },
    Quality("thorough", "keep"): {
        "en": "thorough detailed comprehensive",
        "el": "αναλυτικ* λεπτομερ* εμπεριστατωμέν*",
        "es": "detallad*",
        "it": "dettagliat*",
    },
    Quality("engaging", "keep"): {
        "en": "engaging interesting interactive fun enjoyable",
        "el": "ενδιαφέρουσ* ενδιαφέροντ* διαδραστικ* ευχάριστ* ζωνταν*",
        "es": "interesante* ameno* amena* dinámic*",
        "it": "interessant* coinvolgent* stimolant*",
    },
    Quality("organised", "keep"): {
        "en": "organized organised structured well-organized well-organised well-structured",
        "el": "οργανωμέν* δομημέν*",
        "es": "organizad* estructurad*",
        "it": "organizzat* strutturat*",
    },
    Quality("kind", "keep"): {
        "en": "nice caring friendly approachable supportive patient",
        "el": "ευγενικ* φιλικ* προσιτ* υποστηρικτικ* υπομονετικ*",
        "es": "amable* cercan* paciente*",
        "it": "gentil* pazient* cordial*",
    },
    Quality("keen", "keep"): {"en": "passionate enthusiastic energetic"},
    Quality("responsive", "keep"): {
        "en": "responsive prompt timely available accessible",
        "el": "άμεσ* έγκαιρ* διαθέσιμ*",
        "es": "disponible*",
        "it": "disponibil* tempestiv*",
    },
    Quality("easy", "keep"): {"en": "easy simple", "el": "εύκολ* εύχρηστ*", "es": "fácil*", "it": "facil*"},
    Quality("fair", "keep"): {
        "en": "fair reasonable manageable",
        "el": "δίκαιη δίκαιος δίκαια δίκαιες λογικό* βατ*",
        "es": "justo* justa* razonable*",
        "it": "equo equa ragionevol*",
    },
    Quality("flexible", "keep"): {"en": "flexible", "el": "ευέλικτ*", "es": "flexible*", "it": "flessibil*"},
    Quality("brief", "keep"): {"en": "short concise brief", "el": "σύντομ*", "es": "breve*", "it": "breve brevi"},
    Quality("bad", "change"): {
        "en": "bad poor poorly terrible awful horrible useless better",
        "el": "κακός κακή κακό κακές απαράδεκτ* άχρηστ* καλύτερ* ανεπαρκ* ελλιπ*",
        "es": "malo* mala* pésim* mejor mejores",
        "it": "pessim* scars* inutil* miglior migliore migliori",
    },
    Quality("long", "change"): {
        "en": "long lengthy shorter",
        "el": "πολύωρ* μακροσκελ* συντομότερ*",
        "es": "largo* larga*",
        "it": "lungo lunga lunghi lunghe",
    },
    Quality("late", "change"): {
        "en": "late slow delayed sooner quicker",
        "el": "καθυστερημέν* αργή αργό αργές αργοπορημέν* ταχύτερ* γρηγορότερ*",
        "es": "tarde tardí* lento* lenta*",
        "it": "tardi tardiv* lento lenta lenti lente",
    },
    Quality("rushed", "change"): {"en": "rushed slower", "el": "βιαστικ*", "it": "frettolos*"},
    Quality("unclear", "change"): {
        "en": "unclear confusing vague ambiguous clearer",
        "el": "ασαφής ασαφείς ασαφή ασαφές δυσνόητ* σαφέστερ* κακογραμμέν*",
        "es": "confuso* confusa* ambigu*",
        "it": "confuso confusa confusi confuse ambigu*",
    },
    Quality("hard", "change"): {
        "en": "hard difficult tough tricky easier",
        "el": "δύσκολ* απαιτητικ* δύσχρηστ* ευκολότερ*",
        "es": "difícil*",
        "it": "difficil*",
    },
    Quality("dull", "change"): {
        "en": "boring dry dull monotone tedious",
        "el": "βαρετ* ανιαρ* κουραστικ* μονότον* εξαντλητικ*",
        "es": "aburrid* pesad* monóton*",
        "it": "noios* monoton*",
    },
    Quality("messy", "change"): {
        "en": "disorganized disorganised unorganized messy cluttered chaotic",
        "el": "ανοργάνωτ* χαοτικ*",
        "es": "desorganizad* caótic*",
        "it": "disorganizzat* caotic*",
    },
    Quality("dated", "change"): {
        "en": "old outdated dated",
        "el": "παλιό* παλιά παλιές παλιοί ξεπερασμέν* απαρχαιωμέν* παρωχημέν*",
        "es": "anticuad* desactualizad* obsolet*",
        "it": "vecchi* datat* obsolet*",
    },
    Quality("heavy", "change"): {
        "en": "heavy huge overwhelming excessive",
        "el": "τεράστι* υπερβολικό* υπερβολική υπερβολικές ογκώδ* δυσανάλογ*",
        "es": "excesiv*",
        "it": "eccessiv* pesant*",
    },
    Quality("unfair", "change"): {
        "en": "unfair harsh strict inconsistent",
        "el": "άδικ* αυστηρ*",
        "es": "injust* estrict*",
        "it": "ingiust* sever*",
    },
}
_WORDS = {
    (language, word): quality
    for quality, row in _ROWS.items()
    for language, words in row.items()
    for word in fold(words).split()
}
# Verbs and nouns that back a row too, though they cannot stand in its place.
_KIN = {
    "helpful": "help helps helped βοήθησ* βοηθούσ* βοηθά*",
    "clear": "clearly clarity σαφήνεια",
    "organised": "organization organisation οργάνωση",
    "kind": "cares cared kind kindness ευγένεια υπομονή",
    "keen": "passion enthusiasm energy",
    "responsive": "responds responded αμέσως",
    "flexible": "flexibility ευελιξία",
    "long": "shorten length",
    "late": "delay delays wait waited καθυστέρ* αργεί αργούν αργούσ* άργησ* αργά retraso* ritardo ritardi",
    "heavy": "μειωθ* μείωση όγκο*",
    "dated": "update updated επικαιροποί*",
}
_BACKS = {word: f"={name}" for name, words in _KIN.items() for word in fold(words).split()}
LONGEST_ENDING = 4
# The marks of praise and blame that say nothing in particular.
GENERAL = frozenset(["=good", "=bad"])


def _spellings(word: str) -> list[str]:
    return [word, *(word[: len(word) - ending] + "*" for ending in range(min(LONGEST_ENDING, len(word))))]


@lru_cache(maxsize=50_000)
def quality(word: str, language: str) -> Quality | None:
    """`word` is folded."""
    return next((_WORDS[language, form] for form in _spellings(word) if (language, form) in _WORDS), None)


@lru_cache(maxsize=50_000)
def backs(word: str) -> str:
    """The mark of the quality that a folded verb or noun speaks for, if any."""
    return next((_BACKS[form] for form in _spellings(word) if form in _BACKS), "")
