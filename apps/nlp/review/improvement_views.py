"""The pages on which the unit improves the analysis: the vocabulary, seed words, and learning from corrections."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import cleaned
from apps.accounts.models import Role
from apps.accounts.search import has_all
from apps.jobs import queue as jobs
from apps.jobs.models import Job

from .. import backlog
from ..analysis import inputs, staleness
from ..engine.text import lines
from ..models import CodebookEntry, Correction, FittedHeads
from ..sentences import used
from . import captions, new_rules, own_heads, queue, vocabulary
from .forms import LemmaRule, Seeds, Share

SEED_SAMPLE = 10_000


@requires(Role.UNIT)
def words(request: TenantRequest) -> HttpResponse:
    inputs.install_defaults()
    if request.method == "POST":
        rule = cleaned(LemmaRule(request.POST))
        value = {"lemma": rule["lemma"], "pos": rule["pos"]}.get(rule["kind"], "")
        new_rules.add_rule(request.access, language=rule["language"], kind=rule["kind"], text=rule["text"], value=value)
        return redirect(request.get_full_path())
    wanted, share = request.GET, queue.reviewable(request.access, **cleaned(Share(request.GET)))
    language = (
        wanted["language"] if wanted.get("language") in dict(settings.LANGUAGES) else request.institution.language
    )
    search, fate = wanted.get("q", ""), wanted.get("fate", "kept")
    lemmas = [
        lemma
        for lemma in vocabulary.lemmas(share, language)
        if wanted.get("pos", "") in ("", lemma.pos) and fate in ("", lemma.fate) and has_all(lemma.text, search)
    ]
    context = {
        "form": Share(wanted),
        "chosen": language,
        "fate": fate,
        "choices": {"languages": settings.LANGUAGES, "pos": captions.PARTS_OF_SPEECH, "fates": captions.FATES},
        "page": Paginator(lemmas, 50).get_page(wanted.get("page")),
        "dropped": vocabulary.dropped(share)[:40],
        "stale": bool(staleness.stale_offerings()),
        "most": vocabulary.MOST_SENTENCES,
    }
    return render(request, "nlp/review/vocabulary.html", context)


@requires(Role.UNIT)
@require_POST
def rerun(request: TenantRequest) -> HttpResponse:
    staleness.rerun(request.user)
    messages.success(request, staleness.UNDER_WAY)
    return redirect("vocabulary")


@requires(Role.UNIT)
def seeds(request: TenantRequest) -> HttpResponse:
    from ..engine.aspects.clarity import suggest_seeds

    if request.method == "POST":
        chosen = cleaned(Seeds(request.POST))
        entry = chosen["aspect"]
        entry.seeds = "\n".join(dict.fromkeys([*lines(entry.seeds), chosen["word"]]))
        entry.save(update_fields=["seeds"])
        audit.record(request.user, "rules.seed", entry)
        return redirect(f"{reverse('seeds')}#aspect-{entry.pk}")
    sample = (queue.reviewable(request.access) & used()).order_by("pk")
    rows = list(sample.values_list("terms", "aspects")[:SEED_SAMPLE])
    suggested = suggest_seeds(
        [terms for terms, _names in rows], [names for _terms, names in rows], inputs.current().codebook
    )
    aspects = [(entry, suggested[entry.name]) for entry in CodebookEntry.objects.all()]
    return render(request, "nlp/review/seeds.html", {"aspects": aspects, "stale": bool(staleness.stale_offerings())})


@requires(Role.UNIT)
def learning(request: TenantRequest) -> HttpResponse:
    if request.method == "POST":
        if request.POST.get("action") == "refit":
            jobs.enqueue(backlog.REFIT)
        elif request.POST.get("action") == "forget":
            FittedHeads.objects.all().delete()
        else:
            raise Http404
        audit.record(request.user, f"learning.{request.POST['action']}")
        return redirect("learning")
    corrections = Correction.objects.filter(field__in=captions.HEADS)
    context = {
        "corrections": corrections.count(),
        "usable": corrections.filter(answer__response__consent=True).count(),
        "job": Job.objects.filter(kind=backlog.REFIT).order_by("created_at").last(),
        "refits": FittedHeads.objects.defer("weights").order_by("-created_at")[:10],
        "models": inputs.shipped_models(),
        "to_relearn": own_heads.to_relearn(),
        "stale": bool(staleness.stale_offerings()),
    }
    return render(request, "nlp/review/learning.html", context)
