from gpal.web.views.welcome import show_welcome

show_welcome()
