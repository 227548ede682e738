"""The words that the citation check reads, in all four languages at once. A final * stands for any ending."""

from ..text import fold


class Words:
    def __init__(self, *lists: str) -> None:
        entries = fold(" ".join(lists)).split()
        self._whole = frozenset(entry for entry in entries if not entry.endswith("*"))
        self._stems = tuple(entry[:-1] for entry in entries if entry.endswith("*"))

    def __contains__(self, folded: str) -> bool:
        return folded in self._whole or folded.startswith(self._stems)


GRAMMAR = Words(
    "a an the this that these those their they them its it his her he she i we our my me us you is are was were be "
    "been being am has have had do does did of to in on at for from by with as about into than then there which who "
    "what when where how very really so also too can could will would may might some any each all own up out again "
    "quite rather often always sometimes both such if s t just only much during other one able or",
    "ο η το οι τα του της των τον την τη τους τις ένα μια ένας στο στη στην στον στα στις στους σε με για από ως ότι "
    "πως που να θα είναι ήταν έχει έχουν είχε είχαν πολύ πάρα πιο μας μου αυτό αυτά αυτή επίσης κάθε πάντα όλα τι",
    "el la los las un una unos unas lo de del al en con por para que se su sus es son era eran fue fueron está están "
    "ha han hay muy les le me nos como también siempre este esta tuvieron tienen sea sean",
    "il i gli uno di della dei delle degli dello dell l alla ai alle all nel nella nei sul sulla da dal per che si è "
    "sono erano stato stata stati state hanno molto loro anche sempre come siano sia ci vengono viene",
)
# A summary's own frame, which no comment needs to contain.
REPORTING = Words(
    "student* respondent* learner* participant* comment* several others say* said report* mention* note noted find* "
    "found feel* felt consider* describ* think* thought perceiv* seen see regard* speak* highlight* stat* express* "
    "indicat* believ* overall general* course module made make*",
    "φοιτητ* φοιτήτρι* αρκετοί ορισμένοι κάποιοι θεωρ* αναφέρ* βρίσκ* βρήκ* κρίν* σημειών* τονίζ* επισημαίν* δηλών* "
    "περιγράφ* πιστεύ* λένε γενικά",
    "estudiante* alumn* algunos varios consider* señal* mencion* indic* dicen opinan creen encuentr* result* destac*",
    "alcuni diversi riten* ritien* trova* segnal* dicono affermano sottolinean*",
)
BREAKS = Words(
    "and but because although though while whereas so since thanks due however yet",
    "και αλλά όμως επειδή γιατί διότι ενώ ωστόσο χάρη λόγω",
    "y pero porque aunque mientras gracias debido",
    "e ed ma però perché mentre sebbene grazie",
)
ADDITIONS = Words("and και y e ed")
# To ask for something says that it is not so now.
REQUESTS = Words(
    "ask asks asked request* want* wish* prefer* suggest* should shouldn't need needs needed please pls would could",
    "ζητ* θέλ* ήθελ* πρέπει έπρεπε χρειάζ* προτείν* προτιμ* επιθυμ*",
    "pid* quier* gustaría debería* necesit* sugier* prefer* prefier* solicit*",
    "chied* vorre* vogli* dovre* servireb* sarebbe sugger*",
)
PRAISE = Words(
    "prais* appreciat* valu* enjoy* like liked likes love* welcom* well good great excellent best positive* satisfi*",
    "εκτιμ* επαιν* άρεσ* αρέσ* εξαιρετικ* άριστ* καλό καλή καλός καλά καλές θετικ* ικανοποι*",
    "valor* agradec* apreci* elogi* gustó gusta gustan gustaron encant* excelente* buen* bien mejor positiv*",
    "apprezz* piac* piaciut* ottim* buon* bell* bene",
)
COMPLAINT = Words(
    "complain* critic* dislik* hate* object poor* bad* terrible awful worst problem problems trouble* negative* mess",
    "παραπον* διαμαρτ* κακ* πρόβλημα* προβλήμα* απαράδεκτ* αρνητικ* δυσκολεύ*",
    "quej* mal mala malo pésim* problema* negativ*",
    "lament* male pessim* problemi",
)

