"""Reads the design that Hypoweb is given, and does no more for an answer than it has to."""

import json
import random
import time
from pathlib import Path

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models

DESIGN = json.loads(Path("design.json").read_text())
LABELS, CHECKS = DESIGN["labels"], DESIGN["rules"]["attention_checks"]
HYPOTHESES = DESIGN["arms"][1]["hypotheses"]
CHECK = {
    "texts": [f"To show that you are reading, please choose “{LABELS[1]}” as your answer below."],
    "label": LABELS[1],
}
ITEMS = [*DESIGN["items"], CHECK]


class C(BaseConstants):
    NAME_IN_URL = "task"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = DESIGN["items_each"] + CHECKS


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    consent = models.StringField()
    label = models.IntegerField(choices=list(range(len(LABELS))))
    used_0 = models.BooleanField(blank=True)
    used_1 = models.BooleanField(blank=True)
    used_2 = models.BooleanField(blank=True)
    correct = models.BooleanField()
    at = models.FloatField()
    helpfulness = models.IntegerField(min=1, max=5)
    comment = models.LongStringField(blank=True)


class Consent(Page):
    form_model = "player"
    form_fields = ["consent"]

    @staticmethod
    def is_displayed(player):
        return player.round_number == 1

    @staticmethod
    def vars_for_template(player):
        return {"paragraphs": list(DESIGN["consent"].values())}

    @staticmethod
    def before_next_page(player, timeout_happened):
        plan = [-1] * CHECKS
        for label in LABELS:
            pile = [n for n, item in enumerate(DESIGN["items"]) if item["label"] == label]
            plan += random.sample(pile, DESIGN["items_each"] // len(LABELS))
        random.shuffle(plan)
        person = player.participant
        person.plan, person.aided = plan, person.id_in_session % 2 == 0


class Instructions(Page):
    @staticmethod
    def is_displayed(player):
        return player.round_number == 1

    @staticmethod
    def vars_for_template(player):
        return {"instructions": DESIGN["instructions"]}


def item_of(player):
    return ITEMS[player.participant.plan[player.round_number - 1]]


class Item(Page):
    form_model = "player"

    @staticmethod
    def get_form_fields(player):
        return ["label", "used_0", "used_1", "used_2"] if player.participant.aided else ["label"]

    @staticmethod
    def vars_for_template(player):
        return {
            "text": item_of(player)["texts"][0],
            "question": DESIGN["question"],
            "instructions": DESIGN["instructions"],
            "labels": list(enumerate(LABELS)),
            "hypotheses": list(enumerate(HYPOTHESES)) if player.participant.aided else [],
        }

    @staticmethod
    def before_next_page(player, timeout_happened):
        player.correct, player.at = LABELS[player.label] == item_of(player)["label"], time.time()


class Helpfulness(Page):
    form_model = "player"
    form_fields = ["helpfulness", "comment"]

    @staticmethod
    def is_displayed(player):
        return player.round_number == C.NUM_ROUNDS and player.participant.aided


class End(Page):
    @staticmethod
    def is_displayed(player):
        return player.round_number == C.NUM_ROUNDS

    @staticmethod
    def vars_for_template(player):
        return {"code": DESIGN["recruitment"]["completion_code"]}


page_sequence = [Consent, Instructions, Item, Helpfulness, End]
