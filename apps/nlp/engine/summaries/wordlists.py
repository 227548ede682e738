"""The small closed word classes that labels and quotes need, folded, for each language."""

from ..text import fold


def _words(**lists: str) -> dict[str, frozenset[str]]:
    return {language: frozenset(fold(words).split()) for language, words in lists.items()}


# A phrase that loses one of these from its front says something else. They are listed by their sense.
QUALIFIERS = {
    "more": _words(
        en="more",
        el="περισσότερα περισσότερες περισσότεροι περισσότερο περισσότερη περισσότερος περισσότερους πιο",
        es="más",
        it="più",
    ),
    "less": _words(
        en="less fewer too",
        el="λιγότερα λιγότερες λιγότεροι λιγότερο λιγότερη λιγότερος λιγότερους υπερβολικά",
        es="menos demasiado demasiada demasiados demasiadas",
        it="meno troppo troppa troppi troppe",
    ),
    "many": _words(en="many much", el="πολλές πολλά πολλή πολλοί"),
    "few": _words(es="poco poca pocos pocas", it="poco poca pochi poche"),
    "enough": _words(en="enough"),
    "not": _words(en="no not", el="δεν δε μη μην όχι χωρίς καθόλου", es="no sin", it="non senza"),
}
NEGATIONS = _words(
    en="no not never without nor neither nothing none nobody hardly barely cannot don't doesn't didn't isn't wasn't "
    "weren't aren't won't wouldn't couldn't can't shouldn't haven't hasn't hadn't dont doesnt didnt isnt wasnt cant",
    el="δεν δε μη μην όχι χωρίς καθόλου ποτέ ούτε κανένα καμία κανείς κανένας τίποτα",
    es="no nunca sin jamás ni nada nadie ningún ninguna tampoco",
    it="non mai senza né niente nulla nessuno nessun nessuna neanche nemmeno",
)
# The function words that may stand inside a label, by the letter that phrases.py knows them by.
FUNCTION_WORDS = {
    "d": _words(
        en="the a an my our your his her their own",
        el="ο η το οι τα τη την τον τις τους",
        es="el la los las un una",
        it="il lo la i gli le un una",
    ),
    "g": _words(en="of", el="του της των", es="de del", it="di del della dei delle degli dello"),
    "p": _words(
        en="on in for with at about per",
        el="στο στη στην στον στα στις στους με για σε από",
        es="en con para a al por",
        it="a al alla ai alle in nel nella con per da dal dalla tra",
    ),
    "t": _words(en="to"),
    "&": _words(en="and", el="και", es="y e", it="e ed"),
    "c": _words(en="is are was were", el="είναι ήταν", es="es son era eran fue fueron", it="è sono era erano"),
    "r": _words(
        en="very really so extremely super always pretty quite way incredibly",
        el="πολύ πάρα πάντα αρκετά ιδιαίτερα εξαιρετικά συχνά",
        es="muy siempre bastante",
        it="molto sempre davvero abbastanza",
    ),
}
# Whether a Greek noun after each of these articles is in an oblique case.
GREEK_CASES = dict.fromkeys(fold("του της των τον στον έναν τους στους ενός μιας").split(), True)
GREEK_CASES |= dict.fromkeys(("ο", "η", "οι"), False)
# Words of opinion and of the survey's own setting, which name no matter by themselves.
VAGUE = _words(
    en="like liked likes love loved enjoy enjoyed appreciate appreciated think thought feel felt found find wish "
    "want wanted make made makes making get got getting give gave given take took taking taken do did does done go "
    "going have had having has is was were are be been being would could should will can need needed needs use used "
    "thing things lot lots bit way ways good great best better nice bad really able course courses class classes "
    "student students fact part aspect maybe little overall know say said see seemed seems try keep put come other "
    "same different sure job guy person man such few most many much more confuse confused confusing confusion "
    "interesting interest understand unclear today learn cool fun helpful help useful detail struggle trouble sense "
    "deal luck everything something anything nothing",
    el="άρεσε άρεσαν αρέσει θεωρώ πιστεύω νομίζω ήθελα θέλω είναι ήταν έχει είχε έχουν είχαν κάνει έκανε γίνει γίνουν "
    "γίνονται υπάρχει υπάρχουν υπήρχε υπήρχαν πρέπει έπρεπε μπορούσε μπορεί καλό καλή καλός καλά μάθημα μαθήματος "
    "ενότητα ενότητας θε φοιτητές φοιτητών πράγματα γενικά αρέσω χρειάζομαι βοηθώ υπάρχω κάνω γίνομαι μπορώ "
    "φοιτητής πράγμα προτείνω λείπω",
    es="gustó gusta gustado gustaron gustaría creo pienso parece es son era fue hay tiene tener hacer hace debería "
    "deberían bueno buena buen bien curso asignatura clase alumnos estudiantes cosas cosa gustar creer pensar parecer "
    "deber alumno estudiante",
    it="piaciuto piaciuta piaciuti piaciute piace penso credo trovo vorrei sono era stato stata avere fare fa dovrebbe "
    "dovrebbero buono buona bene corso insegnamento studenti cose cosa piacere pensare credere trovare volere "
    "dovere buon studente",
)
# These may tie two sentences together, but say nothing as a label of one word.
BROAD_NOUNS = _words(
    en="week end day time hour minute semester year program problem question point change work material content topic "
    "concept information subject matter idea issue experience amount number level type kind area section people "
    "structure format style knowledge understanding learning ability opportunity answer review term effort "
    "read value law line system process",
    el="τέλος αρχή μέρα ημέρα εβδομάδα χρονιά χρόνος έτος ώρα λεπτό εξάμηνο φορά λόγος θέμα τρόπος πρόγραμμα επίπεδο "
    "σημείο μέρος πρόβλημα δουλειά άνθρωπος σχέση έννοια αντικείμενο περίπτωση",
    es="día vez gracia fin tiempo hora semana tema forma manera parte problema nivel",
    it="giorno volta grazie tempo ora settimana argomento modo parte problema livello",
)
# English words that show a statement or an opinion, where a heading has none. "Isn't" and "it's" leave "t" and "s".
JUDGING = _words(
    en="would should could can will please wish need needs needed must like liked love loved enjoy enjoyed hate hated "
    "help helps helped confused challenging best worst lack lacking is was are were has had gave made feel felt t s",
)
# A sentence that opens with one of these, and names little, is about whatever its writer had just named.
POINTING = _words(
    en="it it's its this that's these those they they're i i'm i've we",
    el="αυτό αυτά έτσι γιατί",
    es="esto eso así",
    it="questo ciò così",
)
# A sentence that opens with one of these leans on the sentence before it.
LEANING = _words(
    en="it it's its this that that's these those they they're them which also and but so or however because then "
    "otherwise plus though although therefore thus instead other besides especially for as not",
    el="αυτό αυτά αυτή αυτές επίσης και αλλά όμως ωστόσο έτσι επιπλέον γιατί οπότε επομένως δηλαδή κάτι ειδικά",
    es="esto eso esos esas también y pero además así porque entonces aunque sin",
    it="questo ciò questi queste anche e ma però inoltre quindi così perché tuttavia infatti",
)


STEM = 6
# Other names for the things that students write of most.
_SYNONYMS = {
    word: words[0][:STEM]
    for row in (
        "professor prof instructor teacher lecturer tutor",
        "course class",
        "exam test examination",
        "homework hw hws",
        "καθηγητής καθηγήτρια διδάσκων διδάσκουσα διδάσκοντας δάσκαλος",
        "βιβλίο σύγγραμμα τόμος εγχειρίδιο",
        "συνάντηση τηλεσυνάντηση οσσ",
    )
    for words in [fold(row).split()]
    for word in words
}


def stem(lemma: str) -> str:
    """What a folded lemma shares with its relatives, so that "recursion" meets "recursive"."""
    return _SYNONYMS.get(lemma) or lemma[:STEM]


def among(word: str, lists: dict[str, frozenset[str]], language: str) -> bool:
    return word in lists.get(language, ())
