"""Bring stored reports to format 2: figures on the numbers that students saw, and nothing that too few answered."""

import hashlib
import json
import math
from collections import Counter, defaultdict

from django.db import migrations
from django.db.models import Count, Exists, OuterRef, Q

from apps.surveys import mixing, naming
from apps.surveys.ratings import Counts

TOTALS = ["overall", "tutor", "content", "design", "services"]
FEWEST = 3
TONES = ("positive", "negative", "neutral")


class Stored:
    """The tables, and what is read from them once."""

    def __init__(self, apps):
        self.Answer, self.Response = (apps.get_model("surveys", name) for name in ("Answer", "Response"))
        self.Sentence, self.Tutor = apps.get_model("nlp", "Sentence"), apps.get_model("surveys", "Tutor")
        self.questions = {one.pk.hex: one for one in apps.get_model("surveys", "Question").objects.all()}
        saved = dict(apps.get_model("surveys", "SavedMapping").objects.values_list("questionnaire", "misread"))
        self.renumbered = {
            key
            for key, one in self.questions.items()
            if one.first != 1 or str(one.number) in saved.get(one.questionnaire_id, {})
        }
        self.names = {pk.hex: name for pk, name in self.Tutor.objects.values_list("pk", "name")}


def _described(counts, direction="high"):
    turned = None if direction == "none" else counts.best_last(direction)
    figures = {name: getattr(counts, name) for name in ("first", "n", "mean", "median", "sd")}
    indexes = {name: getattr(turned, name, None) for name in ("positiveness", "strength")}
    return figures | indexes | {"points": len(counts.points), "counts": list(counts.points)}


def _tallies(stored, report, own_cells, question):
    """For each tutor to whom the rating is tied, or for none, its answers in each cell with that cell's size."""
    found = defaultdict(list)
    for cell in own_cells:
        if cell.survey.questionnaire_id != question.questionnaire_id:
            continue
        histogram, size = cell.histogram, cell.size
        if report.class_group_id and not cell.class_group_id:
            rows = cell.responses.filter(class_group=report.class_group_id).values_list("lone", "ratings")
            lanes, histogram = Counter(lone for lone, _ in rows), defaultdict(Counter)
            for key, point in (pair for _, ratings in rows for pair in ratings.items()):
                histogram[key][str(point)] += 1
            size = lanes.pop("", 0) + max(lanes.values(), default=0)
        keys = [key.partition("@") for key in histogram]
        tutors = [(tutor, "".join(key)) for key in keys for tutor in key[2:] if key[0] == str(question.number)]
        for tutor, key in tutors or [("", "")]:
            if not tutor or report.audience in ("unit", "director") or tutor == getattr(report.tutor_id, "hex", ""):
                found[tutor if report.class_group_id else ""].append((size, histogram.get(key, {})))
    return found


def _answered(answers):
    return sum(answers.values()) - answers.get("0", 0)


def _rating(stored, report, own_cells, row):
    row |= {"first": 1, "left_out": 0}
    question = stored.questions.get(row["key"])
    tallies = _tallies(stored, report, own_cells, question) if question else {}
    # A tutor may have been renamed since, and is then known by their number of answers.
    answered = {key: sum(_answered(answers) for _, answers in own) for key, own in tallies.items()}
    tutor = max(tallies, key=lambda key: (stored.names.get(key, "") == row["tutor"], answered[key] == row["n"]), default="")
    own = tallies.get(tutor, [])
    shown = [one for one in own if report.audience == "unit" or _answered(one[1]) >= FEWEST]
    if not own or (len(shown) == len(own) and row["key"] not in stored.renumbered):
        return
    points = question.points if row["key"] in stored.renumbered else row["points"]
    answers = sum((Counter(answers) for _, answers in shown), Counter())
    counts, responses = Counts.of(answers, points, question.first), sum(size for size, _ in shown)
    every, rate = sum(size for size, _ in own), report.document["response_rate"]
    share = (counts.n + answers["0"]) / every if responses else None
    row |= _described(counts, row["direction"]) | {
        "labels": question.labels if row["key"] in stored.renumbered else row["labels"],
        "responses": responses,
        "left_out": every - responses,
        "not_applicable": answers["0"],
        "skipped": responses - answers.total(),
        "answered": share,
        "response_rate": share * rate if share is not None and rate else None,
    }


def _totals(rows):
    groups = defaultdict(list)
    for row in rows:
        for key in ("overall" if row["overall"] else "", row["dimension"]) if row["direction"] != "none" else ():
            if key:
                groups[TOTALS.index(key), row["points"], row["first"]].append(row)
    return [
        {"key": TOTALS[place], "questions": len({row["key"] for row in group}), "students": max(r["n"] for r in group)}
        | _described(Counts.pooled(Counts(tuple(row["counts"]), first).best_last(row["direction"]) for row in group))
        for (place, _points, first), group in sorted(groups.items())
    ]


