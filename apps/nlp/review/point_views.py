"""The pages on which the unit checks points and adds to the library. They show masked text only."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import TenantRequest, requires
from apps.accounts.errors import Refusal, cleaned
from apps.accounts.models import Role
from apps.accounts.search import has_all

from .. import library
from ..engine.points import gaps
from ..models import LibraryPoint
from ..sentences import used
from . import points, queue
from .forms import NewPoint, Share, Ticked
from .places import back, in_place, share_of, warn_of_decided
from .views import PAGE

MOVED = "review_last_move"


@requires(Role.UNIT)
def listing(request: TenantRequest) -> HttpResponse:
    known = library.current()
    labels, words = points.labels(known), request.GET.get("q", "")
    counts = sorted(points.counts(share_of(request), known).items(), key=lambda pair: (-pair[1], pair[0]))
    found = [(point, labels[point], n) for point, n in counts if has_all(labels[point], words)]
    sides = [
        (caption, [row for row in found if known[row[0]].stance == stance])
        for stance, caption in LibraryPoint.Stance.choices
    ]
    return render(request, "nlp/review/points.html", {"form": Share(request.GET), "sides": sides})


@requires(Role.UNIT)
def sentences(request: TenantRequest, point: str) -> HttpResponse:
    known, share = library.current(), share_of(request)
    labels = points.labels(known)
    if point not in labels:
        raise Http404
    page = Paginator(points.making(share, point, known), PAGE).get_page(request.GET.get("page"))
    related = ("answer__question", f"{queue.OFFERING}__module", f"{queue.OFFERING}__term")
    loaded = share.select_related(*related).in_bulk([pk for pk, _match in page])
    moved = request.session.get(MOVED, {})
    last = (share & used()).filter(pk=moved["sentence"]).first() if moved.get("point") == point else None
    context = {
        "form": Share(request.GET),
        "point": point,
        "label": labels[point],
        "choices": points.choices(known),
        "page": page,
        "cards": [(loaded[pk], [(match.start, match.end)]) for pk, match in page],
        "last": last and {"sentence": last, "into": labels.get(moved["into"])},
    }
    return render(request, "nlp/review/point.html", context)


@requires(Role.UNIT)
@require_POST
@in_place
def move(request: TenantRequest, point: str, pk: UUID) -> HttpResponse:
    known, action = library.current(), request.POST.get("action")
    sentence = get_object_or_404(share_of(request), pk=pk)
    if point not in known or action not in ("take_out", "move", "undo"):
        raise Http404
    if action == "undo":
        moved = request.session.get(MOVED)
        if not moved or (moved["sentence"], moved["point"]) != (pk.hex, point):
            raise Refusal(_("Nothing was undone: that is no longer your last step."))
        del request.session[MOVED]
        points.put_back(request.access, sentence=sentence, moved=moved)
        messages.success(request, _("It is back. Released reports count it again once you approve them again."))
    else:
        into = points.named(request.POST.get("into", ""), known) if action == "move" else ""
        request.session[MOVED] = points.move_as_shown(request.access, sentence=sentence, out_of=point, into=into)
    return back(request, "review_point", point)


@requires(Role.UNIT)
def lacking(request: TenantRequest) -> HttpResponse:
    share = share_of(request)
    if request.method == "POST":
        keys = cleaned(Ticked(request.POST))["sentence"][: points.SENTENCES_A_GAP]
        ticked = list((share & used()).filter(pk__in=keys))
        if keys and not ticked:
            raise Refusal(_("No point was made: those sentences left the summaries after you opened the page."))
        point, new = points.add(request.access, sentences=ticked, **cleaned(NewPoint(request.POST)))
        if new:
            messages.success(request, _("The point is in the library, and Gnomi is looking for others who made it."))
        else:
            messages.success(request, _("The library has this point, and the ticked sentences now count towards it."))
        if len(ticked) < len(keys):
            warn_of_decided(request, len(keys) - len(ticked))
        return back(request, "review_point", point)
    context = {
        "form": Share(request.GET),
        "gaps": points.lacking(share),
        "most": gaps.MOST_SENTENCES,
        "stances": LibraryPoint.Stance.choices,
        "choices": points.choices(library.current()),
    }
    return render(request, "nlp/review/lacking.html", context)
