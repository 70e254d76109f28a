"""Random projects, and what the manual promises of their outputs. It shares no code with the program."""
