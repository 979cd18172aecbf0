"""A forecast: as a table, a picture, a page, calendar events or chat posts."""
