"""After a quote is sent: how the job stands against it, and how past quotes turned out."""
