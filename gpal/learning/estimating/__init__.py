"""How long a job will take, from the joint posterior. See docs/research/estimates.md."""

#: People in one quote: every segment is predicted for each.
MAX_TEAM = 20
