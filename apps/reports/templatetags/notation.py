from django import template

from ..notation import after, counted, dimension, figure, percent, question, scale, sentiment

register = template.Library()
for function in (figure, percent, scale, question, counted, dimension, sentiment, after):
    register.filter(function)
