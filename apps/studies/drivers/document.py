"""An analysis of the drivers of satisfaction as the one document that its page, its PDF and the API all show."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from apps.accounts.models import current_institution
from apps.nlp.engine.drivers.certainty import LEVELS, judged
from apps.reports.documents.material import Document
from apps.surveys.models import AcademicYear
from apps.surveys.ratings import LETTERS

from .. import evidence
from ..models import DriverAnalysis
from ..runs import OTHER
from ..visibility import Sight, standing
from . import part_names

MODERATE, STRONG = 0.25, 0.5


def drivers_document(sight: Sight, analysis: DriverAnalysis) -> Document:
    options, state = analysis.options, standing(sight, analysis)
    called = part_names.called(options)
    if not current_institution().show_letters:
        called |= {name: _("Level %(n)d (1 is best)") % {"n": n} for n, name in enumerate(LETTERS, 1)}
    return {
        **state,
        "programme": str(analysis.programme) if analysis.programme else None,
        "audience": analysis.audience,
        "years": [year.name for year in AcademicYear.objects.filter(pk__in=options["years"])],
        **{name: options[name] for name in ("rating", "published", "scheme", "seed")},
        "result": _result(analysis, called) if state["ready"] else None,
    }


def _result(analysis: DriverAnalysis, called: Mapping[str, str]) -> Document:
    result, model = analysis.result, analysis.result["model"]
    reference = called.get(result["reference_topic"])
    shown = evidence.attested((pair for pairs in analysis.words.values() for pair in pairs), as_approved=True)
    keys = [*(topic["key"] for topic in analysis.options["topics"]), OTHER]
    # A stored result may hold each link's certainty as if it had been the only one tried.
    findings = judged(result["findings"])
    confirmed = {finding["name"] for finding in findings if finding["certainty"] in LEVELS}

    def named(key: str) -> str:
        return " → ".join(called[part] for part in key.split("->"))

    def figure(kind: str, key: str) -> Document:
        low, high = model["intervals"][kind][key]
        return {"key": key, "name": named(key), "value": model[kind][key], "low": low, "high": high}

    return {
        **{name: result[name] for name in ("classes", "sentences", "responses", "responses_left_out")},
        # None if the analysis was made without regard to modules.
        "modules": result.get("modules"),
        "reference_topic": reference,
        "reference_mood": called.get(result["reference_mood"]),
        "left_out": [called[key] for key in result["left_out"]],
        "collinear": [called[key.split("->")[0]] for key in model["collinear"]],
        "samples": model["samples"],
        "findings": [
            _finding(finding, called[finding["name"]], reference)
            | {"total_effect": figure("total_effects", f"{finding['name']}->satisfaction")}
            for finding in findings
        ],
        "topics": [
            {
                "key": key,
                "name": called[key],
                "sentences": result["counts"][key],
                "share": result["counts"][key] / result["sentences"],
                "words": [pair[0] for pair in analysis.words.get(key, ()) if pair[0] in shown],
            }
            for key in keys
        ],
        "paths": [
            figure("paths", key) | {"vif": model["vif"].get(key), "confirmed": key.split("->")[0] in confirmed}
            for key in [*(f"{key}->affect" for key in keys), "affect->satisfaction"]
            if key in model["paths"]
        ],
        "blocks": [
            {
                "key": block,
                "name": called[block],
                "r2": figure("r2", block),
                "communality": model["communality"][block],
                "redundancy": model["redundancy"][block],
                "indicators": [
                    {
                        "name": called[key],
                        "weight": figure("weights", key),
                        "loading": figure("loadings", key),
                        "vif": model["vif"].get(key),
                    }
                    for key in result["blocks"][block]
                ],
            }
            for block in ("affect", "satisfaction")
        ],
        "tables": [_table(key, result["tables"][key], called) for key in part_names.TABLES],
    }


def _finding(finding: Document, name: str, reference: str | None) -> Document:
    size, found = abs(finding["plain_effect"]), finding["certainty"] != "unclear"
    strength = _("Strong link") if size >= STRONG else _("Moderate link") if size >= MODERATE else _("Weak link")
    return {
        **{name: finding[name] for name in ("certainty", "plain_effect", "plain_p", "corrected_p")},
        "key": finding["name"],
        "name": name,
        "direction": ("higher" if finding["plain_effect"] > 0 else "lower") if found else None,
        "strength": strength if found else None,
        "sureness": str(part_names.CERTAINTY[finding["certainty"]]),
        "sentence": _sentence(finding, reference) % {"topic": name, "reference": reference},
    }


def _sentence(finding: Document, reference: str | None) -> str:
    higher, unclear = finding["plain_effect"] > 0, finding["certainty"] == "unclear"
    if finding["name"] == "affect":
        if unclear:
            return _("These classes show no clear link between the tone of their comments and their ratings.")
        if higher:
            return _("Classes whose comments are more positive tend to give higher ratings.")
        return _("Classes whose comments are more positive tend to give lower ratings.")
    if unclear:
        return _("How much a class writes about “%(topic)s” shows no clear link with its ratings.")
    if reference is None:
        if higher:
            return _("Classes with more sentences about “%(topic)s” tend to give higher ratings.")
        return _("Classes with more sentences about “%(topic)s” tend to give lower ratings.")
    if higher:
        return _("Classes that write more about “%(topic)s”, in place of “%(reference)s”, tend to give higher ratings.")
    return _("Classes that write more about “%(topic)s”, in place of “%(reference)s”, tend to give lower ratings.")


def _table(key: str, table: Document, called: Mapping[str, str]) -> Document:
    """Topics and quality classes become the rows, since there may be many of them."""

    ps = table.get("cell_ps")
    least = min(map(min, ps)) if ps else None

    def cell(feeling: int, group: int) -> Document:
        residual, clear = table["residuals"][feeling][group], ps and ps[feeling][group] < LEVELS["likely"]
        return {
            "count": table["observed"][feeling][group],
            "residual": residual,
            "contribution": table["contributions"][feeling][group],
            "leaning": ("more" if residual > 0 else "fewer") if clear else "",
        }

    return {
        "key": key,
        "title": str(part_names.TABLES[key]),
        "columns": [called[name] for name in table["rows"]],
        "rows": [
            {"name": called.get(name, name), "cells": [cell(feeling, group) for feeling in range(len(table["rows"]))]}
            for group, name in enumerate(table["columns"])
        ],
        **{name: table[name] for name in ("chi_square", "freedom", "p")},
        "corrected_p": least,
        "differs": None if least is None else least < LEVELS["likely"],
    }
