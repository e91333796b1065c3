"""The algorithms and their prompts. Nothing here imports Django or Celery."""
