from django import template

from studies.results import sentences

register = template.Library()
register.filter(sentences.decimal)
register.filter(sentences.signed)
