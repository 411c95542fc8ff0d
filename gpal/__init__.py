"""Post-editing times for translation teams, learned actively by a Warped Gaussian Process."""

__all__: list[str] = []
