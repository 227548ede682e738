"""Survey tools, described as data for the one reader."""

import re
from dataclasses import dataclass, field

from ..text_keys import phrases, words

NONE: frozenset[str] = frozenset()


@dataclass(frozen=True)
class RowRule:
    """A row is no response when a column with one of these headers holds one of these values."""

    headers: frozenset[str]
    values: frozenset[str]
    reason: str


@dataclass(frozen=True)
class Tool:
    """Headers and values are held in the form that `text_keys.words` gives.

    A header row is this tool's when it holds `needed` of `signature`, or when `pattern` matches a header.
    `system` columns are dropped, and `roles` says which of the tool's own columns have a use.
    `prefix` is a code to take off a header; `open_text` and `derived` mark comment columns and useless ones.
    `positions` means that the number in "2 : Agree" is the option's place in its list, not a score.
    `extra_option` means that the number after a scale's last point may stand for "cannot judge".
    """

    name: str
    signature: frozenset[str] = NONE
    needed: int = 1
    pattern: re.Pattern[str] | None = None
    second_header: str = ""
    system: frozenset[str] = NONE
    roles: dict[str, str] = field(default_factory=dict)
    row_rules: tuple[RowRule, ...] = ()
    prefix: re.Pattern[str] | None = None
    open_text: re.Pattern[str] | None = None
    derived: re.Pattern[str] | None = None
    not_applicable: frozenset[int] = frozenset()
    skipped: frozenset[int] = frozenset()
    positions: bool = False
    extra_option: bool = False
    placeholders: frozenset[str] = NONE
    line_break: str = ""


def _roles(**headers: str) -> dict[str, str]:
    return {header: role.removesuffix("_") for role, listed in headers.items() for header in phrases(listed)}


QUALTRICS_SYSTEM = phrases(
    """StartDate, EndDate, Status, IPAddress, Progress, Duration (in seconds), Finished, RecordedDate, ResponseId,
    RecipientLastName, RecipientFirstName, RecipientEmail, ExternalReference, ExternalDataReference, ResponseSet,
    LocationLatitude, LocationLongitude, LocationAccuracy, DistributionChannel, UserLanguage,
    V1, V2, V3, V4, V5, V6, V7, V8, V9, V10"""
)
QUALTRICS = Tool(
    "Qualtrics",
    signature=QUALTRICS_SYSTEM - phrases("StartDate, EndDate, IPAddress, V1, V2, V3, V4, V5, V6, V7, V8, V9, V10"),
    needed=3,
    second_header="text",
    system=QUALTRICS_SYSTEM,
    row_rules=(
        RowRule(
            phrases("Status"),
            phrases(
                """1, 2, 17, Survey Preview, Survey Test, Offline Survey Preview, Vista previa de la encuesta,
                Prueba de la encuesta, Anteprima sondaggio, Anteprima del sondaggio, Προεπισκόπηση έρευνας"""
            ),
            "preview",
        ),
        RowRule(phrases("DistributionChannel"), phrases("preview, test"), "preview"),
        RowRule(phrases("Status"), phrases("8, 9, 12, 40, Spam, Survey Preview Spam, Imported Spam, EX Spam"), "spam"),
        RowRule(phrases("Finished"), phrases("0, False, Falso, Ψευδές, Λάθος"), "unfinished"),
    ),
    open_text=re.compile(r"QID[\w#-]*[_-]TEXT\W*$"),
    derived=re.compile(
        r"^(Q_|SC\d+\b|DO-)|_DO(_\d+)?\b|^\S+ - (Parent Topics|Topic|Sentiment|Actionability|Effort|Emotion)"
        r"|_(First Click|Last Click|Page Submit|Click Count|Browser|Version|Operating System|Resolution|NPS_GROUP)"
        r"""|ImportId["']:\s*["'](?!QID)""",
        re.I,
    ),
    skipped=frozenset({-99}),
)

SURVEYMONKEY = Tool(
    "SurveyMonkey",
    signature=phrases(
        """Collector ID, CollectorID, Custom Data 1, Custom Data, ID del recopilador, ID de recopilador,
        ID raccoglitore, ID del collettore, Αναγνωριστικό συλλέκτη"""
    ),
    second_header="parts",
    system=phrases("Collector ID, CollectorID, Custom Data 1, Custom Data, collector_type"),
    open_text=re.compile(r"Open-Ended Response|Respuesta abierta|Risposta aperta", re.I),
    derived=re.compile(r"Other \(please specify\)", re.I),
)

MONKEY_RESPONDENT = phrases("Respondent ID, RespondentID, ID del encuestado, ID rispondente, ID intervistato")

LIME_SUBMITTED = phrases("submitdate, Date submitted, Fecha de envío, Data invio, Ημερομηνία υποβολής")
LIME_OWN = phrases(
    """submitdate, lastpage, startlanguage, seed, datestamp, ipaddr, refurl, interviewtime, Last page, Start language,
    Date last action, Referrer URL, Última página, Lenguaje inicial, Semilla, Fecha de la última acción,
    URL de referencia, Ultima pagina, Lingua iniziale, Seme, Data dell'ultima azione, Τελευταία σελίδα, Αρχική γλώσσα"""
)
LIMESURVEY = Tool(
    "LimeSurvey",
    signature=LIME_OWN,
    system=LIME_OWN | LIME_SUBMITTED | phrases("Total time, Tiempo total, Tempo totale"),
    row_rules=(RowRule(LIME_SUBMITTED, frozenset({""}), "unfinished"),),
    prefix=re.compile(r"^[A-Za-z]\w{0,19}(\[\w+\])*(\. |\s*(?:---|\||::)\s*)(?=\S)"),
    open_text=re.compile(r"comment\]|\[(Comentario|Commento|Σχόλιο)\]", re.I),
    derived=re.compile(
        r"^(attribute_\d+|groupTime\d+|\w+(?-i:Time))\b|^(Group|Question) time|^Tiempo (del grupo|de la pregunta)"
        r"|^Tempo (per il gruppo|gruppo|domanda)|\[(other|Otro|Altro|Άλλο)\]",
        re.I,
    ),
)

