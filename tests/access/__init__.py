"""The least role that each URL needs. `tests/test_access.py` reads every module here.

A module has `NEEDS`, and `ids(project, owner, endpoint)`, which makes the objects that its URLs
name and returns the values of their parameters. Those in its `NEED_A_SECRET` open to no role.
"""

PUBLIC, SIGNED_IN, REVIEWER, RESEARCHER, OWNER = range(5)
