from django.urls import include, path

TABLE = "reviews/<int:review_id>/tables/<int:table_id>/"

urlpatterns = [
    path("reviews/", include("metaanalysis.urls.reviews")),
    path(TABLE, include("metaanalysis.urls.pooling")),
    path(TABLE, include("metaanalysis.urls.discovery")),
]
