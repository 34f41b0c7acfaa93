"""The ways in: the command line, the server and the page. They are built from the questions."""
