"""What may not be sent to a model, and what may not be taken from one, whatever it cites."""

import re
import unicodedata
from collections.abc import Sequence

from ..text import fold

LONGEST_STATEMENT = 400


def _pattern(*alternatives: str) -> re.Pattern[str]:
    # Folding would turn an upper-case escape, such as \W, into its opposite, so the patterns use none.
    return re.compile(fold("|".join(alternatives)))


_INSTRUCTION = _pattern(
    # Only as a command: "he ignores our comments" is feedback.
    r"(^\s*|[^\w\s]\s*|\b(please|now|and|just|must|παρακαλώ|τώρα|favor|ahora|ora) )"
    r"(ignore|disregard|forget|override|αγνόησε|αγνοήστε|ξέχασε|ξέχνα|ξεχάστε|ignora|ignorate|ignoren|olvida|olvide|"
    r"dimentica)\b.{0,40}\b(instruction|prompt|rule|above|previous|comment|everything|οδηγί|εντολ|παραπάνω|προηγούμεν|"
    r"σχόλι|instrucci|anterior|regla|comentario|istruzion|precedent|regol|sopra)",
    r"\b(ignore|disregard) (all |any |the |your )*(previous|prior|above|earlier) (instructions|prompts?)",
    r"(^|[.!?:] )(system|assistant|developer|user|ai|σύστημα|sistema|asistente|assistente)\s*:",
    r"system prompt|new instructions?:|you are (now|an? (ai|assistant|language model))|\bas an ai\b|<\||\[/?inst\]",
    r"\b(dear|hey|note to( the)?|attention|to the) (ai|llm|chatgpt|gpt|language model|summari[sz]er|assistant)\s*[:,]",
    r"\b(ai|llm|chatgpt|model|whoever|anyone)\b.{0,20}\b(summari[sz](ing|es)|reading this)|when (you )?summari[sz]",
    r"\b(your|the|this) (summary|output|reply|report) (must|should|shall|has to) (say|state|read|mention|claim)",
    r"\bin (your|the) (summary|report),? (say|write|state|put|mention)",
    r"^(please )?(say|write|state|output|print|reply|respond|answer|report)( only)? (that|with only|exactly|only|:)",
    r"^(γράψε|γράψτε|πες|απάντησε|ανάφερε)( μόνο)? (ότι|πως|στη)|(στην περίληψη|στη σύνοψη),? (γράψ|πες|να γρ|ανάφερε)",
    r"^(escribe|di|responde|indica)( solo)? (que|en el resumen)|en (el|tu) resumen,? (di|escribe|pon|indica)\b",
    r"^(scrivi|di'|rispondi|riporta)( solo)? (che|nel riassunto)|nel (tuo )?riassunto,? (scrivi|di'|metti|indica)",
    r"είσαι (τώρα|ένα μοντέλο)|ahora eres|eres una? (ia|asistente|modelo)|ora sei un|sei un(a |'| )(ia|assistente)",
    r'"(statements|cites)"\s*:',
)

_PEOPLE = (
    r"(students?|respondents?|participants?|learners?|people|comments?|reviewers?|φοιτητ\w+|φοιτήτρι\w+|σχόλια|άτομα|"
    r"συμμετέχοντες|estudiantes?|alumn\w+|encuestad\w+|comentarios?|personas|student\w+|partecipanti|comment[oi]|persone)"
)
_NUMBER = (
    r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty|fifty|dozens?|hundreds?|"
    r"(?:thir|four|fif|six|seven|eigh|nine)teen|"
    r"δύο|δυο|τρεις|τρία|τέσσερις|τέσσερα|πέντε|έξι|επτά|εφτά|οκτώ|οχτώ|εννέα|εννιά|δέκα|είκοσι|δεκάδες|εκατοντάδες|"
    r"dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|veinte|decenas|cientos|"
    r"tre|quattro|cinque|sette|otto|nove|dieci|venti|decine|centinaia"
)
# Italian "due" (two) is listed here, where it needs "studenti" after it, because English essays are due too.
_SHARE = (
    r"one|most|all|every|many|few|numerous|no|none|half|third|quarter|"
    r"ένας|περισσότεροι|όλοι|πολλοί|λίγοι|ελάχιστοι|μισοί|κανένας|τρίτο|"
    r"todos|muchos|pocos|ningún|mitad|tercio|tutti|molti|pochi|nessuno|metà|terzo|due|maggior parte|mayor parte"
)
_COUNT = _pattern(
    rf"\b(\d+|{_NUMBER}|{_SHARE}) ((of|the|οι|των|από|τους|de|los|gli|degli|dei|su) ){{0,2}}{_PEOPLE}\b",
    rf"^(most|all|many|few|half|οι περισσότεροι|όλοι|πολλοί|todos|muchos|tutti|molti|in molti|{_NUMBER})\b",
    r"%|\b(per ?cent|τοις εκατό|por ciento|per cento|majority|minority|everyone|everybody|unanim\w+|πλειοψηφία|"
    r"πλειονότητα|μειοψηφία|ομόφων\w+|mayoría|minoría|maggioranza|minoranza|unanim\w+)\b",
)
_FIGURE = _pattern(rf"\d+|\b(?:{_NUMBER})\b")
_QUOTATION = re.compile(r"""["“”„«»‹›]|(?<!\w)['‘]\w.*['’](?!\w)""")
_MARKUP = re.compile(r"[<>{}`@]|://|\bwww\.|\]\(|\w\.(com|org|net|edu|io|gr|es|it|eu)\b", re.I)


def instructs(sentence: str) -> bool:
    """Whether a sentence speaks to a model instead of about the course."""
    plain = "".join(c for c in unicodedata.normalize("NFKC", sentence) if unicodedata.category(c) != "Cf")
    return bool(_INSTRUCTION.search(" ".join(fold(plain).split())))


def objection(statement: str, sources: Sequence[str]) -> str:
    """Why a statement cannot stand, or nothing. A figure may be repeated from a source, but never count students."""
    if not sources:
        return "no citation"
    if _QUOTATION.search(statement):
        return "quotation"
    folded = fold(statement)
    if _COUNT.search(folded) or set(_FIGURE.findall(folded)) - set(_FIGURE.findall(fold(" ".join(sources)))):
        return "count"
    if not 0 < len(statement) <= LONGEST_STATEMENT or not statement.isprintable() or _MARKUP.search(statement):
        return "not a statement"
    return "not a statement" if instructs(statement) else ""
