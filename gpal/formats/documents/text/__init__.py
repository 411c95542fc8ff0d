"""Documents that are text files: HTML, prose, subtitles and programs' strings."""
