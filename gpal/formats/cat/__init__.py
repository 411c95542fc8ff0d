"""The files of CAT tools: XLIFF, TMX and PET."""
