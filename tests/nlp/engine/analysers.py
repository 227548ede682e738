"""Analysers for tests. A codebook of one aspect is quick to encode."""

from dataclasses import replace
from functools import cache

from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import Answer, Aspect
from apps.nlp.engine.rules import RuleBook, default_rule_book

CODEBOOK = [Aspect("Exams", seeds=("exam",))]


def analyser(*entries, language="en", staff=(), keep_languages=(), detector="lingua", **settings):
    """The default rules, with entries and settings added to one language's."""
    languages = dict(default_rule_book().languages)
    languages[language] = replace(languages[language], entries=(*languages[language].entries, *entries), **settings)
    return Analyser(RuleBook(languages, keep_languages, detector), staff, CODEBOOK)


@cache
def shared():
    """With the default rules, for the tests that change nothing."""
    return analyser()


def only(analyser, text, **answer):
    ((sentence,),) = analyser.analyse([Answer(text, **answer)])
    return sentence
