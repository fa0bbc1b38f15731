"""Pictures that are saved as files of their own, drawn by matplotlib."""
