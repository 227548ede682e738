"""Languages, sentences, words, lemmas and parts of speech."""
