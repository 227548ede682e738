# ruff: noqa: F401
from .rules import CodebookEntry, FittedHeads, OwnPoint, Rule, RuleSet
from .sentences import Correction, Decision, Sentence
