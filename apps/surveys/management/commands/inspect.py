import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.accounts.errors import Refusal
from apps.jobs.commands import FileCommand
from apps.surveys.importing.inspection import inspect, mapping_of
from apps.surveys.importing.mapping import Mapping
from apps.surveys.importing.reader import read


class Command(FileCommand):
    help = "Print how an import would read a survey file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--mapping", type=Path, help="a mapping file that overrides what is proposed")
        parser.add_argument("--save-mapping", type=Path, help="write the reading as a new mapping file, to edit")

    def run(self, **options: Any) -> None:
        source = read(options["files"], Mapping.load(options["mapping"]) if options["mapping"] else None)
        result = inspect(source)
        if path := options["save_mapping"]:
            try:
                with path.open("x", encoding="utf-8") as file:
                    json.dump(mapping_of(source).as_json(), file, ensure_ascii=False, indent=2)
            except OSError as error:
                raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
        self.stdout.write(json.dumps(result, ensure_ascii=False, indent=2))
