from django import template

from ..notation import after, counted, dimension, figure, marked, percent, question, scale, sentiment, signed

register = template.Library()
for function in (figure, signed, percent, scale, question, counted, dimension, sentiment, marked, after):
    register.filter(function)
