import sys
from argparse import ArgumentParser
from typing import Any

from apps.jobs.commands import FileCommand
from apps.nlp.engine import json_lines
from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.records import EngineError
from apps.nlp.engine.summaries.answers import summarise_lines
from apps.nlp.engine.summaries.summarise import METHODS
from apps.nlp.management import own_points

MOST_QUOTES = 1000


class Command(FileCommand):
    help = 'Find points and quotes in JSON Lines of {"answers": [...]}. Optional: language, purpose, tutors.'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--quotes", type=int, default=5, metavar="N", help="how many to quote (default: 5)")
        parser.add_argument("--method", choices=METHODS, default="semantic")
        parser.add_argument(
            "--per-cluster", type=int, default=2, metavar="Z", help="the lexical method's quotes a cluster (default: 2)"
        )
        own_points.add_option(parser)

    def run(self, **options: Any) -> None:
        method, quotes, per_cluster = options["method"], options["quotes"], options["per_cluster"]
        if not 0 <= quotes <= MOST_QUOTES:
            raise EngineError(f"--quotes must be from 0 to {MOST_QUOTES:,}.")
        if per_cluster < 1:
            raise EngineError("--per-cluster must be at least 1.")
        analyser = Analyser(points=own_points.read(options["points"]))
        for summary in summarise_lines(
            analyser, sys.stdin.buffer, method=method, quotes=quotes, per_cluster=per_cluster
        ):
            self.stdout.write(json_lines.dump(summary))
