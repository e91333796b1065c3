from django import template

from studies.method.money import money
from studies.results import sentences

register = template.Library()
register.filter(money)
register.filter(sentences.decimal)
register.filter(sentences.signed)
