from .rules import CodebookEntry, FittedHeads, Rule, RuleSet
from .sentences import Correction, Decision, Sentence

__all__ = ["CodebookEntry", "Correction", "Decision", "FittedHeads", "Rule", "RuleSet", "Sentence"]
