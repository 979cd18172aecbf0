"""One file a report: the library's records as JSON, as CSV rows and as a page of blocks."""
