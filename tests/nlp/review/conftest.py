import pytest

from apps.nlp.analysis import inputs, states
from apps.nlp.models import Sentence
from apps.surveys.models import Answer
from tests import factories as f


@pytest.fixture
def stored(institution):
    """Store one-sentence answers as if analysed, with a doubt about each word that is in braces."""
    inputs.install_defaults()

    def store(*texts, **labels):
        group, rows = f.class_group(), []
        for text in texts:
            plain = text.replace("{", "").replace("}", "")
            (response,) = f.respond(group, [{4: plain}])
            doubt = {"kind": "name", "source": "head", "score": 0.4, "reason": "", "doubtful": True, "people": []}
            start, end = text.find("{"), text.find("}") - 1
            row = Sentence(
                answer=response.answers.get(),
                start=0,
                end=len(plain),
                language="en",
                analysed_with=inputs.shipped_models(),
                masked=plain if start < 0 else f"{plain[:start]}[name]{plain[end:]}",
                findings=[] if start < 0 else [doubt | {"start": start, "end": end}],
                sentiment="neutral",
                confidence=1,
                positive=0.5,
                suggestion=False,
                about_staff=False,
                **labels,
            )
            states.settle([row], [])
            row.save()
            rows.append(row)
        Answer.objects.update(analysed="stamp")
        return rows

    return store
