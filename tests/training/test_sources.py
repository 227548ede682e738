import io
import json
import re
from urllib.error import URLError

import pytest

from training import sources
from training.inputs import csv_rows, json_rows

COMMENTS = '\ufeffsection_id,prompt_type,comment_text\r\nA1,best,"Two\nlines\u00a0"\r\n'
REVIEW = ' Long, "odd"\r\nlabs.\n\nFun 🙂 '
REVIEWS = json.dumps(
    {
        "reviews": [
            {
                "author": "someone",
                "course": "X-1",
                "semester": "2001-1",
                "rating": 4,
                "difficulty": "2",
                "text": REVIEW,
            },
            {"course": "X-2"},
        ]
    }
)
CONLLU = (
    "# sent_id = 1\n# text = Owls can't\n1\tOwls\towl\tNOUN\t_\n2-3\tcan't\t_\t_\t_\n"
    "2\tca\tcan\tAUX\t_\n3\tn't\tnot\tPART\t_\n3.1\tswim\tswim\tVERB\t_\n\n"
    "# text = #\n# sent_id = 2\n1\t#\t#\tSYM\t_\n\n"
)
UNER = "# text = Ana Vell, Oslo\n1\tAna\tB-PER\t-\n2\tVell\tI-PER\t-\n3\t,\tO\t-\n4\tOslo\tB-LOC\t-\n\n"
WNUT = "#hi\tO\nBo\tB-person\nBo\tB-person\n\t\nat\tO\nLu\tI-person\n\nOslo\tB-location\n\n"
BRIGHTER = (
    "id,text,anger,fear,joy,sadness,surprise\n"
    '1,"Oh, cake",0,0,1,0,1\n2,Cold tea,1,0,0,1,0\n3,A moth,0,0,0,0,1\n4,A wasp,0,1,0,0,0\n'
)
XED = 'Grr\t1\nEek\t4\r\n"A ""treat"""\t5\nAlas\t6\nYuck\t3\nGrr, yuck\t1, 3\n'
BY_ENDING = {
    "comments.csv": COMMENTS,
    ".json": REVIEWS,
    ".conllu": CONLLU,
    ".iob2": UNER,
    ".conll": WNUT,
    ".csv": BRIGHTER,
    ".tsv": XED,
}


@pytest.fixture
def data(tmp_path, monkeypatch):
    def serve(url, timeout):
        return io.BytesIO(next(raw for ending, raw in BY_ENDING.items() if url.endswith(ending)).encode())

    monkeypatch.setattr(sources, "urlopen", serve)
    sources.fetch(tmp_path)
    return tmp_path


def labelled(data, name):
    return [(row["text"], row["gold"]) for row in json_rows(data / f"train/{name}.jsonl")]


def test_every_source_is_pinned_to_a_commit():
    for parts in sources.SOURCES.values():
        for source in parts:
            assert re.fullmatch(r"https://raw\.githubusercontent\.com/[^/]+/[^/]+/[0-9a-f]{40}/\S+", source.url)


def test_comments_are_copied_byte_for_byte(data):
    assert (data / "real/course-comments.csv").read_bytes() == COMMENTS.encode()


def test_reviews_keep_their_exact_text_and_lose_their_authors(data):
    assert csv_rows(data / "real/course-reviews.csv") == [
        {"course": "X-1", "semester": "2001-1", "rating": "4", "difficulty": "2", "comment": REVIEW},
        {"course": "X-2", "semester": "", "rating": "", "difficulty": "", "comment": ""},
    ]


@pytest.mark.parametrize("language", ["el", "en", "es", "it"])
def test_treebanks_give_the_parts_of_contractions_and_no_elided_words(data, language):
    assert labelled(data, f"words-{language}") == [
        ("Owls can't", [["Owls", "owl", "NOUN"], ["ca", "can", "AUX"], ["n't", "not", "PART"]]),
        ("#", [["#", "#", "SYM"]]),
    ]


def test_names_are_each_mention_of_a_person_with_web_text_before_tweets(data):
    assert labelled(data, "names-en") == [
        ("Ana Vell , Oslo", ["Ana Vell"]),
        ("#hi Bo Bo", ["Bo", "Bo"]),
        ("at Lu", ["Lu"]),
        ("Oslo", []),
    ]


@pytest.mark.parametrize("language", ["en", "es"])
def test_posts_need_exactly_one_of_the_four_emotions(data, language):
    assert labelled(data, f"emotion-{language}") == [("Oh, cake", "joy"), ("A wasp", "fear")]


@pytest.mark.parametrize("language", ["el", "it"])
def test_subtitles_need_one_of_the_four_emotions_and_no_other(data, language):
    expected = [("Grr", "anger"), ("Eek", "fear"), ('"A ""treat"""', "joy"), ("Alas", "sadness")]
    assert labelled(data, f"emotion-{language}") == expected


def test_a_failed_download_names_its_address_and_keeps_the_old_file(data, monkeypatch):
    def refuse(url, timeout):
        raise URLError("no route")

    monkeypatch.setattr(sources, "urlopen", refuse)
    with pytest.raises(SystemExit, match=r"Could not download https://.*comments\.csv: .*no route"):
        sources.fetch(data)
    assert (data / "real/course-comments.csv").read_bytes() == COMMENTS.encode()
