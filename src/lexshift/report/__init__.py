"""Pictures, pages and sheets for people."""
