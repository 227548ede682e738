import random
import re

from apps.nlp.engine.points.library import library
from training import points_examples
from training.inputs import lines
from training.labels_examples import PURPOSE_CODES, labels_of
from training.points_examples import FOLDER, gold, parse

ENTRY = re.compile(r"([-+]) (\w+): .*?(?:\[narrower than (\w+)])?")


def test_the_labelling_guide_has_every_point_with_its_side_and_its_broader_point():
    entries = [match.groups("") for line in lines(FOLDER / "guide.txt") if (match := ENTRY.fullmatch(line))]
    points = [("+" if point.stance == "keep" else "-", point.id, point.broader) for point in library().values()]
    assert sorted(entries) == sorted(points)


def test_the_examples_name_every_point_and_no_other_with_well_formed_labels():
    tags = [line.split()[3:] for line in lines(FOLDER / "real.txt")]
    for path in FOLDER.glob("??-*.txt"):
        for line in lines(path):
            assert line[0] in PURPOSE_CODES and line.endswith("}"), line
            tags += [tag.split() for tag in re.findall(r"\{([^{}]*)}", line)]
    assert all(labels_of(code) for code in {tag[0] for tag in tags})
    assert {point for tag in tags for point in tag[1:]} == library().keys()


def test_a_written_answer_is_split_as_the_analyser_splits_it():
    first, second = parse("n Clear talks, {+T clear} but dull slides. {- slides_poor} That is all. {0N}", "en")
    assert (first.parts, first.points) == (("Clear talks,", "but dull slides."), (("clear",), ("slides_poor",)))
    assert (first.purpose, first.labels["about_staff"], first.follows) == ("negative", (True,), False)
    assert (second.made, second.labels["non_answer"], second.follows) == (set(), (True,), True)
    assert gold([first, second], ["materials_poor", "unclear"]).tolist() == [[True, False], [False, False]]


def test_points_that_may_belong_to_either_of_two_sentences_teach_nothing():
    examples = parse("g The room is small. It is also cold. {- room}", "en")
    assert [example.points for example in examples] == [None, None]


def test_spliced_answers_keep_each_point_with_its_words():
    examples = [*parse("g A cold room. {- room}", "en"), *parse("g Funny man. {+T humour}", "en")]
    for example in points_examples.spliced(examples, 10, random.Random(0)):
        assert len(example.parts) > 1
        assert example.points == tuple(("room",) if "room" in part else ("humour",) for part in example.parts)
