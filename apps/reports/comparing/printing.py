"""A comparison as a file."""

from django.http import HttpResponseBase

from apps.accounts import downloads
from apps.accounts.access import Access
from apps.accounts.downloads import File

from .. import pdf, spreadsheets
from .series import Document
from .sheets import sheets

# The spreadsheet holds them all.
MOST_SENTENCES_ON_PAPER = 1500
MOST_UPRIGHT_COLUMNS = 5
WITHOUT_COLUMNS = ("attention", "sentences", "actions")


def part(document: Document) -> str:
    return f"comparisons/parts/{'empty' if document['empty'] else document['kind']}.html"


def _name(document: Document) -> str:
    return f"{document['scope']['name']} {document['title']} {document['period'] or ''}".strip()


def as_pdf(document: Document) -> File:
    sentences = document.get("sentences", [])
    wide = len(document["columns"]) > MOST_UPRIGHT_COLUMNS and document["kind"] not in WITHOUT_COLUMNS
    context = {
        "d": document,
        "part": part(document),
        "stylesheets": ["comparisons.css", *(["comparisons-landscape.css"] if wide else [])],
        "page": sentences[:MOST_SENTENCES_ON_PAPER],
        "cut": len(sentences) > MOST_SENTENCES_ON_PAPER,
    }
    return File(_name(document), "pdf", pdf.render("comparisons/paper.html", context))


def as_spreadsheet(document: Document) -> File:
    return File(_name(document), "xlsx", spreadsheets.workbook(sheets(document)))


FILES = {"pdf": as_pdf, "xlsx": as_spreadsheet}


def send(access: Access, document: Document, what: File | Document) -> HttpResponseBase:
    return downloads.send(access, what, "export.comparison", _name(document))
