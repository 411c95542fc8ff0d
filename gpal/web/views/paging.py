"""Long lists, shown a part at a time."""

import streamlit as st

from gpal.web import session


class Paging:
    """How many items of a list to show. Each search of a list needs a `name` of its own."""

    def __init__(self, name: str, step: int = 15) -> None:
        self.key, self.step = f"shown {name}", step
        self.limit: int = session.page_memory().get(self.key, step)

    def offer_more(self, total: int) -> None:
        if total > self.limit and st.button("Show more", key=self.key):
            session.page_memory()[self.key] = self.limit + self.step
            st.rerun()
