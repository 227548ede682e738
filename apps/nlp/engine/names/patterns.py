"""Ways to reach or look up a person: e-mail addresses, links, handles, phone numbers and student numbers.

Every pattern starts only at the edge of a word and repeats within bounds, so its time is linear in the text.
"""

import re
from collections.abc import Iterator

from ..records import Finding

_HINT = re.compile(
    r"[@/]|\d\d|\w\.\w\w|[\[(](?:at|παπάκι|arroba|chiocciola)|(?:insta|ig|tiktok|discord|skype)\w* ?:", re.I
)

_AT = r"(?:@| @ (?=[^\W\d])| ?[\[(](?:at|παπάκι|arroba|chiocciola)[\])] ?)"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?| dot )"
_EMAIL = re.compile(
    rf"(?<![\w.%+-])[\w.%+'-]{{1,64}}+(?:{_AT}[\w-]{{1,63}}+(?:{_DOT}[\w-]{{1,63}}+){{1,6}}|@[^\W\d][\w-]{{1,62}}+)",
    re.I,
)
_HANDLE = re.compile(r"(?<![\w@])@[^\W\d](?:\.?\w){2,39}")
_NAMED_HANDLE = re.compile(
    r"\b(?:instagram|insta|ig|tiktok|discord|skype) ?: ?(?P<span>\w{1,30}+(?:[._#]\w{1,30}+){0,3})", re.I
)
_LINK = re.compile(
    r"(?<![\w.@/-])(?:https?://)?(?P<host>(?:[a-z0-9-]{1,63}+\.){1,6}[a-z]{2,12}+)(?P<path>/[^\s<>\"]{0,2000}+)?", re.I
)
_PROFILES = re.compile(
    r"(?:^|\.)(?:facebook\.com|fb\.com|fb\.me|instagram\.com|linkedin\.com|twitter\.com|x\.com|tiktok\.com|github\.com|"
    r"gitlab\.com|t\.me|wa\.me|threads\.net|bsky\.app|snapchat\.com|discord\.gg|discord\.com|orcid\.org|linktr\.ee|"
    r"researchgate\.net|academia\.edu|calendly\.com|zoom\.us|whatsapp\.com|(?:scholar|drive|docs|sites)\.google\.com)$"
    r"|^(?:www\.)?(?:users|people|personal|staff|homepages?)\."
)
_OWN_SITES = re.compile(
    r"\.(?:github\.io|wordpress\.com|blogspot\.\w+|substack\.com|wixsite\.com|medium\.com)$|\.(?:me|name)$"
)
_OWN_PAGES = re.compile(
    r"/(?:[~@]|%7e|(?:u|users?|people|person|staff|faculty|profiles?|members?|docenti|persone|profesor\w*|personal)/)"
)