# An encoder places opposites side by side, so it takes these lists to tell them apart.
OPPOSITES = {
    "amount": (
        Words(
            "more many much enough plenty lots heavy excessive* sufficient*",
            "περισσότερ* πολλ* αρκετά αρκετές αρκετός αρκετή τεράστι* υπερβολική επαρκ*",
            "más mucho muchos muchas mucha demasiada demasiados demasiadas suficiente* excesiv* sobra*",
            "più molti molte troppa troppi troppe abbastanza eccessiv*",
        ),
        Words(
            "less fewer few little lack* light insufficient* reduc* remov* eliminat*",
            "λιγότερ* λίγ* ελάχιστ* έλλειψη ανεπαρκ* μείωση μειωθ* κατάργηση",
            "menos poco poca pocos pocas falta* escas* liger*",
            "meno pochi poche manca* legger* ridu*",
        ),
    ),
    "speed": (
        Words("fast* quick* rush* rapid* prompt promptly γρήγορ* άμεσ* enseguida veloc* subito"),
        Words("slow* αργό αργή αργός lent* despacio"),
    ),
    "time": (
        Words(
            "early earlier timely quick* prompt promptly punctual* νωρί* έγκαιρ* άμεσ* pronto rápid* puntual* presto"
        ),
        Words("late later delay* αργά αργότερα καθυστ* άργησ* tard* retras* ritard*"),
    ),
    "length": (
        Words("long longer lengthy μεγάλ* πολύωρ* larg* lung* big* grande grandi"),
        Words("short* brief* small* μικρ* σύντομ* cort* breve brevi pequeñ* piccol*"),
    ),
    "difficulty": (
        Words("hard harder difficult* challeng* tough* δύσκολ* δύσχρηστ* difícil* difficil*"),
        Words("easy easier easily simple trivial εύκολ* εύχρηστ* fácil* sencill* semplic*"),
    ),
    "clarity": (
        Words("clear* clarity σαφ* ξεκάθαρ* κατανοητ* clar* chiar*"),
        Words("unclear vague confus* ασαφ* δυσνόητ* incompren*"),
    ),
    "use": (
        Words("help* useful χρήσιμ* βοήθ* útil* ayud* aiut*"),
        Words("useless unhelpful pointless άχρηστ* inútil*"),
    ),
    "interest": (
        Words("interest* engag* lively fun ενδιαφέρ* interesant* entreten* coinvolg* stimolant*"),
        Words("boring dull tedious uninterest* βαρετ* αδιάφορ* aburrid* noios*"),
    ),
    "order": (
        Words("organi* structured consistent* fair οργανωμ* δίκαι* συνεπ* justo justa"),
        Words("disorgani* chaotic inconsistent* unfair ανοργάνωτ* άδικ* desorgani* injust* ingiust*"),
    ),
    "age": (
        Words("modern* current updat* σύγχρον* επικαιροπ* actualiz* aggiorn*"),
        Words("old outdated obsolet* παλι* παρωχημ* ξεπερασμ* antigu* anticuad* vecchi*"),
    ),
}
NEGATIONS = frozenset(
    fold(
        "no not never without nor neither nothing none nobody hardly barely cannot don't doesn't didn't isn't wasn't "
        "weren't aren't won't wouldn't couldn't can't shouldn't haven't hasn't hadn't dont doesnt didnt isnt wasnt "
        "cant δεν δε μη μην όχι χωρίς καθόλου ποτέ ούτε κανένα καμία κανείς κανένας τίποτα "
        "nunca sin jamás ni nada nadie ningún ninguna tampoco "
        "non mai senza né niente nulla nessuno nessun nessuna neanche nemmeno"
    ).split()
)
