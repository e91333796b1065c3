"""The participants' pages. They need no account, session or JavaScript."""
