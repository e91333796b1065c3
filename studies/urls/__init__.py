from django.urls import include, path

urlpatterns = [
    path("s/", include("studies.urls.taking_part")),
    path("projects/<int:project_id>/", include("studies.urls.designing")),
    path("projects/<int:project_id>/studies/<int:study_id>/", include("studies.urls.results")),
    path("projects/<int:project_id>/studies/<int:study_id>/", include("studies.urls.previews")),
    path("projects/<int:project_id>/", include("studies.urls.paying")),
]
