from django.urls import include, path

STUDY = "projects/<int:project_id>/studies/<int:study_id>/"

urlpatterns = [
    path("s/", include("studies.urls.taking_part")),
    path("projects/<int:project_id>/", include("studies.urls.designing")),
    path(STUDY, include("studies.urls.results")),
    path(STUDY, include("studies.urls.previews")),
    path(f"{STUDY}payments/", include("studies.urls.paying")),
]
