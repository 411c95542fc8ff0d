"""How long a job will take: labels as datasets, priors, the forecast, and quotes of hours."""