_PHONE = re.compile(r"(?<![\w+])(?<!\d[.,/-])(?:\+|\(\+?)?\d(?:(?:\) ?| ?\(|[ .-])?\d){6,14}(?![\d%])")
_NOT_A_PHONE = re.compile(
    r"(?:(?:19|20)\d\d[ .-]?)+(?:\d\d)?"  # years
    r"|\d{1,2}[.-]\d{1,2}[.-]\d{2,4}(?:[ -].*)?|\d{4}-\d\d-\d\d.*"  # dates
    r"|\d{1,2}(?:\.\d\d?)?(?:[ -]\d{1,2}(?:\.\d\d?)?){0,3}|\d(?:[ .-]\d\d?)+"  # times, marks and chapters
    r"|\d\.\d+|\d{1,3}(?:\.000)+|\d{4}[ -]\d{4}"  # decimals, round sums and pairs of course codes
)
_LABELLED = re.compile(
    r"\b(?:α\.?ε?\.?μ\.?|a\.?e?\.?m\.?(?=[ :]{1,3}\d{5})|μητρ[ωώ]ου|(?:student|candidate|registration|matric\w{0,8}) "
    r"(?:id|number|no)|id|matr[ií]c[ou]la|matr|dni|nie|nia|niu|expediente|τηλ\w{0,6}|κινητ[οό]|tel\w{0,6}|phone|call|ext|"
    r"m[oó]vil|cell\w{0,6})\b(?:[ .:#=]{1,3}(?:is|es|è|ε[ιί]ναι|μου|number|n[º°o]?)\b){0,2}[ .:#=]{0,4}"
    r"(?P<span>[^\W\d]{0,4}(?:\d{3}[ -])?\d{4,15}(?:[ /-]\d{2,8}){0,3}[^\W\d]?)\b",
    re.I,
)
_OF_A_STUDENT = re.compile(
    r"\b(?:student[e]?|studentessa|classmate|partner|(?:συμ)?φοιτ[ηή]τ\w{1,4}|estudiante|alumn[oa]|compañer[oa]|compagn[oa])"
    r" [(#]?(?P<span>\d{5})(?<!000)(?!\w|[.,]\d)",
    re.I,
)
# Course codes have up to five digits, and usually capitals: CS6300, ΠΛΗ10, ECON10101.
_STUDENT_NUMBER = re.compile(r"(?<![\w.,])(?:[^\W\d]{0,4}\d{6,15}[^\W\d]?|[a-z]{1,4}\d{5})(?!\w|[.,]\d)")
_DIGIT = (
    r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|cero|uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|"
    r"due|tre|quattro|cinque|sei|sette|otto|nove|μηδ[εέ]ν|[εέ]να|δ[υύ]ο|τρ[ιί]α|τ[εέ]σσερα|π[εέ]ντε|[εέ]ξι|ε[πφ]τ[αά]|"
    r"ο[κχ]τ[ωώ]|ενν[εέι][αά])\b"
)
_SPELT_NUMBER = re.compile(rf"\b{_DIGIT}(?:[ ,-]{{1,2}}{_DIGIT}){{6,19}}", re.I)
_SPELT_DOT = re.compile(r" (?:dot|punto|τελε[ιί]α) ", re.I)
_SPELT_ADDRESS = re.compile(
    rf"(?<![\w.-])[\w.-]{{1,64}}+(?:{_SPELT_DOT.pattern}[\w-]{{1,63}}+){{0,3}} (?:at|arroba|chiocciola|παπ[αά]κι) "
    rf"(?!(?:the|a) )[\w.-]{{1,63}}+(?:{_SPELT_DOT.pattern}[\w-]{{1,63}}+){{0,3}}{_SPELT_DOT.pattern}[a-z]{{2,3}}\b",
    re.I,
)
_CODE_OR_SUM = re.compile(r"\d{1,3}0{4,}|(?:19|20)\d\d(?:19|20)\d\d")


def _contact(start: int, end: int, reason: str) -> Finding:
    return Finding(start, end, "contact", "pattern", 1.0, reason)


def _is_personal(link: re.Match[str]) -> bool:
    host, path = link["host"].lower(), (link["path"] or "").lower()
    if _OWN_SITES.search(host) and (path or host.count(".") > 1 or "://" in link[0]):
        return True
    return len(path) > 1 and bool(_PROFILES.search(host) or _OWN_PAGES.search(path))


def contacts(text: str) -> Iterator[Finding]:
    for match in _SPELT_NUMBER.finditer(text):
        yield _contact(*match.span(), "phone number")
    for match in _SPELT_ADDRESS.finditer(text) if _SPELT_DOT.search(text) else ():
        yield _contact(*match.span(), "e-mail address")
    if not _HINT.search(text):
        return
    for match in _EMAIL.finditer(text):
        yield _contact(*match.span(), "e-mail address")
    for match in _HANDLE.finditer(text):
        yield _contact(*match.span(), "handle")
    for match in _NAMED_HANDLE.finditer(text):
        yield _contact(*match.span("span"), "handle")
    for match in _LINK.finditer(text):
        if _is_personal(match):
            yield _contact(match.start(), match.start() + len(match[0].rstrip(".,;:!?)]»”'")), "personal link")
    for match in (*_LABELLED.finditer(text), *_OF_A_STUDENT.finditer(text)):
        yield _contact(*match.span("span"), "student or phone number")
    for match in _PHONE.finditer(text):
        if sum(map(str.isdigit, match[0])) > 8 and not _NOT_A_PHONE.fullmatch(match[0]):
            yield _contact(*match.span(), "phone number")
    for match in _STUDENT_NUMBER.finditer(text):
        if not _CODE_OR_SUM.fullmatch(match[0]):
            yield _contact(*match.span(), "student number")
