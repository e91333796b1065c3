from django.urls import path

from metaanalysis.views import reviews, tables

urlpatterns = [
    path("", reviews.listing, name="reviews"),
    path("new/", reviews.edit, name="new_review"),
    path("from-yaml/", reviews.from_yaml, name="review_from_yaml"),
    path("<int:review_id>/", reviews.detail, name="review"),
    path("<int:review_id>/edit/", reviews.edit, name="edit_review"),
    path("<int:review_id>/protocol.yaml", reviews.protocol_file, name="protocol_file"),
    path("<int:review_id>/unseal/", reviews.unseal, name="unseal_review"),
    path("<int:review_id>/uploads/", tables.upload, name="upload_effects"),
    path("<int:review_id>/uploads/<int:upload_id>/", tables.map_columns, name="map_columns"),
]
