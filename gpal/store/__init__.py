"""The schema, transactions and queries. Rules about what may happen live in `gpal.service`."""
