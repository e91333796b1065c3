from django.urls import path

from studies.views import paying, prolific

urlpatterns = [
    path("", paying.payments, name="study_payments"),
    path("list/", paying.export, name="export_bonuses"),
    path("ledger/", paying.export_ledger, name="export_ledger"),
    path("<int:payout_id>/", paying.payout, name="payout"),
    path("token/", prolific.connect, name="connect_prolific"),
    path("prolific/", prolific.ask, name="ask_prolific"),
]
