"""The small closed word classes that labels and quotes need, folded, for each language."""

from ..text import fold


def _words(**lists: str) -> dict[str, frozenset[str]]:
    return {language: frozenset(fold(words).split()) for language, words in lists.items()}


# A phrase that loses one of these from its front says something else.
QUALIFIERS = _words(
    en="no not never more less fewer too many much without",
    el="δεν δε μη μην όχι χωρίς καθόλου περισσότερα περισσότερες περισσότεροι περισσότερο περισσότερη περισσότερος "
    "πιο λιγότερα λιγότερες λιγότεροι λιγότερο λιγότερη πολλές πολλά υπερβολικά",
    es="no nunca sin más menos demasiado demasiada demasiados demasiadas poco poca pocos pocas",
    it="non mai senza più meno troppo troppa troppi troppe poco poca pochi poche",
)
NEGATIONS = _words(
    en="no not never without nor neither nothing none nobody hardly barely cannot don't doesn't didn't isn't wasn't "
    "weren't aren't won't wouldn't couldn't can't shouldn't haven't hasn't hadn't dont doesnt didnt isnt wasnt cant",
    el="δεν δε μη μην όχι χωρίς καθόλου ποτέ ούτε κανένα καμία κανείς κανένας τίποτα",
    es="no nunca sin jamás ni nada nadie ningún ninguna tampoco",
    it="non mai senza né niente nulla nessuno nessun nessuna neanche nemmeno",
)
# Words that may stand inside a label, between its content words.
JOINERS = _words(
    en="of to and on in for with the a at my our your own up out",
    el="του της των και στο στη στην στον στα στις στους με για σε από εξ το τη την τον τα τις τους",
    es="de del la el los las y e en con para a al por",
    it="di del della dei delle degli dello e ed a al alla ai alle in nel nella con per da dal dalla tra il la le i",
)
# Words of opinion and of the survey's own setting, which name no matter by themselves.
VAGUE = _words(
    en="like liked likes love loved enjoy enjoyed appreciate appreciated think thought feel felt found find wish "
    "want wanted make made makes making get got getting give gave given take took taking taken do did does done go "
    "going have had having has is was were are be been being would could should will can need needed needs use used "
    "thing things lot lots bit way ways good great best better nice bad really able course courses class classes "
    "student students fact part aspect maybe little overall know say said see seemed seems try keep put come other "
    "same different sure job guy person man such few most many much more",
    el="άρεσε άρεσαν αρέσει θεωρώ πιστεύω νομίζω ήθελα θέλω είναι ήταν έχει είχε έχουν είχαν κάνει έκανε γίνει γίνουν "
    "γίνονται υπάρχει υπάρχουν υπήρχε υπήρχαν πρέπει έπρεπε μπορούσε μπορεί καλό καλή καλός καλά μάθημα μαθήματος "
    "ενότητα ενότητας θε φοιτητές φοιτητών πράγματα γενικά",
    es="gustó gusta gustado gustaron gustaría creo pienso parece es son era fue hay tiene tener hacer hace debería "
    "deberían bueno buena buen bien curso asignatura clase alumnos estudiantes cosas cosa",
    it="piaciuto piaciuta piaciuti piaciute piace penso credo trovo vorrei sono era stato stata avere fare fa dovrebbe "
    "dovrebbero buono buona bene corso insegnamento studenti cose cosa",
)
# These may tie two sentences together, but make a poor name for them.
_FILLERS = _words(
    en="week weeks end day days times",
    el="τέλος μέρα μέρες εβδομάδα εβδομάδες χρονιά φορά φορές λόγο",
    es="día días vez veces gracias fin",
    it="giorno giorni volta volte grazie",
)
POOR_NAMES = {language: words | _FILLERS[language] for language, words in VAGUE.items()}
FIRST_PERSON = _words(
    en="i i'm i'd i've we",
    el="μου μας εγώ θεωρώ πιστεύω νομίζω βρήκα",
    es="me nos yo creo pienso",
    it="mi io ho penso credo trovo vorrei",
)
# A sentence that opens with one of these leans on the sentence before it.
LEANING = _words(
    en="it it's its this that that's these those they they're them which also and but so or however because then "
    "otherwise plus though although therefore thus instead other besides especially for as not",
    el="αυτό αυτά αυτή αυτές επίσης και αλλά όμως ωστόσο έτσι επιπλέον γιατί οπότε επομένως δηλαδή κάτι ειδικά",
    es="esto eso esos esas también y pero además así porque entonces aunque sin",
    it="questo ciò questi queste anche e ma però inoltre quindi così perché tuttavia infatti",
)


def among(word: str, lists: dict[str, frozenset[str]], language: str) -> bool:
    return word in lists.get(language, ())
