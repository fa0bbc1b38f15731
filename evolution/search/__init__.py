"""The searches, one to a folder. `methods.py` lists them. A search knows no venue and no store."""
