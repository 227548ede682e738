from io import BytesIO

from pypdf import PdfReader


def pdf_text(content):
    """All the pages' words, with one space between each and the next."""
    return " ".join(word for page in PdfReader(BytesIO(content)).pages for word in page.extract_text().split())
