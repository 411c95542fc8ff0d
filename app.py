"""Run with `streamlit run app.py` or `gpal serve`."""

import streamlit as st

from gpal.web.middleware import MIDDLEWARE
from gpal.web.navigation import main
from gpal.web.routes import ROUTES
from gpal.web.runtime import lifespan

app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
