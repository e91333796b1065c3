from django.urls import path

from generation.views import datasets, results, runs, set_up

urlpatterns = [
    path("datasets/new/", set_up.upload, name="upload_dataset"),
    path("datasets/<int:dataset_id>/", datasets.detail, name="dataset"),
    path("datasets/<int:dataset_id>/set-up/", set_up.set_up, name="set_up_dataset"),
    path("datasets/<int:dataset_id>/change/", datasets.change, name="change_dataset"),
    path("datasets/<int:dataset_id>/delete/", datasets.delete, name="delete_dataset"),
    path("datasets/<int:dataset_id>/rows/<slug:split>/", datasets.rows, name="dataset_rows"),
    path("datasets/<int:dataset_id>/left-out.csv", datasets.left_out, name="left_out"),
    path("datasets/<int:dataset_id>/run/", runs.new, name="new_run"),
    path("files/<int:file_id>/", datasets.original, name="data_file"),
    path("runs/", runs.run_list, name="runs"),
    path("runs/example/", runs.run_example, name="run_example"),
    path("runs/<int:run_id>/", runs.detail, name="run"),
    path("runs/<int:run_id>/live/", runs.live, name="run_live"),
    path("runs/<int:run_id>/history/", runs.history, name="run_history"),
    path("runs/<int:run_id>/predictions/", results.predictions, name="predictions"),
    path("runs/<int:run_id>/export/<str:name>", results.export, name="export_run"),
]
