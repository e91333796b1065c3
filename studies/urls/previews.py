from django.urls import path

from studies.views.taking_part import entering

urlpatterns = [path("preview/<int:arm>/", entering.preview, name="preview_study")]
