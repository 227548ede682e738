#!/bin/sh
# Brings the catalogues in config/locale up to date with the source, compiles them, and counts what is untranslated.
# Given a file name, it only writes the source's strings there, as a template.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# makemessages reads a copy, because it leaves files beside the templates while it works, and always guesses at
# translations when it merges.
mkdir "$work/locale"
(cd "$root" && find apps config templates -name '*.py' -o -name '*.html' -o -path 'templates/*.txt' | tar -cf - -T -) |
    tar -xf - -C "$work"
(cd "$work" && env -u DJANGO_SETTINGS_MODULE "$root/.venv/bin/python" -m django makemessages \
    --locale en --keep-pot --no-location --no-obsolete --no-wrap --verbosity 0)
template=$work/locale/django.pot
if [ $# -gt 0 ]; then
    cp "$template" "$1"
    exit
fi

for catalogue in "$root"/config/locale/*/LC_MESSAGES/django.po; do
    msgmerge --quiet --no-fuzzy-matching --no-location "$catalogue" "$template" |
        msgattrib --no-obsolete --no-wrap --output-file "$work/merged.po"
    grep -v '^"POT-Creation-Date:' "$work/merged.po" >"$catalogue"
    printf '%s: ' "${catalogue#"$root"/}"
    msgfmt --check-format --statistics --output-file "${catalogue%.po}.mo" "$catalogue" 2>&1
done
