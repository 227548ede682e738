import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.jobs.commands import FileCommand
from apps.nlp.engine import json_lines
from apps.nlp.engine.analyser import Analyser
from apps.nlp.engine.annotation import annotate
from apps.nlp.engine.aspects import codebook
from apps.nlp.management import own_points


class Command(FileCommand):
    help = 'Mask and label JSON Lines of {"text": ...} from standard input. Optional: language, purpose, tutors.'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--codebook", type=Path, metavar="FILE", help="a JSON list of aspects to use")
        own_points.add_option(parser)

    def run(self, **options: Any) -> None:
        aspects = codebook.parse(json_lines.document(options["codebook"])) if options["codebook"] else None
        analyser = Analyser(codebook=aspects, points=own_points.read(options["points"]))
        for annotation in annotate(analyser, json_lines.answers(sys.stdin.buffer)):
            self.stdout.write(json_lines.dump(annotation))
