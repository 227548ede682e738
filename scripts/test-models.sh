#!/bin/sh
# Puts spaCy's small English pipeline into .tools/spacy, where the tests of installed models read it.
# It stays out of .venv, so that the application never finds a model that only the tests asked for.
set -eu
cd "$(dirname "$0")/.."
target=.tools/spacy
[ -d "$target/en_core_web_sm" ] && exit 0

partial=$PWD/$target.partial
rm -rf "$partial" "$target"
mkdir -p .tools
if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --no-deps --prefix "$partial" --channel conda-forge spacy-model-en_core_web_sm=3.8
else
    echo "micromamba is not installed, so spaCy's own downloader fetches the test pipeline." >&2
    .venv/bin/python -m spacy download en_core_web_sm --no-deps --target "$partial"
fi
record=$(find "$partial" -type d -name 'en_core_web_sm-*.dist-info')
mv "$(dirname "${record:?the package holds no pipeline}")" "$target"
rm -rf "$partial"
