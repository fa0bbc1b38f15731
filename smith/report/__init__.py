"""`report.html`. Its pictures are SVG from templates, since matplotlib would hold up every run's end."""

REPORT_FILE = "report.html"
