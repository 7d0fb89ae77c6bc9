"""Pages as HTML for the dashboard."""
