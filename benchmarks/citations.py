"""How many supported statements the citation check keeps, and how many planted unsupported ones it drops.

The examples are model-written and model-labelled. The check's thresholds were set on the tuning file alone.
"""

import json
from collections import defaultdict
from pathlib import Path

from apps.nlp.engine.writer import citations, clauses, objections

EXAMPLES = Path(__file__).parents[1] / "training/examples/citations"


def judged_rightly(path: Path) -> dict[str, list[bool]]:
    """For each kind of statement, whether the check did the right thing with each."""
    results = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        sources = [clauses.read(source) for source in case["sources"]]
        for kind, text in [*(("supported", text) for text in case["supported"]), *case["unsupported"].items()]:
            objection = objections.objection(text, case["sources"])
            dropped = bool(objection or citations.check(clauses.read(text), sources).objection)
            results[kind].append(dropped != (kind == "supported"))
            if kind != "supported":
                results["unsupported"].append(dropped)
    return results


def report() -> None:
    for name in ("tuning", "held-out"):
        print(name)
        for kind, right in judged_rightly(EXAMPLES / f"{name}.jsonl").items():
            verb = "kept" if kind == "supported" else "dropped"
            print(f"  {kind:13} {verb:8} {sum(right):3} of {len(right):3}  {sum(right) / len(right):.0%}")
