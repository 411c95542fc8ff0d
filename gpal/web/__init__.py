"""The web app: routes, sign-in, and the parts that the pages are made of."""
