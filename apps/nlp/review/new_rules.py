"""Turning a reviewer's correction into a rule, so that it holds for every comment."""

from django.utils.translation import gettext as _

from apps.accounts import audit
from apps.accounts.access import Access
from apps.accounts.errors import Refusal
from apps.surveys.models import Tutor

from ..analysis import inputs
from ..models import Rule, RuleSet

# Administrators read the rules, so a rule holds a word or a stock phrase and never a student's own account.
LONGEST_RULE = 6


def _short(text: str) -> str:
    words = text.split()
    if not 0 < len(words) <= LONGEST_RULE or len(text) > 200:
        raise Refusal(_("A rule holds from one to %(n)d words.") % {"n": LONGEST_RULE})
    return " ".join(words)


def add_rule(access: Access, *, language: str, kind: str, text: str, value: str = "") -> None:
    inputs.install_defaults()
    rule_set = RuleSet.objects.filter(language=language).first()
    if rule_set is None:
        raise Refusal(_("There is no rule set for this language."))
    text = _short(text)
    if kind in (Rule.Kind.LEMMA, Rule.Kind.POS):
        rule_set.rules.filter(kind=kind, text=text).delete()
        value = _short(value)
    Rule.objects.get_or_create(rule_set=rule_set, kind=kind, text=text, value=value)
    audit.record(access.user, "rules.add", kind, language=language)


def add_alias(access: Access, *, tutor: Tutor, spelling: str) -> None:
    tutor.add_spelling(_short(spelling))
    tutor.save(update_fields=["aliases"])
    audit.record(access.user, "rules.alias", tutor)
