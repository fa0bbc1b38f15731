"""Where rounds are played, one venue to a file or folder. `protocol.py` says what each offers."""
