import json
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import Any

from apps.accounts.errors import Refusal
from apps.jobs.commands import FileCommand
from apps.nlp.engine import json_lines
from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.topics import lda, search
from apps.nlp.engine.topics.coherence import WORDS
from apps.nlp.engine.topics.corpus import SOUND, Document, document, prepare
from apps.nlp.engine.topics.describe import Topic, describe
from apps.nlp.engine.topics.filler import without_filler

CHUNK = 500
MOST_SEED = 2**31


class Command(FileCommand):
    help = 'Find the topics in JSON Lines of {"text": ...} from standard input, and print them as JSON.'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--topics", type=int, metavar="K", help="by default, where coherence levels off")
        parser.add_argument("--language", metavar="CODE", help="model only the answers in this language")
        parser.add_argument("--seed", type=int, default=0)

    def run(self, **options: Any) -> None:
        count, seed = options["topics"], options["seed"]
        if count is not None and not 1 <= count <= lda.MOST_TOPICS:
            raise Refusal(f"--topics takes a number from 1 to {lda.MOST_TOPICS}.")
        if not 0 <= seed <= MOST_SEED:
            raise Refusal(f"--seed takes a number from 0 to {MOST_SEED}.")
        seen: Counter[str] = Counter()
        prepared = prepare(self._documents(options["language"], seen))
        corpus = without_filler(prepared, seen)
        corpus.require_enough()
        if thin := "; ".join(map(str, corpus.short_of(SOUND))):
            self.stderr.write(f"There is little text for sound topics ({thin}), so read these as hints only.")
        curve = [search.start(search.sample(corpus), count, seed=seed)] if count else search.curve(corpus, seed=seed)
        settings = search.refine(corpus, search.levelling_point(curve).settings).settings
        found = describe(corpus, search.final(corpus, settings), with_filler=prepared)
        result = {
            "topics": [_topic(topic) for topic in found.topics],
            "coherence": found.coherence,
            "curve": [{"topics": trial.settings.topics, "coherence": trial.coherence} for trial in curve],
            "settings": asdict(settings),
            "answers": len(corpus),
            "little_text": bool(thin),
        }
        self.stdout.write(json.dumps(result, ensure_ascii=False))

    def _documents(self, language: str | None, seen: Counter[str]) -> Iterator[Document]:
        """Counts the answers of each language in `seen`."""
        analyser, answers = Analyser(), json_lines.answers(sys.stdin.buffer)
        while chunk := list(islice(answers, CHUNK)):
            for sentences in filter(None, analyser.analyse(chunk)):
                if not language or sentences[0].language == language.lower():
                    seen[sentences[0].language] += 1
                    yield document(sentences)
        if len(common := [code for code, answers_in_it in seen.most_common() if answers_in_it > seen.total() / 20]) > 1:
            self.stderr.write(
                f"The answers are in {', '.join(common)}, so topics may follow languages. See --language."
            )


def _topic(topic: Topic) -> dict[str, Any]:
    return {
        "words": list(topic.words)[:WORDS],
        "share": topic.share,
        "coherence": topic.coherence,
        "bigrams": [phrase.text for phrase in topic.bigrams[:5]],
    }