def _other(comments, sentences):
    """The section that holds these comments as they are, with no question."""
    used = [[ref for ref in refs if sentences[ref]["used"]] for refs in comments]
    refs = [ref for own in used for ref in own]
    counts = {"answers": len(comments), "sentences": sum(map(len, comments)), "used": len(refs), "held_back": 0}
    return {
        "key": "other",
        "question": "",
        "tutor": "",
        "summary": "",
        "purpose": "general",
        "mode": "comments" if refs else "none",
        "counts": counts | {"students": sum(map(bool, used))},
        "response_rate": None,
        "sentiment": {tone: sum(sentences[ref]["sentiment"] == tone for ref in refs) for tone in TONES},
        "quotes": [{"text": sentences[ref]["text"], "ref": ref} for ref in refs[:10]],
        "themes": [],
        "comments": comments,
        "written": None,
    }


def _take_out(section, comments, sentences):
    gone, taken = {ref for refs in comments for ref in refs}, _other(comments, sentences)
    for part in ("counts", "sentiment"):
        section[part] = {name: count - taken[part][name] for name, count in section[part].items()}
    section["response_rate"], section["summary"] = None, ""
    section["comments"] = [refs for refs in section["comments"] if gone.isdisjoint(refs)]
    section["quotes"] = [quote for quote in section["quotes"] if quote["ref"] not in gone]
    for theme in section["themes"]:
        theme["students"] -= sum(not set(refs).isdisjoint(theme["refs"]) for refs in comments)
        for name in ("refs", "label_refs"):
            theme[name] = [ref for ref in theme[name] if ref not in gone]
    section["themes"] = [one for one in section["themes"] if one["students"] > 1 and one["refs"] and one["label_refs"]]
    if section["written"] and gone.intersection(section["written"].get("read", ())):
        section["written"] = {"status": "withdrawn"}


def _conceal(stored, report, answers):
    """Move the comments under a question that too few of a cell answered to a section of their own."""
    document, group = report.document, ("question", "response__cell", "tutor")
    saying = stored.Sentence.objects.filter(~Q(state="clear") | Q(dropped=""), answer=OuterRef("pk"))
    groups = list(answers.values_list(*group).annotate(every=Count("pk"), said=Count("pk", filter=Exists(saying))))
    asked = {section["key"] for section in document["sections"]}
    sparse = {tuple(key) for *key, every, said in groups if (said or every) < FEWEST and key[0].hex in asked}
    enough = {key[0].hex for *key, every, said in groups if (said or every) >= FEWEST}
    if not sparse:
        return
    places = {key: ref for ref, key in enumerate(report.sources) if document["sentences"][ref]}
    comments = defaultdict(lambda: defaultdict(list))
    said = stored.Sentence.objects.filter(answer__in=answers.filter(question__in={key[0] for key in sparse}))
    for pk, answer, *key in said.order_by("start").values_list("pk", "answer", *(f"answer__{name}" for name in group)):
        if tuple(key) in sparse and pk.hex in places:
            comments[key[0].hex][answer].append(places[pk.hex])
    other, sections = [], []
    for section in document["sections"]:
        moved = list(comments[section["key"]].values())
        other += moved
        if section["key"] in enough and section["counts"]["answers"] > len(moved):
            sections.append(section)
            if moved:
                _take_out(section, moved, document["sentences"])
    document["sections"] = sections
    if other:
        other.sort(key=lambda refs: hashlib.blake2b(document["sentences"][refs[0]]["text"].encode()).digest())
        document["sections"].append(_other(other, document["sentences"]))


def _tells_of_a_colleague(stored, report):
    """Whether it has answers under a heading that names a tutor who is not its reader."""
    tutors = stored.Tutor.objects.filter(teachings__class_group__offering=report.offering_id)
    spellings = {tutor.pk: [tutor.name, *tutor.aliases.splitlines()] for tutor in tutors}
    headings = [row["text"] for row in report.document["ratings"]["questions"] if row["n"]]
    headings += [section["question"] for section in report.document["sections"] if section["counts"]["answers"]]
    return len(spellings) > 1 and any(
        report.tutor_id not in {one.tutor for one in named} for named in naming.candidates(headings, spellings).values()
    )