MOODLE_QUESTIONNAIRE = Tool(
    "Moodle Questionnaire",
    signature=phrases("Submitted on, Enviado el, Inviato il, Υποβλήθηκε στις"),
    pattern=re.compile(r"^Q\d{2,}(_.*)?->", re.I),
    system=phrases(
        """Response, Respuesta, Risposta, Απάντηση, Institution, Institución, Istituzione, Ίδρυμα, Department,
        Departamento, Dipartimento, Τμήμα, Complete, Completo, Completa"""
    ),
    roles=_roles(module="Course, Curso, Corso, Μάθημα", class_="Group, Grupo, Gruppo, Ομάδα"),
    row_rules=(RowRule(phrases("Complete, Completo, Completa"), phrases("n"), "unfinished"),),
    prefix=re.compile(r"^Q\d{2,}(_|->)", re.I),
    not_applicable=frozenset({-1}),
    skipped=frozenset({-999}),
    positions=True,
)

MOODLE_FEEDBACK = Tool(
    "Moodle Feedback",
    signature=phrases(
        """Response number, Respuesta número, Risposta numero, Αριθμός απόκρισης, Αριθμός απάντησης, User full name,
        Groups, Grupos, Gruppi, Ομάδες"""
    ),
    system=phrases("Department, Institution, Departamento, Dipartimento, Groups, Grupos, Gruppi, Ομάδες"),
    roles=_roles(module="Course, Curso, Corso, Μάθημα"),
    prefix=re.compile(r"^\([^()]{1,60}\) (?=\S)"),
    line_break="   ",
)

MICROSOFT_FORMS = Tool(
    "Microsoft Forms",
    signature=phrases("Completion time, Hora de finalización, Ora di completamento, Ώρα ολοκλήρωσης"),
    derived=re.compile(
        r"^(Total points|Quiz feedback|Total de puntos|Comentarios del cuestionario|Totale punti"
        r"|(Points|Feedback|Puntos|Punti) - )",
        re.I,
    ),
)

EVASYS = Tool(
    "evasys",
    signature=phrases("Datensatz-Ursprung, Bogen, Source of dataset"),
    system=phrases(
        """Teilbereich, Anrede, Titel, Raum, Lehrveranstaltungsart, Bogen, Zeitstempel, Datensatz-Ursprung, Subunit,
        Form of address, Title, Location, Course type, Sheet, Source of dataset"""
    ),
    roles=_roles(
        tutor_first_name="Vorname, First name",
        tutor_surname="Nachname, Last name, Surname",
        tutor="Sekundärdozenten, Secondary instructors",
        module_name="Lehrveranstaltung, Course, Course name",
        module="Kennung, Course ID",
        programme="Studiengang, Program of study",
        enrolment="Teilnehmer, Participants, Course participants",
        term="Periode, Period",
    ),
    prefix=re.compile(r"^\[FILTER\] "),
    not_applicable=frozenset({0}),
    extra_option=True,
    placeholders=frozenset({"[bild]", "[freitextfeld]", "[image]"}),
)

GOOGLE_FORMS = Tool(
    "Google Forms",
    signature=phrases("Timestamp, Χρονική σήμανση, Marca temporal, Informazioni cronologiche"),
    derived=re.compile(r"^(Total score|Score)\s*$|\[(Score|Feedback)\]\s*$"),
)

SHEET = Tool("Spreadsheet")

TOOLS = (
    SURVEYMONKEY,
    QUALTRICS,
    EVASYS,
    LIMESURVEY,
    MOODLE_QUESTIONNAIRE,
    MICROSOFT_FORMS,
    MOODLE_FEEDBACK,
    GOOGLE_FORMS,
)

# Exports with most system columns removed are still known by how they begin.
OPENINGS = {
    ("startdate", "enddate"): QUALTRICS,
    ("v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "responseid"): QUALTRICS,
    ("response id", "date submitted"): LIMESURVEY,
    ("id de respuesta", "fecha de envio"): LIMESURVEY,
    ("id risposta", "data invio"): LIMESURVEY,
}


def header_keys(header: str) -> set[str]:
    """A system column may be headed by its code, its text or both: "submitdate. Date submitted"."""
    return {words(header), words(re.split(r"\. |---|\||::", header, maxsplit=1)[0])}


def recognise(row: list[str], below: list[str]) -> Tool | None:
    """The tool whose header row this is."""
    keys = {key for header in row for key in header_keys(header)}
    for tool in TOOLS:
        if len(keys & tool.signature) >= tool.needed or (tool.pattern and any(map(tool.pattern.match, row))):
            return tool
    if words(row[0]) in MONKEY_RESPONDENT and any(below) and not below[0]:
        return SURVEYMONKEY
    start = (*map(words, row[:10]), *map(words, below[:1]))
    return next((tool for opening, tool in OPENINGS.items() if start[: len(opening)] == opening), None)
