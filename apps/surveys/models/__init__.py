from . import uploads
from .catalogue import AcademicYear, Class, Directorship, Module, Offering, Programme, School, Teaching, Term, Tutor
from .questionnaires import Question, Questionnaire, Survey
from .responses import NOT_APPLICABLE, Answer, Batch, Cell, Holding, Response, rating_key, tutors_key

__all__ = [
    "NOT_APPLICABLE",
    "AcademicYear",
    "Answer",
    "Batch",
    "Cell",
    "Class",
    "Directorship",
    "Holding",
    "Module",
    "Offering",
    "Programme",
    "Question",
    "Questionnaire",
    "Response",
    "School",
    "Survey",
    "Teaching",
    "Term",
    "Tutor",
    "rating_key",
    "tutors_key",
    "uploads",
]
