"""The charts inside a report, drawn as SVG."""
