from django.urls import path

from hypoweb.papers.views import batches, papers, searches

urlpatterns = [
    path("papers/", papers.paper_list, name="papers"),
    path("papers/<int:paper_id>/", papers.detail, name="paper"),
    path("papers/<int:paper_id>/original/", papers.original, name="paper_file"),
    path("papers/<int:paper_id>/correct/", papers.correct, name="correct_paper"),
    path("papers/<int:paper_id>/remove/", papers.remove, name="remove_paper"),
    path("papers/upload/", batches.upload, name="upload_papers"),
    path("papers/batches/<int:batch_id>/", batches.detail, name="paper_batch"),
    path("papers/search/", searches.new, name="search_papers"),
    path("papers/searches/<int:search_id>/", searches.detail, name="paper_search"),
    path("papers/searches/<int:search_id>/add/", searches.add, name="add_results"),
]
