"""Titles, after which a name is expected."""

from .name_keys import plain_set

# Hardly ever followed by anything but a name. Their full stop does not end a sentence.
HONORIFICS = plain_set(
    "mr mrs mx dr dra drs sr sra srta dña dott dottssa ssa sig sigra ing avv lic δρ δρα δρος κος κου κο καθ kos doña"
)
# Also used as a noun on their own: "the prof explained".
ROLES = plain_set(
    "prof profs professor proffesor proffessor profesor professors doctor lecturer instructor tutor teacher sir madam "
    "dean profe profa profesora doctora señor señora señorita maestro maestra "
    "professore professoressa profssa dottor dottore dottoressa signor signore signora ingegner "
    "κύριος κύριο κύριε κυρίου κυρία κυρίας καθηγητής καθηγητή καθηγήτρια καθηγήτριας "
    "kyrios kyrio kyrie kyriou kyria kyrias kurios kurio kurie kuriou kuria kurias kirios kirio kirie kiriou kiria "
    "kirias kathigitis kathigiti kathigitria"
)
# Often something else: the verb "miss", "MS Teams", "κ" for "και".
UNSURE = plain_set("ms miss don ta κ κα κας κον k ka kas ko kou")
# Greek nouns for staff, which stand where a name would and decline like one.
POSTS = plain_set(
    "διδάσκων διδάσκοντα διδάσκοντας διδάσκοντος διδάσκουσα διδάσκουσας συντονιστής συντονιστή συντονίστρια "
    "τιούτορας τιούτορα didaskon didaskwn didaskonta didaskousa tutoras tutora"
)
TITLES = HONORIFICS | ROLES | UNSURE | POSTS
SHORTENED = HONORIFICS | UNSURE | plain_set("prof profa profssa")

# Words that follow a title without being a name, even with a capital: "Great professor I learnt a lot".
FUNCTION_WORDS = plain_set(
    "a also an and are as at be because but by can could did does for from had has have he her him his how i if in is "
    "it its me my no not of on or our she should so that the their there they this to too very was we were what when "
    "which who will with would you your "
    "αλλά από αυτή αυτό αυτός για δε δεν είναι είχε έχει η ήταν θα και κι μας με μου να ο οι όμως όταν ότι που πολύ "
    "σε στα στη στην στο στον τα τη την της τις το τον του τους των den einai itan htan kai mas na poly pou "
    "al con de del el en era es fue ha la las lo los muy nos para pero por que se sin su un una y "
    "che ci da della di e gli il le ma mi molto non per si sono"
)
