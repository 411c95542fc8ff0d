from gpal.web import session
from gpal.web.views.upload import show_import

session.require_manager()
show_import()
