import streamlit as st

from gpal.web import session
from gpal.web.views.editing.editor import show_editor
from gpal.web.views.people.timesheet import offer_own_timesheet

project = session.current_project()
link = session.visitor().link_in(project.id) if project else None
if not project or not link:
    st.info("There is no project for you to work on yet.")
elif project.simulated:
    st.info("This project is a simulation: nobody can work in it. Choose another project.")
else:
    if link.role == "reviewer":
        st.set_page_config(page_title="Review · gpal")
    show_editor(project, link.name, review=link.role == "reviewer")
    if not session.visitor().is_manager:
        offer_own_timesheet(project)
