"""Words for a teacher or for one class. A privacy rule rests on what is about staff, so one of these settles it."""

import re
import unicodedata

from ..names.masks import MASKS
from ..text import fold

# A star matches any ending, and an underscore the gap between two words.
_WORDS = (
    "professor* prof profs teacher* instructor* lecturer* tutor tutors ta tas grader* teaching_assistant* "
    "teaching_staff dr mr mrs demonstrator* faculty he_s he_is he_was he_does he_did he_has he_had he_would he_also "
    "he_really he_just he_always he_never he_made he_makes he_will he_can she his him her hes shes himself herself "
    "καθηγητ* καθηγήτρ* διδάσκων διδάσκοντ* διδάσκουσ* δάσκαλ* εκπαιδευτής εκπαιδευτή εκπαιδεύτρ* σεπ σύμβουλ* βοηθός "
    "βοηθοί βοηθούς εισηγητ* εισηγήτρ* κύριος κυρία επιβλέπ* μεταδοτικ* kathig* kathhg* ka8hg* ka8ig* didaskon* "
    "didaskwn didaskous* daskal* symvoul* sumvoul* simvoul* voithos voithoi eisigit* eishght* kyrios kurios kirios "
    "kyria kuria kiria metadotik* profesor* profe profes docent* maestro maestra maestros tutora tutores ayudante* "
    "catedrátic* insegnant* assistente assistenti esercitator* lui lei ella"
)
_PEOPLE = "|".join(re.escape(fold(masks[kind])) for masks in MASKS.values() for kind in ("tutor", "name"))
_STAFF = re.compile(rf"{_PEOPLE}|\b(?:{'|'.join(fold(_WORDS).split())})\b".replace("*", r"\w*").replace("_", r"\W+"))


def mentions_staff(text: str) -> bool:
    return bool(_STAFF.search(fold(text)))


_CLASS = (
    r"(?:group|class|section|seminar|tutorial|session|τμημα|ομαδα|τμηματοσ|ομαδασ|γκρουπ|οσσ|tmima|grupo|clase|seminario"
    r"|stream|cohort|turno|gruppo|classe|canale|sezione)s?"
)
# "Group B", "class 2", "in B". A lone "a", "e", "I" or "η" is a word.
_NAME = r"(?:[A-HJ-ZΑ-Ν][0-9]?|[bcdf-hβγδ]|[0-9]{1,2}|[^\W\d]{1,4}-?[0-9]{1,2})"
_NAMED_CLASS = re.compile(rf"\b(?:(?i:{_CLASS})\s+{_NAME}|in [AB]|[A-Z]-[A-Z])\b(?!['’])")
_WHICH = (
    r"other|morning|afternoon|evening|first|second|\w{3,6}day|otr[oa]s?|altr[oaie]|prim\w{1,3}|second[oa]|segund[oa]"
    r"|αλλ\w{1,2}|πρω[ιτ]\w{1,3}|απογευματιν\w|βραδιν\w"
)
# Whoever says "our" or "to us" speaks of their own class, and often of someone whom they do not name.
_OURS = r"ours?|us|nos|nosotr[oa]s|nuestr[oa]s?|noi|nostr[oaie]|ci (?:ha|dava|faceva)|μασ|mas (?:evaze|ekane|edine)"
_OTHERS = (
    r"(?:online|campus)\W+(?:stream|cohort|group)|turno|substitute|sustitut[oa]|supp?lente|sostitut[oa]"
    r"|αντικαταστατ\w+|αναπληρωτ\w+|guy|ti[oa]|tizio"
)
_OWN_CLASS = re.compile(rf"\b(?:(?:{_WHICH})\W+(?:\w+\s+)?{_CLASS}(?:es)?|{_OURS}|{_OTHERS})\b")


def mentions_a_class(text: str) -> bool:
    """What is said of one of a module's classes is said of whoever taught it."""
    plain = "".join(mark for mark in unicodedata.normalize("NFD", text) if not unicodedata.combining(mark))
    return bool(_NAMED_CLASS.search(plain) or _OWN_CLASS.search(fold(text)))
