from django.urls import path

from studies.views import people, results

PERSON = "participants/<int:participant_id>/"

urlpatterns = [
    path("participants/", people.participants, name="study_participants"),
    path("funnel/", people.funnel, name="study_funnel"),
    path(PERSON, people.participant, name="study_participant"),
    path(f"{PERSON}exclude/", people.exclude, name="exclude_participant"),
    path(f"{PERSON}reinstate/", people.reinstate, name="reinstate_participant"),
    path(f"{PERSON}withhold/", people.withhold, name="withhold_pay"),
    path(f"{PERSON}erase/", people.erase, name="erase_participant"),
    path("results/", results.results, name="study_results"),
    path("results/look/", results.look, name="look_at_outcomes"),
    path("export/", results.export, name="export_study"),
    path("export/on-record/", results.export_on_record, name="export_study_on_record"),
]
