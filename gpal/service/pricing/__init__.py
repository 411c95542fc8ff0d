"""Money and dates: a quote under a manager's terms, and how a sent one turns out."""
