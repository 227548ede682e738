"""Learn the directions in which the embedding moves when one matter is put in different ways.

    python -m training.manner

Themes are found with these directions removed, so "I was confused about X" lies beside "X" and not beside "I was
confused about Y". The frames and matters are model-written.
"""

import numpy as np

from apps.nlp.engine.encoder import runtime
from apps.nlp.engine.summaries.similarity import EMBEDDING, MANNER_FILE, unit

DIRECTIONS = 12
FRAMES = {
    "en": """{}|I liked {}.|I really enjoyed {}!|I loved {}|The best thing was {}.|{} was great.|{} was very helpful.
        |I found {} interesting.|The most interesting thing was {}.|I thought {} was really cool.|It was fun to see {}.
        |What I found most interesting in today's class was {}.|I liked learning about {}.|We learned about {} today.
        |It was interesting to learn how {} works.|{} surprised me.|I was confused about {}.|{} was confusing.
        |The most confusing part of today's lecture was {}.|I am still a little confused on {}.|I didn't understand {}.
        |I don't really get how {} works.|I'm not sure about {}.|{} was unclear to me.|I struggled with {}.
        |I had a hard time with {}.|{} needed more detail.|I wish we had gone over {} more.|What is {}?
        |Could you explain {} again?|I would like to know more about {}.|I did not like {}.|{} was terrible.
        |The worst thing about this course was {}.|I would change {}.|{} could be improved.|Please fix {}.
        |I think there should be more of {}.|In my opinion {} was okay.|Maybe {}""",
    "el": """{}|Μου άρεσε {}.|Μου άρεσε πάρα πολύ {}!|Το καλύτερο ήταν {}.|{} με βοήθησε πολύ.|{} είχε ενδιαφέρον.
        |Δεν μου άρεσε {}.|Με δυσκόλεψε {}.|Με μπέρδεψε {}.|{} ήταν πρόβλημα.|{} χρειάζεται βελτίωση.
        |Θα ήθελα να αλλάξει {}.|Θα πρέπει να βελτιωθεί {}.|Θεωρώ ότι {} δεν ήταν όπως έπρεπε.|Δυστυχώς {}
        |Καλό θα ήταν να υπάρχει {}.""",
    "es": """{}|Me gustó mucho {}.|Lo mejor fue {}.|No me gustó {}.|No entendí {}.|Habría que mejorar {}.""",
    "it": """{}|Ho apprezzato molto {}.|La cosa migliore è {}.|Non ho capito {}.|Bisognerebbe migliorare {}.""",
}
MATTERS = {
    "en": """photosynthesis|the French Revolution|supply and demand|the seminar|contract law|the reading list
        |matrix multiplication|the field trip|how vaccines are made|the timetable|verb conjugation|the oral exam
        |the heat equation|database indexing""",
    "el": """η φωτοσύνθεση|το σεμινάριο|το ενοχικό δίκαιο|η εκδρομή|το ωρολόγιο πρόγραμμα|η προφορική εξέταση
        |η βιβλιογραφία|ο πολλαπλασιασμός πινάκων|η πρακτική άσκηση|η ιστοσελίδα""",
    "es": "la fotosíntesis|el seminario|el derecho civil|la excursión|el horario|el examen oral|la bibliografía",
    "it": "la fotosintesi|il seminario|il diritto civile|la gita|l'orario|l'esame orale|la bibliografia",
}


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split("|")]


def shifts(language: str) -> np.ndarray:
    """For each frame, how far it moves a sentence from the mean of all frames, averaged over the matters."""
    frames, matters = _items(FRAMES[language]), _items(MATTERS[language])
    texts = [frame.format(matter) for frame in frames for matter in matters]
    vectors = runtime.load().embed([text[0].upper() + text[1:] for text in texts])
    means = unit(vectors[:, -EMBEDDING:].astype(np.float32)).reshape(len(frames), len(matters), -1).mean(axis=1)
    return means - means.mean(axis=0)


def main() -> None:
    directions = np.linalg.svd(np.vstack([shifts(language) for language in FRAMES]), full_matrices=False)[2]
    np.save(MANNER_FILE, directions[:DIRECTIONS].astype(np.float16))


if __name__ == "__main__":
    main()
