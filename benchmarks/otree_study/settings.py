"""The utility study in oTree 6, for benchmarks/answers_beside_otree.py."""

import secrets

SESSION_CONFIGS = [{"name": "utility", "app_sequence": ["task"], "num_demo_participants": 2}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 2}
PARTICIPANT_FIELDS = ["aided", "plan"]
LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = "USD"
USE_POINTS = False
ADMIN_USERNAME = "admin"
SECRET_KEY = secrets.token_hex()