def upgrade_reports(apps, schema_editor):
    stored, Report = Stored(apps), apps.get_model("reports", "Report")
    for pk in list(Report.objects.values_list("pk", flat=True)):
        report = Report.objects.get(pk=pk)
        document, own_cells = report.document, list(report.cells.select_related("survey").order_by("pk"))
        if report.state == "issued" and report.audience in ("tutor", "colleagues") and _tells_of_a_colleague(stored, report):
            report.state = "withdrawn"
        answers = stored.Answer.objects.filter(response__cell__in=report.cells.all())
        answers = answers.filter(response__class_group=report.class_group_id) if report.class_group_id else answers
        sources = answers.values_list("response__class_group", "response__survey", "response__lone").distinct()
        lanes = {(group, survey, lone.removeprefix("whole")) for group, survey, lone in sources}
        told_apart = len(lanes) == len({lane[0] for lane in lanes})
        surveyed = {(cell.offering_id, cell.survey_id) for cell in own_cells}
        document |= {
            "format": 2,
            "counted": "students" if document["comments_closed"] or told_apart else "comments",
            "several_forms": bool(document["enrolled"]) and len(surveyed) > len({offering for offering, _ in surveyed}),
        }
        # One whose cells were cut again opens for nobody, and is only given the new fields.
        for row in document["ratings"]["questions"]:
            _rating(stored, report, own_cells if len(own_cells) == report.cell_count else [], row)
        document["ratings"]["dimensions"] = _totals(document["ratings"]["questions"])
        for section in document["sections"]:
            section |= {"tutor": ""}
        if report.audience != "unit":
            _conceal(stored, report, answers)
        if report.digest:
            content = [document | {"method": document["method"]["name"]}, report.sources, [c.pk.hex for c in own_cells]]
            report.digest = hashlib.blake2b(json.dumps(content, sort_keys=True).encode(), digest_size=16).hexdigest()
        report.save(update_fields=["document", "digest", "state"])
    apps.get_model("reports", "CachedPdf").objects.all().delete()


def upgrade_benchmarks(apps, schema_editor):
    """A figure that rests on a renumbered question is worked out again, from the same cells."""
    stored = Stored(apps)
    asked = {(one.questionnaire_id, str(one.number)): one for one in stored.questions.values()}
    for benchmark in apps.get_model("reports", "Benchmark").objects.all():
        pools, renumbered = defaultdict(lambda: defaultdict(list)), set()
        for histogram, questionnaire in benchmark.cells.values_list("histogram", "survey__questionnaire"):
            for key, answers in histogram.items():
                one = asked[questionnaire, key.partition("@")[0]]
                for total in ("overall" if one.overall else "", one.dimension) if one.direction != "none" else ():
                    counts = Counts.of(answers, one.points, one.first).best_last(one.direction)
                    pools[total][one.points, one.first].append(counts)
                    renumbered |= {total} if one.pk.hex in stored.renumbered else set()
        figures = {}
        for figure in benchmark.figures:
            key = figure["key"]
            scales = [scale for scale in pools[key] if scale[0] == figure["points"]] or list(pools[key])
            if key not in renumbered:
                figures[key, figure["points"]] = figure | {"first": 1}
            # If its answers now lie on several scales, too few tutors might be behind each.
            elif len(scales) == 1:
                (points, first), pool = scales[0], Counts.pooled(pools[key][scales[0]])
                mean = math.floor(round(10 * pool.mean, 9) + 0.5) / 10
                figures[key, points] = {"key": key, "points": points, "first": first, "mean": mean}
        benchmark.figures = list(figures.values())
        benchmark.save(update_fields=["figures"])


def follow_scales(apps, schema_editor):
    """An action names its rating by a key that ends in its scale."""
    stored = Stored(apps)
    for action in apps.get_model("reports", "Action").objects.exclude(measure=""):
        name, _dash, length = action.measure.rpartition("-")
        own = [
            one
            for key, one in stored.questions.items()
            if one.institution_id == action.institution_id and name in (key, one.dimension, one.overall and "overall")
        ]
        scales = {f"{one.points}{'' if one.first == (one.points != 11) else f'from{one.first}'}" for one in own}
        if len(scales) == 1 and any(one.pk.hex in stored.renumbered for one in own):
            action.measure = f"{name}-{scales.pop()}{'n' if length.endswith('n') else ''}"
            action.save(update_fields=["measure"])


def mix_submissions(apps, schema_editor):
    """They lie in the order in which they came."""
    on_postgresql = schema_editor.connection.vendor == "postgresql"
    submitted = apps.get_model("surveys", "Response").objects.filter(batch__reference__startswith="api:")
    if submitted.exists():
        if on_postgresql:
            schema_editor.execute("SET CONSTRAINTS ALL DEFERRED")
        mixing.mix(submitted)
        if on_postgresql:
            schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("nlp", "0003_hold_stored_answers"), ("reports", "0002_record_approved_text"), ("surveys", "0003_numbers_that_students_saw")]

    operations = [
        migrations.RunPython(upgrade_reports),
        migrations.RunPython(upgrade_benchmarks),
        migrations.RunPython(follow_scales),
        migrations.RunPython(mix_submissions),
    ]
