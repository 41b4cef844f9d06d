"""The browser front end: a server that runs the rules, and a page that holds none."""
