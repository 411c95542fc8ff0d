from gpal.web import session
from gpal.web.views.importing.page import show_import

session.require_manager()
show_import()
